import { shorten } from "#lib/shorten.ts";
import { invalid } from "./errors.ts";

/** Claude Code passes a tool's result to the model inline up to 45,000 characters. */
export const listBudget = 44_000;

export interface Page<T> {
  items: T[];
  /** Where the next page starts; null on the last. */
  cursor: string | null;
}

/**
 * Cuts rows to a page that holds at most `limit` and fits the size of a list. Fetch `limit + 1`
 * rows: the spare one shows that there are more.
 */
export function pageOf<T>(
  rows: Iterable<T>,
  limit: number,
  cursorOf: (last: T) => string,
  room: number = listBudget,
): Page<T> {
  const items: T[] = [];
  let size = 0;
  for (const row of rows) {
    size += JSON.stringify(row).length + 1;
    const last = items.at(-1);
    if (last !== undefined && (items.length === limit || size > room))
      return { items, cursor: cursorOf(last) };
    items.push(row);
  }
  return { items, cursor: null };
}

/** The page after `cursor` of a list that is whole in memory, where only its size ends a page. */
export function pageAfter<T>(
  rows: readonly T[],
  cursor: string | null | undefined,
  idOf: (row: T) => string,
  room?: number,
): Page<T> {
  const start = cursor ? rows.findIndex((row) => idOf(row) === cursor) + 1 : 0;
  if (cursor && start === 0)
    throw invalid("cursor: its entry is gone, or this list did not give it; start again without one");
  return pageOf(rows.slice(start), rows.length, idOf, room);
}

/**
 * For a tool's list whose entries have no small bound. One that overfills a page by itself has its texts
 * shortened, and its arrays cut to their ends, until it fits. The same call with `whole` gives all of it.
 */
export function fitted<T extends object>(items: T[], cuts: boolean | undefined): T[] {
  if (!cuts) return items;
  return items.map((item) => {
    let text = JSON.stringify(item);
    for (let most = listBudget / 2; text.length > listBudget && most >= 100; most = Math.floor(most * 0.7)) {
      text = JSON.stringify({ ...item, truncated: true }, (_, value) => {
        if (typeof value === "string") return shorten(value, most);
        return Array.isArray(value) ? value.slice(-Math.ceil(most / 50)) : value;
      });
    }
    return JSON.parse(text);
  });
}
