import { and, desc, gt, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import type { RunServices } from "#features/runs/index.ts";
import { type RunRow, runs } from "#features/runs/tables.ts";
import { type Run, type RunState, runStates } from "#features/runs/types.ts";
import { shorten } from "#lib/shorten.ts";
import type { JobSearch } from "./jobs.ts";
import { type Query, queryOf, type Result } from "./results.ts";

/** So many of the latest runs are read one by one. Older ones are found by their job or their ID. */
const recentRuns = 2000;

export class RunSearch {
  constructor(private readonly deps: Base & RunServices & { jobSearch: JobSearch }) {}

  /** The newest first. */
  find(actor: Actor, query: Query, limit: number): Result[] {
    const found = this.byId(actor, query) ?? [
      ...this.recent(actor, query, limit),
      ...this.ofJobs(actor, query, limit),
    ];
    return [...new Map(found.map((run) => [run.id, run])).values()]
      .sort((a, b) => b.createdAt.localeCompare(a.createdAt))
      .slice(0, limit)
      .map(({ id, name, args, user, state, createdAt }) => ({
        title: shorten([name, ...args].join(" "), 200),
        detail: user,
        state,
        at: createdAt,
        page: `/runs/${id}`,
      }));
  }

  /** Also in a pasted link. */
  private byId(actor: Actor, { text }: Query): Run[] | undefined {
    const { runs } = this.deps;
    const id = /\b[\da-z]{26}\b/.exec(text)?.[0];
    const run = id && runs.byId(id.toUpperCase());
    return run && runs.sees(actor, run) ? [runs.view(run)] : undefined;
  }

  private recent(actor: Actor, { words }: Query, limit: number): Run[] {
    const { db, runAccess } = this.deps;
    const user = sql`(SELECT name FROM users WHERE id = ${runs.userId})`;
    const args = sql`nullif(substr(${runs.args}, 1, 500), '[]')`;
    const text = sql<string>`concat_ws(' ', ${runs.path} || '/' || ${runs.job}, ${runs.state}, ${user}, ${args}, ${runs.reason})`;
    const isRecent = gt(runs.seq, sql`(SELECT max(seq) FROM runs) - ${recentRuns}`);
    // `IS TRUE` hides it from the indexes, so that SQLite keeps to that range.
    const seen = runAccess.seen(actor);
    const rows = db
      .select({ id: runs.id, text })
      .from(runs)
      .where(and(isRecent, seen && sql`(${seen}) IS TRUE`))
      .orderBy(desc(runs.seq))
      .values() as Array<[id: string, text: string]>;
    // SQLite knows the case of ASCII letters alone.
    const hasWords = (lower: string): boolean => words.every((word) => lower.includes(word));
    return rows
      .filter((row) => hasWords(row[1].toLowerCase()))
      .slice(0, limit)
      .map(([id]) => this.deps.runs.view(this.deps.runs.byId(id) as RunRow));
  }

  /** The latest runs of the jobs that match best. A word that is a state picks those in that state. */
  private ofJobs(actor: Actor, { words }: Query, limit: number): Run[] {
    const { jobSearch, runHistory } = this.deps;
    const state = words.find((word): word is RunState => runStates.includes(word as RunState));
    const rest = queryOf(words.filter((word) => word !== state).join(" "));
    if (!rest) return runHistory.list(actor, { state, limit }).runs;
    return jobSearch
      .matching(actor, rest, limit)
      .flatMap(
        ({ folder, job }) => runHistory.list(actor, { folder, dir: ".", job: job.id, state, limit }).runs,
      );
  }
}
