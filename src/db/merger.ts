import { once } from "#lib/once.ts";
import type { Db } from "./database.ts";

/** In pages of the index. */
const step = { least: 12, most: 64 };

/**
 * Each commit leaves a new segment in a full-text index. FTS5 would merge them in rare bursts, which hold
 * a large index for up to a third of a second; so writes pay for the merging in small steps instead.
 */
export class Merger {
  private readonly merge = once(() =>
    this.db.$client.prepare(`INSERT INTO ${this.table} (${this.table}, rank) VALUES ('merge', ?)`),
  );

  private pagesOwed = 0;

  /** `table` is an FTS5 table whose `automerge` is 0. */
  constructor(
    private readonly db: Db,
    private readonly table: string,
  ) {}

  /** After a write, in its transaction. */
  pay(pages: number): void {
    this.pagesOwed += pages;
    if (this.pagesOwed < step.least) return;
    this.merge().run(Math.min(Math.floor(this.pagesOwed), step.most));
    this.pagesOwed = 0;
  }
}
