import { and, desc, gt, or, type SQL, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import type { RunServices } from "#features/runs/index.ts";
import { type RunRow, runs } from "#features/runs/tables.ts";
import { runStates } from "#features/runs/types.ts";
import { shorten } from "#lib/shorten.ts";
import type { JobSearch } from "./jobs.ts";
import { type Query, queryOf, type Result } from "./results.ts";

/** So many of the latest runs are read one by one. Older ones are found by their job or their ID. */
const recentRuns = 2000;

export class RunSearch {
  constructor(private readonly deps: Base & RunServices & { jobSearch: JobSearch }) {}

  /** The newest first. */
  find(actor: Actor, query: Query, limit: number): Result[] {
    const { runs } = this.deps;
    // Also in a pasted link.
    const typedId = /\b[\da-z]{26}\b/.exec(query.text)?.[0].toUpperCase();
    const ids = [...(typedId ? [typedId] : []), ...this.recent(actor, query, limit)];
    if (ids.length < limit) ids.push(...this.ofJobs(actor, query, limit));
    return Array.from(new Set(ids), (id) => runs.byId(id))
      .filter((run): run is RunRow => run !== undefined && runs.sees(actor, run))
      .sort((a, b) => b.seq - a.seq)
      .slice(0, limit)
      .map((run) => {
        const { id, name, args, user, state, createdAt } = runs.view(run);
        const title = shorten([name, ...args].join(" "), 200);
        return { title, detail: user, state, at: createdAt, page: `/runs/${id}` };
      });
  }

  private recent(actor: Actor, { words }: Query, limit: number): string[] {
    const { db, runAccess } = this.deps;
    const isRecent = gt(runs.seq, sql`(SELECT max(seq) FROM runs) - ${recentRuns}`);
    // `IS TRUE` hides it from the indexes, so that SQLite keeps to that range.
    const matches = and(runAccess.seen(actor), ...words.map(hasWord));
    return db
      .select({ id: runs.id })
      .from(runs)
      .where(and(isRecent, sql`(${matches}) IS TRUE`))
      .orderBy(desc(runs.seq))
      .limit(limit)
      .all()
      .map(({ id }) => id);
  }

  /** The latest runs of the jobs that match best. A word that is a state picks those in that state. */
  private ofJobs(actor: Actor, { words }: Query, limit: number): string[] {
    const { jobSearch, runHistory } = this.deps;
    const state = runStates.find((known) => words.includes(known));
    const rest = queryOf(words.filter((word) => word !== state).join(" "));
    const ofJob = (folder: string, job: string): Array<{ id: string }> =>
      state
        ? runHistory.list(actor, { folder, dir: ".", job, state, limit }).runs
        : runHistory.latest(folder, job, limit);
    const found = rest
      ? jobSearch.matching(actor, rest, limit).flatMap(({ folder, job }) => ofJob(folder, job.id))
      : runHistory.list(actor, { state, limit }).runs;
    return found.map(({ id }) => id);
  }
}

function hasWord(word: string): SQL | undefined {
  // SQLite ignores the case of ASCII letters alone, so others are tried as they are commonly written.
  const capitalized = word.replace(/./u, (first) => first.toUpperCase());
  const spellings = /\P{ASCII}/u.test(word) ? new Set([word, capitalized, word.toUpperCase()]) : [word];
  const args = sql`nullif(substr(${runs.args}, 1, 500), '[]')`;
  const text = sql`concat(${runs.path}, '/', ${runs.job}, ' ', ${runs.state}, ' ', ${args}, ' ', ${runs.reason})`;
  return or(
    ...Array.from(spellings, (spelling) => sql`instr(lower(${text}), lower(${spelling}))`),
    sql`${runs.userId} IN (SELECT id FROM users WHERE instr(lower(name), ${word}))`,
  );
}
