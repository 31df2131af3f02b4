import { Calendar, Hash, ListFilter, type LucideIcon, Workflow, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { useQueryParams } from "#web/api/location.ts";
import { IconButton } from "#web/ui/button.tsx";
import { useHotkey } from "#web/ui/hotkey.ts";
import { Text } from "#web/ui/layout.tsx";
import { type Choice, useOptions } from "../properties/options.tsx";
import { Picker, PickerButton, type Picking } from "../properties/picker.tsx";
import { properties } from "../properties/properties.ts";
import styles from "./board.module.css";
import {
  dueSpans,
  groupingNames,
  groupings,
  idOf,
  joinValues,
  readinesses,
  splitValues,
  useView,
} from "./view.ts";

interface Filter extends Picking {
  /** Its name in the link. */
  name: string;
  icon: LucideIcon;
  chosen: string[];
}

function useFilters(tags: string[]): Filter[] {
  const [params, setParams] = useQueryParams();
  const options = useOptions();
  const view = useView();
  const anyOf = (name: string, chosen: string[], choices: Choice[]): Omit<Filter, "label" | "icon"> => ({
    name,
    chosen,
    choices,
    multiple: true,
    onPick: (id) =>
      setParams({
        [name]: joinValues(chosen.includes(id) ? chosen.filter((other) => other !== id) : [...chosen, id]),
      }),
  });
  const chosenTags = splitValues(params.tag);
  const tagChoices = [...new Set([...tags, ...chosenTags])].map((tag) => ({ value: tag, label: tag }));
  return [
    ...groupingNames.map((name) => {
      const { field } = groupings[name];
      const { label, icon } = properties[field];
      const choices = options.choices[field].map((choice) => ({ ...choice, value: idOf(choice) }));
      return { ...anyOf(name, view.filters[name], choices), label, icon };
    }),
    { ...anyOf("tag", chosenTags, tagChoices), label: "Tag", icon: Hash, takesText: true },
    {
      name: "due",
      label: "Due",
      icon: Calendar,
      choices: dueSpans,
      chosen: splitValues(params.due),
      onPick: (due) => setParams({ due }),
    },
    {
      name: "readiness",
      label: "Readiness",
      icon: Workflow,
      choices: [...readinesses],
      chosen: splitValues(view.input.readiness),
      onPick: (readiness) => setParams({ readiness }),
    },
  ];
}

/** The button that adds a filter, and a chip for each that is on. */
export function Filters({ tags }: { tags: string[] }): ReactNode {
  const [, setParams] = useQueryParams();
  const filters = useFilters(tags);
  const button = useRef<HTMLButtonElement>(null);
  const [adding, setAdding] = useState<string>();
  const added = filters.find(({ name }) => name === adding);
  useHotkey("f", () => button.current?.click());
  const kinds = filters.map(({ name, label, icon: Icon }) => ({ value: name, label, glyph: <Icon /> }));
  return (
    <>
      <PickerButton
        ref={button}
        size="sm"
        variant="ghost"
        icon={ListFilter}
        picking={{ label: "Filter by", choices: kinds, onPick: setAdding }}
      >
        Filter
      </PickerButton>
      {added && button.current && (
        <Picker {...added} anchor={button.current} onClose={() => setAdding(undefined)} />
      )}
      {filters
        .filter(({ chosen }) => chosen.length > 0)
        .map((filter) => (
          <span key={filter.name} className={styles.filter}>
            <PickerButton
              size="sm"
              variant="ghost"
              className={styles.chip}
              icon={filter.icon}
              picking={filter}
            >
              {filter.label}
              <Text truncate className={styles.values}>
                {filter.chosen
                  .map((id) => filter.choices.find(({ value }) => value === id)?.label ?? id)
                  .join(", ")}
              </Text>
            </PickerButton>
            <IconButton
              size="sm"
              icon={X}
              label={`Remove the ${filter.label} filter`}
              onClick={() => setParams({ [filter.name]: undefined })}
            />
          </span>
        ))}
    </>
  );
}
