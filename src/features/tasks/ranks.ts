import { generateKeyBetween } from "fractional-indexing";
import type { Db } from "#db/database.ts";
import { once } from "#lib/once.ts";
import type { Task } from "./tables.ts";
import { states } from "./values.ts";

/** Sorts after every rank. */
const pastLastRank = "~";

/**
 * Makes ranks. A new one lies between two that are neighbours in the whole project, not just on the
 * caller's screen, so no two tasks ever share one and a rank can serve as a cursor.
 */
export class Ranks {
  private readonly nearest = once(() => {
    const prepare = (extreme: "min" | "max", side: ">" | "<") => {
      // Without each `+`, SQLite would plan this anew at every call, which takes ten times as long as running it.
      const byState = states.map(
        (state) =>
          `SELECT ${extreme}(rank) AS rank FROM tasks WHERE project_id = +?1 AND state = '${state}' AND rank ${side} +?2`,
      );
      const sql = `SELECT ${extreme}(rank) AS rank FROM (${byState.join(" UNION ALL ")})`;
      return this.db.$client.prepare<{ rank: string | null }, [string, string]>(sql);
    };
    return { next: prepare("min", ">"), previous: prepare("max", "<") };
  });

  constructor(private readonly db: Db) {}

  last(projectId: string): string {
    return generateKeyBetween(this.nearest().previous.get(projectId, pastLastRank)?.rank, null);
  }

  after({ projectId, rank }: Task): string {
    return generateKeyBetween(rank, this.nearest().next.get(projectId, rank)?.rank);
  }

  before({ projectId, rank }: Task): string {
    return generateKeyBetween(this.nearest().previous.get(projectId, rank)?.rank, rank);
  }
}
