import { useEffect, useEffectEvent } from "react";
import { flushSync } from "react-dom";
import type { Card } from "#features/tasks/board.ts";
import { navigate } from "#web/api/location.ts";
import { taskHref } from "../links.ts";
import { fields, properties } from "../properties/properties.ts";
import { type Area, linkOf, revealCard } from "./area.ts";
import type { Group, View } from "./view.ts";

type Step = [across: number, down: number];

interface Position {
  card: Card;
  group: Group;
  row: number;
}

const steps: Record<string, Step> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
  k: [0, -1],
  j: [0, 1],
};

/** Where keys mean something else. The task panel has keys of its own. */
const elsewhere =
  "input:not([type=checkbox]), textarea, select, [contenteditable], [role=dialog], [role=alertdialog], [role=menu], [aria-haspopup=menu]";

function positionOf({ groups, cursor }: Area): Position | undefined {
  for (const group of groups) {
    const row = group.cards.findIndex(({ refId }) => refId === cursor);
    if (row >= 0) return { card: group.cards[row] as Card, group, row };
  }
}

/** The nearest group to one side that suits. */
function beside(
  groups: Group[],
  from: Group,
  side: number,
  suits: (group: Group) => boolean,
): Group | undefined {
  const index = groups.indexOf(from);
  return side < 0 ? groups.slice(0, index).findLast(suits) : groups.slice(index + 1).find(suits);
}

function neighbour(groups: Group[], at: Position | undefined, [across, down]: Step): Card | undefined {
  const hasCards = ({ cards }: Group): boolean => cards.length > 0;
  if (!at) return groups.find(hasCards)?.cards[0];
  const cards = beside(groups, at.group, across || down, hasCards)?.cards ?? [];
  if (across) return cards[at.row] ?? cards.at(-1);
  return at.group.cards[at.row + down] ?? cards.at(down < 0 ? -1 : 0);
}

/** Takes the card one place up or down, or into the next group. In a list, the ends of a group lead to the next. */
function carry(
  area: Area,
  { card, group, row }: Position,
  [across, down]: Step,
  layout: View["layout"],
): void {
  const passed = down ? group.cards[row + down] : undefined;
  const side = across || (layout === "list" && !passed ? down : 0);
  const next = side ? beside(area.groups, group, side, ({ isRetired }) => !isRetired) : undefined;
  if (passed) area.move(card, group, { [down < 0 ? "beforeId" : "afterId"]: passed.refId });
  else if (next)
    area.move(
      card,
      next,
      down < 0 ? { afterId: next.cards.at(-1)?.refId } : { beforeId: next.cards[0]?.refId },
    );
}

/** The keyboard's way around the board and the list. `chosen` are the selected cards. */
export function useAreaKeys(area: Area, chosen: Card[], layout: View["layout"]): void {
  function goTo(card: Card | undefined): void {
    if (!card) return;
    flushSync(() => area.setCursor(card.refId));
    linkOf(card.refId)?.focus({ preventScroll: true });
    revealCard(card.refId);
    if (area.opened) navigate(taskHref(card.refId), { replace: true });
  }

  /** Says whether the key was one of ours. */
  function act({ key, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
    const at = positionOf(area);
    const step = steps[key];
    const field = fields.find((name) => properties[name].hotkey === key);
    const anchor = linkOf(at?.card.refId) ?? linkOf(chosen[0]?.refId);
    if (ctrlKey || metaKey) {
      if (key !== "a" || !area.canEdit) return false;
      area.selectEverything();
    } else if (step && !shiftKey) goTo(neighbour(area.groups, at, step));
    else if (!area.canEdit) return false;
    else if (step && at) {
      flushSync(() => carry(area, at, step, layout));
      goTo(at.card);
    } else if (key === "x" && at) area.select(at.card);
    else if (key === "Escape" && chosen.length > 0) area.selectAll([]);
    else if (field && anchor && (chosen.length > 0 || !area.opened))
      area.pick(field, at && chosen.length === 0 ? [at.card] : chosen, anchor);
    else return false;
    return true;
  }

  const onKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target as Element;
    const isPanelKey = target.closest("aside") && event.key !== "j" && event.key !== "k";
    if (!event.altKey && !isPanelKey && !target.closest(elsewhere) && act(event)) event.preventDefault();
  });
  useEffect(() => {
    // In the capture phase, so as to come before the keys of the whole app.
    document.addEventListener("keydown", onKeyDown, true);
    return () => document.removeEventListener("keydown", onKeyDown, true);
  }, []);
}
