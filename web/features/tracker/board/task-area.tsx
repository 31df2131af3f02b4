import { type ReactNode, useEffect, useMemo, useState } from "react";
import type { Card } from "#features/tasks/board.ts";
import { useQueryParams } from "#web/api/location.ts";
import { VisuallyHidden } from "#web/ui/layout.tsx";
import { toast } from "#web/ui/toast.tsx";
import { useRoleRefusal } from "../frame/project.ts";
import { useTaskEdits } from "../properties/edits.ts";
import { useOptions } from "../properties/options.tsx";
import { usePicker } from "../properties/picker.tsx";
import type { Changes } from "../properties/properties.ts";
import { pickProperty } from "../properties/property-button.tsx";
import { type Area, AreaContext, linkOf } from "./area.ts";
import { BulkBar } from "./bulk-bar.tsx";
import type { LoadedCards } from "./cards.ts";
import { Columns } from "./columns.tsx";
import { useDrops } from "./drag.ts";
import { useAreaKeys } from "./keys.ts";
import { Rows } from "./rows.tsx";
import { groupCards, groupings, useView } from "./view.ts";

interface TaskAreaProps {
  board: LoadedCards;
  tags: string[];
  empty: ReactNode;
  onCreate(defaults: Changes): void;
}

/** A group loads on once one of its last so many cards is in view. */
const lookAhead = 30;

/** The cards as a board or a list, with their cursor and selection. */
export function TaskArea({ board, tags, empty, onCreate }: TaskAreaProps): ReactNode {
  const { cards, cut } = board;
  const [{ task: opened }] = useQueryParams();
  const view = useView();
  const options = useOptions();
  const edits = useTaskEdits();
  const [picker, openPicker] = usePicker();
  const [cursor, setCursor] = useState(opened);
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set());
  const [announcement, announce] = useState("");
  const groups = useMemo(() => groupCards({ cards, cut }, view, options), [cards, cut, view, options]);
  // What a filter hides is not edited, even if it was selected before.
  const chosen = useMemo(() => cards.filter(({ refId }) => selected.has(refId)), [cards, selected]);
  const { field } = groupings[view.grouping];
  const selectAll = (all: Card[]): void => setSelected(new Set(all.map(({ refId }) => refId)));

  const area: Area = {
    field,
    groups,
    canEdit: !useRoleRefusal("member"),
    cursor,
    opened,
    selected,
    setCursor,
    selectAll,
    selectEverything: () => void board.loadAll().then(selectAll, toast.error),
    reach(card, { value, cards: loaded }): void {
      if (cut.has(value) && loaded.includes(card, -lookAhead)) board.loadMore(value);
    },
    select(card, through): void {
      const order = groups.flatMap((group) => group.cards);
      const [from, to] = [order.findIndex(({ refId }) => refId === cursor), order.indexOf(card)];
      if (through && from >= 0)
        selectAll([...chosen, ...order.slice(Math.min(from, to), Math.max(from, to) + 1)]);
      else setSelected(selected.symmetricDifference(new Set([card.refId])));
      setCursor(card.refId);
    },
    pick: (picked, some, anchor) =>
      openPicker(
        anchor,
        pickProperty(options, picked, some, (changes) => edits.change(some, changes)),
      ),
    move(card, { value, label }, place): void {
      const changes = (card[field] ?? "") === value ? {} : { [field]: value };
      if (field in changes && chosen.length > 1 && selected.has(card.refId)) edits.change(chosen, changes);
      else edits.place(card, place, changes);
      const neighbour = place.afterId
        ? `, after ${place.afterId}`
        : place.beforeId && `, before ${place.beforeId}`;
      announce(`${card.refId} moved to ${label}${neighbour ?? ""}`);
    },
    create: ({ value }) => onCreate({ [field]: value }),
  };
  useAreaKeys(area, chosen, view.layout);
  useDrops(area);

  useEffect(() => setCursor((before) => opened ?? before), [opened]);
  // A card that changes its column is drawn anew, and a panel that closes takes the focus with it.
  useEffect(() => {
    if (document.activeElement === document.body && !picker && !opened)
      linkOf(cursor)?.focus({ preventScroll: true });
  });

  return (
    <AreaContext value={area}>
      {cards.length === 0 ? empty : view.layout === "board" ? <Columns /> : <Rows />}
      {chosen.length > 0 && <BulkBar cards={chosen} tags={tags} />}
      {picker}
      <div role="status">
        <VisuallyHidden>{announcement}</VisuallyHidden>
      </div>
    </AreaContext>
  );
}
