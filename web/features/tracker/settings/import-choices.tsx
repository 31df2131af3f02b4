import { type ReactNode, useState } from "react";
import type { ImportPreview } from "#features/task-transfer/preview.ts";
import type { Field as SheetField } from "#features/task-transfer/vocabulary.ts";
import type { InputOf } from "#web/api/client.ts";
import { Button } from "#web/ui/button.tsx";
import { Field, Input, Select } from "#web/ui/field.tsx";
import { Inline } from "#web/ui/layout.tsx";
import { Section } from "#web/ui/page.tsx";
import { useOptions } from "../properties/options.tsx";
import styles from "./settings.module.css";

export type ImportChoices = Omit<InputOf<"POST /api/projects/:projectId/import">, "projectId">;

interface ChoicesProps {
  choices: ImportChoices;
  onChoices(changes: ImportChoices): void;
}

export const fieldLabels: Record<SheetField | "ignore", string> = {
  ignore: "Leave out",
  name: "Title",
  description: "Description",
  status: "Status",
  statusCategory: "Status category",
  priority: "Priority",
  type: "Type",
  assignee: "Owner",
  agent: "Agent",
  label: "Label",
  tags: "Tags",
  list: "List",
  dueDate: "Due date",
  id: "ID in the file",
  parent: "Parent",
  blockedBy: "Blocked by",
  created: "Created",
  archived: "Archived",
  comment: "Comment",
};

const fieldOptions = Object.entries(fieldLabels).map(([value, label]) => ({
  value: value as keyof typeof fieldLabels,
  label,
}));

const dateOrders = [
  { value: "", label: "As the file shows" },
  { value: "day-first", label: "Day first: 31/01" },
  { value: "month-first", label: "Month first: 01/31" },
] as const;

const encodings = ["utf-8", "windows-1252", "utf-16le", "utf-16be", "shift_jis", "gbk"] as const;

export function FileChoices({ choices, onChoices }: ChoicesProps): ReactNode {
  const lists = useOptions().choices.list.filter(({ isRetired }) => !isRetired);
  return (
    <div className={styles.choices}>
      <Field label="Into the list">
        <Select
          options={[
            { value: "", label: "As the file says" },
            ...lists.map(({ value, label }) => ({ value, label })),
          ]}
          value={choices.listId ?? ""}
          onValue={(listId) => onChoices({ listId: listId || undefined })}
        />
      </Field>
      <Field label="Date order">
        <Select
          options={dateOrders}
          value={choices.dateOrder ?? ""}
          onValue={(order) => onChoices({ dateOrder: order || undefined })}
        />
      </Field>
      <Field label="Encoding">
        <Select
          options={encodings}
          value={choices.encoding ?? "utf-8"}
          onValue={(encoding) => onChoices({ encoding })}
        />
      </Field>
    </div>
  );
}

/** Without a preview, the choices that were made stay in view, as one of them may be what spoilt it. */
export function ColumnChoices({
  preview,
  choices,
  onChoices,
}: ChoicesProps & { preview?: ImportPreview }): ReactNode {
  const found = (preview?.columns ?? [])
    .filter(({ heading }) => heading)
    .map(({ heading, field }) => [heading, field ?? "ignore"] as const);
  const columns = new Map([...found, ...Object.entries(choices.columns ?? {})]);
  if (columns.size === 0) return null;
  return (
    <Section title="Columns">
      <div className={styles.choices}>
        {Array.from(columns, ([heading, field]) => (
          <Field key={heading} label={heading}>
            <Select
              options={fieldOptions}
              value={field}
              onValue={(next) => onChoices({ columns: { ...choices.columns, [heading]: next } })}
            />
          </Field>
        ))}
      </div>
    </Section>
  );
}

/** For a file in which no heading is known to mean the title. */
export function TitleHeading({ choices, onChoices }: ChoicesProps): ReactNode {
  const [heading, setHeading] = useState("");
  const others = Object.entries(choices.columns ?? {}).filter(([, field]) => field !== "name");
  const columns = { ...Object.fromEntries(others), [heading.trim()]: "name" as const };
  return (
    <Field label="Heading of the column with the titles">
      <Inline>
        <Input value={heading} onValue={setHeading} />
        <Button onClick={() => onChoices({ columns })}>Read again</Button>
      </Inline>
    </Field>
  );
}

export function StatusChoices({
  preview,
  choices,
  onChoices,
}: ChoicesProps & { preview: ImportPreview }): ReactNode {
  const statuses = useOptions().statuses.flatMap(({ name, enabled }) => (enabled ? name : []));
  const unknown = preview.unmatched.flatMap(({ field, value }) => (field === "status" ? value : []));
  const values = [...new Set([...unknown, ...Object.keys(choices.statuses ?? {})])].sort();
  if (values.length === 0) return null;
  return (
    <Section title="The file's own statuses">
      <div className={styles.choices}>
        {values.map((value) => (
          <Field key={value} label={value}>
            <Select<string>
              options={[{ value: "", label: "Choose a status", disabled: true }, ...statuses]}
              value={choices.statuses?.[value] ?? ""}
              onValue={(status) =>
                onChoices({ statuses: { ...choices.statuses, [value]: status as (typeof statuses)[number] } })
              }
            />
          </Field>
        ))}
      </div>
    </Section>
  );
}
