import { and, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Db } from "#db/database.ts";
import { median } from "#lib/median.ts";
import { hour } from "#lib/time.ts";
import type { RunAccess } from "./access.ts";
import { pathCondition } from "./history.ts";

export interface Bucket {
  start: string;
  ok: number;
  /** Failed or interrupted. */
  failed: number;
  /** Stopped or killed. */
  stopped: number;
  /** The median, in milliseconds. */
  duration: number | null;
}

export interface RunStats {
  buckets: Bucket[];
  /** When the period holds more runs than are read: the time from which the figures are whole. */
  completeSince: string | null;
}

export interface Period {
  /** The start of the first bucket. */
  since: string;
  bucketHours: number;
  buckets: number;
}

/** Bounds the work of one chart on a very busy instance. */
const mostRuns = 5000;
const groups: Record<string, "ok" | "failed" | "stopped"> = {
  ok: "ok",
  failed: "failed",
  interrupted: "failed",
  stopped: "stopped",
  killed: "stopped",
};

type Row = [createdAt: number, state: string, duration: number | null];

interface Deps {
  db: Db;
  runAccess: RunAccess;
}

/** Outcomes and durations over time, for the dashboard's chart. */
export function runStats(deps: Deps, actor: Actor, period: Period): RunStats {
  const since = Date.parse(period.since);
  const width = period.bucketHours * hour;
  const rows = newestEnded(deps, actor, since);

  const tallies = Array.from({ length: period.buckets }, () => ({
    ok: 0,
    failed: 0,
    stopped: 0,
    durations: [] as number[],
  }));
  for (const [createdAt, state, duration] of rows) {
    const [tally, group] = [tallies[Math.floor((createdAt - since) / width)], groups[state]];
    if (!tally || !group) continue;
    tally[group]++;
    // The clock may have been put back during a run.
    if (duration !== null && duration >= 0) tally.durations.push(duration);
  }
  const buckets = tallies.map(
    ({ durations, ...counts }, index): Bucket => ({
      start: new Date(since + index * width).toISOString(),
      ...counts,
      duration: median(durations),
    }),
  );

  const oldest = rows.length === mostRuns ? rows.at(-1)?.[0] : undefined;
  return { buckets, completeSince: oldest && oldest > since ? new Date(oldest).toISOString() : null };
}

/**
 * Newest first, from indexes that hold these very expressions. It goes back in spans that double, so
 * that the runs of someone who sees hundreds of folders are sorted only as far as they are needed.
 */
function newestEnded({ db, runAccess }: Deps, actor: Actor, since: number): Row[] {
  const index = sql.raw(actor.folders ? "runs_path_outcome" : "runs_outcome");
  const seen = and(pathCondition(actor, {}), runAccess.seen({ ...actor, folders: null })) ?? sql`true`;
  const first = firstSince(db, since);
  let [[high] = [0]] = db.values<[number]>(sql`SELECT seq FROM runs ORDER BY seq DESC LIMIT 1`);
  const rows: Row[] = [];
  for (let span = 2 * mostRuns; high >= first && rows.length < mostRuns; high -= span, span *= 2) {
    const found = db.values<Row>(sql`
      SELECT round(unixepoch(created_at, 'subsec') * 1000), state,
        round((unixepoch(ended_at, 'subsec') - unixepoch(started_at, 'subsec')) * 1000)
      FROM runs INDEXED BY ${index}
      WHERE ended_at NOT NULL AND seq BETWEEN ${Math.max(first, high - span + 1)} AND ${high} AND ${seen}
      ORDER BY seq DESC LIMIT ${mostRuns - rows.length}`);
    rows.push(...found);
  }
  return rows;
}

/** The `seq` from which runs were made at or after a time. They are in the order of time, so it is bisected. */
function firstSince(db: Db, since: number): number {
  const next = db.$client.query<{ at: string }, [number]>(
    "SELECT created_at AS at FROM runs WHERE seq >= ? ORDER BY seq LIMIT 1",
  );
  let [low, high] = [0, 2 ** 40];
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    const run = next.get(middle);
    if (run && Date.parse(run.at) < since) low = middle + 1;
    else high = middle;
  }
  return low;
}
