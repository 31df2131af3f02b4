import { createContext, use } from "react";
import type { Card } from "#features/tasks/board.ts";
import type { Place } from "../properties/edits.ts";
import type { Field } from "../properties/properties.ts";
import type { Group } from "./view.ts";

/** What the board and the list share with their cards. */
export interface Area {
  /** The property that the groups stand for. */
  field: Field;
  groups: Group[];
  canEdit: boolean;
  /** The ref of the card that the keyboard is at. It stays rendered wherever the view scrolls. */
  cursor: string | undefined;
  /** The ref of the task in the panel. */
  opened: string | undefined;
  selected: ReadonlySet<string>;
  setCursor(refId: string): void;
  /** With `through`, selects all from the cursor to this card. */
  select(card: Card, through?: boolean): void;
  selectAll(cards: Card[]): void;
  /** Also the cards that are not loaded yet. */
  selectEverything(): void;
  /** Tells that a card has come into view, so that its group loads on in time. */
  reach(card: Card, group: Group): void;
  pick(field: Field, cards: Card[], anchor: Element): void;
  /** Gives a card the value of a group, and a place in it. */
  move(card: Card, group: Group, place: Place): void;
  create(group: Group): void;
}

export const AreaContext = createContext<Area | undefined>(undefined);

export function useArea(): Area {
  const area = use(AreaContext);
  if (!area) throw new Error("a card is outside a board");
  return area;
}

export function linkOf(refId: string | undefined): HTMLElement | null {
  return document.querySelector(`[data-task="${CSS.escape(refId ?? "")}"]`);
}

export function revealCard(refId: string): void {
  linkOf(refId)?.closest("li")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}
