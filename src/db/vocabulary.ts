import { once } from "#lib/once.ts";
import type { Db } from "./database.ts";

const mostWords = 16;

/**
 * The words of a full-text index. For a prefix that has no index, FTS5 reads every match before it gives
 * the first, whereas whole words are read only as far as a page needs. So a prefix is spelled out.
 */
export class Vocabulary {
  private readonly next = once(() =>
    this.db.$client.prepare<{ term: string }, [string]>(
      `SELECT term FROM ${this.table} WHERE term >= ? LIMIT 1`,
    ),
  );

  /** `table` is an `fts5vocab` table of the `instance` type, over an index of the prefixes up to `indexedPrefix` long. */
  constructor(
    private readonly db: Db,
    private readonly table: string,
    private readonly indexedPrefix = 4,
  ) {}

  /** An FTS5 expression for a phrase whose last word may go on. The words are as the index holds them. */
  starting(words: readonly string[]): string {
    const prefix = words.at(-1) ?? "";
    const endings = prefix.length > this.indexedPrefix ? this.startingWith(prefix) : undefined;
    if (!endings) return `"${words.join(" ")}"*`;
    const phrases = (endings.length > 0 ? endings : [prefix]).map(
      (word) => `"${words.with(-1, word).join(" ")}"`,
    );
    return phrases.length > 1 ? `(${phrases.join(" OR ")})` : String(phrases[0]);
  }

  /** Undefined when there are too many. */
  private startingWith(prefix: string): string[] | undefined {
    const found: string[] = [];
    for (let from = prefix; found.length <= mostWords;) {
      const term = this.next().get(from)?.term;
      if (!term?.startsWith(prefix)) return found;
      found.push(term);
      // The least text above the term. With `>`, SQLite would step through each of its occurrences.
      from = `${term}\x01`;
    }
    return undefined;
  }
}
