import { and, desc, eq, inArray, lt, type SQL, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import { invalid } from "#core/errors.ts";
import { inSeenFolder, rootFolder } from "#core/folder-scope.ts";
import { pageOf } from "#core/page.ts";
import type { Db } from "#db/database.ts";
import type { Users } from "#features/users/users.ts";
import { median } from "#lib/median.ts";
import { once } from "#lib/once.ts";
import { shorten } from "#lib/shorten.ts";
import type { RunAccess } from "./access.ts";
import type { Runs } from "./runs.ts";
import { type RunRow, runPaths, runs } from "./tables.ts";
import { type Run, type RunState, runStates } from "./types.ts";

export interface RunFilter {
  /** Takes in the directories below it, unless `dir` names one (`.` for its own). */
  folder?: string;
  dir?: string;
  job?: string;
  state?: RunState;
  user?: string;
  limit: number;
  cursor?: string | null;
}

export interface RunPage {
  runs: Run[];
  cursor: string | null;
}

export type PastRun = Pick<RunRow, "id" | "state" | "exitCode" | "startedAt" | "endedAt">;

interface Deps {
  db: Db;
  users: Users;
  access: RunAccess;
  runs: Runs;
}

/** The shown part of each argument in a list, where a script's whole text has no place. */
const argumentLength = 200;

const pastRunColumns = "runs.id, state, exit_code AS exitCode, started_at AS startedAt, ended_at AS endedAt";

/** A run on an unmerged branch says nothing of the job as it stands. The index `runs_path_job` has these words. */
const isResult = "origin ->> 'kind' IS NOT 'branch-check'";

function durationOf({ startedAt, endedAt }: PastRun): number | null {
  // The clock may have been put back in between.
  return startedAt && endedAt && endedAt >= startedAt ? Date.parse(endedAt) - Date.parse(startedAt) : null;
}

/** Past and present runs, newest first. */
export class RunHistory {
  // A list asks this once for each job. SQLite would plan it anew each time if the limit were a bare parameter.
  private readonly ofJob = once(() =>
    this.deps.db.$client.prepare<PastRun, [path: string, job: string, count: number]>(
      `SELECT ${pastRunColumns} FROM runs WHERE path = ? AND job = ? AND ${isResult} ORDER BY seq DESC LIMIT ? + 0`,
    ),
  );

  private readonly lastOfJobs = once(() =>
    this.deps.db.$client.prepare<PastRun & { job: string }, [path: string, jobs: string]>(
      `SELECT job, ${pastRunColumns} FROM json_each(?2) AS wanted
       CROSS JOIN runs ON seq = (SELECT max(seq) FROM runs WHERE path = ?1 AND job = wanted.value AND ${isResult})`,
    ),
  );

  constructor(private readonly deps: Deps) {}

  list(actor: Actor, filter: RunFilter): RunPage {
    const { limit, cursor } = filter;
    if (cursor && !/^\d{1,15}$/.test(cursor)) throw invalid("cursor: not one that list_runs gave");
    const matching = this.matching(
      actor,
      filter,
      cursor ? lt(runs.seq, Number(cursor)) : undefined,
      limit + 1,
    );
    const rows = this.deps.db
      .select()
      .from(runs)
      .where(inArray(runs.seq, matching))
      .orderBy(desc(runs.seq))
      .all();

    const seqs = new Map(rows.map(({ id, seq }) => [id, String(seq)]));
    const shown = rows.map((row) =>
      this.deps.runs.view({
        ...row,
        args: row.args.slice(0, 20).map((argument) => shorten(argument, argumentLength)),
      }),
    );
    const page = pageOf(shown, limit, ({ id }) => seqs.get(id) ?? "");
    return { runs: page.items, cursor: page.cursor };
  }

  /** The latest runs of one job, for a caller that sees its folder. */
  latest(path: string, job: string, count: number): PastRun[] {
    return this.ofJob().all(path, job, count);
  }

  /** The last run of each of these jobs that has had one. */
  lastRuns(path: string, jobs: readonly string[]): Map<string, PastRun> {
    return new Map(
      this.lastOfJobs()
        .all(path, JSON.stringify(jobs))
        .map(({ job, ...run }) => [job, run]),
    );
  }

  /** The median time of the job's recent good runs, in milliseconds. */
  usualDuration(path: string, job: string): number | null {
    const good = this.latest(path, job, 20).filter(({ state }) => state === "ok");
    return median(good.flatMap((run) => durationOf(run) ?? []));
  }

  /** A subquery for the `seq` of the newest matches. It names its index, which the planner would guess badly. */
  private matching(
    actor: Actor,
    filter: Omit<RunFilter, "limit">,
    bound: SQL | undefined,
    count: number,
  ): SQL {
    const { access, users } = this.deps;
    const { job, state, user } = filter;
    const conditions = Object.entries({
      path: pathCondition(actor, filter),
      job: job ? eq(runs.job, job) : undefined,
      user: user ? eq(runs.userId, users.requireByName(user).id) : undefined,
    }).filter(([, condition]) => condition);
    if (state || conditions.length > 0)
      conditions.push(["state", inArray(runs.state, state ? [state] : [...runStates])]);

    const index =
      conditions.length > 0 ? `INDEXED BY runs_${conditions.map(([name]) => name).join("_")}` : "NOT INDEXED";
    // The folder limit is in the list of paths already.
    const seen = access.seen({ ...actor, folders: null });
    const where = and(...conditions.map(([, condition]) => condition), seen, bound) ?? sql`true`;
    return sql`(SELECT seq FROM runs ${sql.raw(index)} WHERE ${where} ORDER BY seq DESC LIMIT ${count})`;
  }
}

function pathCondition(actor: Actor, { folder, dir }: Omit<RunFilter, "limit">): SQL | undefined {
  if (dir && !folder) throw invalid("dir: needs a folder");
  const inside = dir === "." ? undefined : dir;
  const path = inside && folder !== rootFolder ? `${folder}/${inside}` : (inside ?? folder);
  const asked = path && (dir ? eq(runPaths.path, path) : inSeenFolder({ folders: [path] }, runPaths.path));
  const wanted = and(asked || undefined, inSeenFolder(actor, runPaths.path));
  return wanted && sql`${runs.path} IN (SELECT path FROM ${runPaths} WHERE ${wanted})`;
}
