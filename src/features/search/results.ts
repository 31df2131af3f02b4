import type { Actor } from "#core/actor.ts";

export const resultKinds = ["folders", "jobs", "workflows", "tasks", "documents", "notes", "runs"] as const;
export type ResultKind = (typeof resultKinds)[number];

export interface Result {
  title: string;
  /** What tells it from others of that title. */
  detail: string;
  /** That of a run or task. */
  state?: string;
  /** When a run or a note was made. */
  at?: string;
  /** The page that shows it, below the base link. */
  page: string;
}

/** What was typed. Nothing in it is syntax. */
export interface Query {
  text: string;
  /** The parts between spaces, in lower case, each once. There is at least one. */
  words: string[];
  /** The text for a full-text index: split at punctuation too, as a phrase of common words is slow to rule out. */
  terms: string;
}

/** The best matches that the actor sees, best first. */
export type Finder = (actor: Actor, query: Query, limit: number) => Result[];

/** Each word costs a look at every index, and so many single out anything. */
const mostWords = 10;

/** Also with accents composed, which those in the names of files from macOS are not. */
export function lowerCase(text: string): string {
  return text.normalize().toLowerCase();
}

export function queryOf(typed: string): Query | undefined {
  const lower = lowerCase(typed);
  const words = [...new Set(lower.match(/[^\s"]+/g))].slice(0, mostWords);
  const terms = termsOf(lower).slice(0, mostWords).join(" ");
  return words.length > 0 ? { text: words.join(" "), words, terms } : undefined;
}

/** What stands between spaces and punctuation, each once. `C++` and `C#` stay whole. */
export function termsOf(text: string): string[] {
  return [...new Set(text.match(/[\p{L}\p{N}\p{M}\p{Extended_Pictographic}]+(?:\+\+|#\B)?/gu))];
}

/**
 * How well a thing that has every word matches, from 0: it has that name; its name starts so; the words are
 * in its name and place; some are only in its description. Undefined when a word is missing. All in lower case.
 */
export function rankOf(
  { text, words }: Query,
  name: string,
  place: string,
  description = "",
): number | undefined {
  let needsDescription = false;
  for (const word of words) {
    if (name.includes(word) || place.includes(word)) continue;
    if (!description.includes(word)) return undefined;
    needsDescription = true;
  }
  if (needsDescription) return 4;
  if (name === text) return 0;
  return words.includes(name) ? 1 : name.startsWith(text) ? 2 : 3;
}

/** Those with a rank, the best first and otherwise in order. */
export function best<Item>(
  items: Iterable<Item>,
  limit: number,
  rank: (item: Item) => number | undefined,
): Item[] {
  const byRank: Item[][] = [];
  for (const item of items) {
    const found = rank(item);
    if (found === undefined) continue;
    byRank[found] ??= [];
    if (byRank[found].length < limit) byRank[found].push(item);
  }
  return byRank.flat().slice(0, limit);
}
