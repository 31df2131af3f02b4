import type { Db } from "#db/database.ts";
import { Merger } from "#db/merger.ts";
import { Vocabulary } from "#db/vocabulary.ts";
import { once } from "#lib/once.ts";
import { searchWords } from "#lib/search-words.ts";
import type { Task } from "./tables.ts";

/** Indexed as words, so that a rare filter on a common word is as quick as a rare word. */
const facetFields = ["projectId", "state", "listId", "status", "assigneeId", "agentId"] as const;

export type Facets = Partial<Pick<Task, (typeof facetFields)[number]>>;

export const indexedFields = [...facetFields, "name", "description", "tags"] as const;

/** Where a result stands: its tier, then newest first. A task that is added meanwhile shifts no other. */
export interface Hit {
  tier: number;
  seq: number;
}

/** Narrows an FTS5 expression. */
type Filter = (words: string) => string;

/** No word of a text has an underscore, so these can never be confused with one. */
const inName = (word: string): string => `_${word}`;

function facetWords(facets: Facets): string[] {
  return facetFields.flatMap((field, index) =>
    facets[field] === undefined ? [] : `__${index}${String(facets[field]).replace(/\W/g, "")}`,
  );
}

/**
 * Results come in three tiers: every word is in the name; every word is somewhere; every word starts
 * one. Unlike a score, a tier can be read off the index a page at a time, whatever the number of matches.
 */
export class SearchIndex {
  private readonly statements = once(() => ({
    put: this.db.$client.prepare("REPLACE INTO task_search (rowid, words) VALUES (?, ?)"),
    find: this.db.$client.prepare(
      "SELECT rowid FROM task_search WHERE words MATCH ? AND rowid < ? ORDER BY rowid DESC LIMIT ? + 0",
    ),
  }));

  private readonly vocabulary: Vocabulary;
  private readonly merger: Merger;

  constructor(private readonly db: Db) {
    this.vocabulary = new Vocabulary(db, "task_words");
    this.merger = new Merger(db, "task_search");
  }

  put(tasks: Task[]): void {
    const { put } = this.statements();
    for (const task of tasks.toSorted((a, b) => a.seq - b.seq)) {
      const name = searchWords(task.name);
      const rest = searchWords(`${task.tags.join(" ")} ${task.description ?? ""}`);
      put.run(task.seq, [facetWords(task), name.map(inName), name, rest].flat().join(" "));
    }
    this.merger.pay(2 * tasks.length);
  }

  search(query: string, facets: Facets, after: Hit | undefined, limit: number): Hit[] {
    const { projectId, state, ...others } = facets;
    const narrow = facetWords(others).join(" ");
    const filter: Filter = (words) =>
      `${narrow ? together(`${words} AND ${together(narrow)}`) : words} AND ${facetWords({ projectId, state }).join(" ")}`;
    return this.find(query, filter, after, limit);
  }

  /** Among the active tasks of several projects. It names them or the `hidden` rest, whichever are fewer. */
  searchProjects(query: string, visible: string[], hidden: string[], limit: number): Hit[] {
    const anyOf = (ids: string[]): string =>
      `(${ids.flatMap((projectId) => facetWords({ projectId })).join(" OR ")})`;
    const [active] = facetWords({ state: "active" });
    const among =
      visible.length <= hidden.length
        ? `AND ${anyOf(visible)}`
        : hidden.length > 0
          ? `NOT ${anyOf(hidden)}`
          : "";
    return this.find(query, (words) => `${words} AND (${active} ${among})`, undefined, limit);
  }

  private find(query: string, filter: Filter, after: Hit | undefined, limit: number): Hit[] {
    const hits = new Map<number, Hit>();
    const tiers = this.tiersOf(query);
    for (const [tier, words] of tiers.entries()) {
      if (hits.size === limit || tier < (after?.tier ?? 0)) continue;
      // A NOT searches the tier above anew. A first page that gets this far holds all of that one already.
      const above = after && tier > 0 ? ` NOT (${tiers[tier - 1]})` : "";
      const below = tier === after?.tier ? after.seq : Number.MAX_SAFE_INTEGER;
      const match = `(${filter(together(words))})${above}`;
      for (const seq of this.statements().find.values(match, below, limit).flat() as number[])
        if (hits.size < limit) hits.getOrInsert(seq, { tier, seq });
    }
    return [...hits.values()];
  }

  /** The FTS5 expression for the results of every tier; undefined when the text has no words. */
  matchExpression(query: string): string | undefined {
    return startsOfWords(this.vocabulary, query);
  }

  /** Each includes the one before it. */
  private tiersOf(query: string): string[] {
    const started = this.matchExpression(query);
    if (!started) return [];
    const phrases = phrasesOf(query);
    const named = phrases.map((words) => whole(words.map(inName))).join(" ");
    const anywhere = phrases.map(whole).join(" AND ");
    return [...new Set([named, anywhere, started])];
  }
}

/** The FTS5 expression in which each word of the query starts one; undefined when the text has no words. */
export function startsOfWords(vocabulary: Vocabulary, query: string): string | undefined {
  // One letter starts too many words to mean any of them.
  const startOf = (words: string[]): string =>
    (words.at(-1) as string).length > 1 ? vocabulary.starting(words) : whole(words);
  return phrasesOf(query).map(startOf).join(" AND ") || undefined;
}

/** What is quoted, or typed without a space as `foo-bar`, is a phrase. Nothing else is syntax. */
function phrasesOf(query: string): string[][] {
  return (query.match(/"[^"]+"|\S+/g) ?? []).map(searchWords).filter((words) => words.length > 0);
}

/**
 * FTS5 moves all terms of an AND in step, and a term that most tasks have is slow to move. A NOT, here of a
 * word that no task has, keeps these terms apart from the others, which then move only to where all these are.
 */
function together(terms: string): string {
  return `((${terms}) NOT _)`;
}

function whole(words: string[]): string {
  return `"${words.join(" ")}"`;
}
