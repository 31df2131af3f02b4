import { and, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import { inSeenFolder } from "#core/folder-scope.ts";
import type { Db } from "#db/database.ts";
import { median } from "#lib/median.ts";
import { hour } from "#lib/time.ts";
import type { RunAccess } from "./access.ts";
import { runPaths } from "./tables.ts";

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
const enoughRuns = 5000;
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
  const { rows, isWhole } = newestEnded(deps, actor, since);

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

  const oldest = isWhole ? since : Math.min(...rows.map(([createdAt]) => createdAt));
  return { buckets, completeSince: oldest > since ? new Date(oldest).toISOString() : null };
}

/**
 * The ended runs since a time, or enough of the newest. Sorting would cost more than reading them, so
 * this takes whole spans of `seq`, each as long as the last one suggests.
 */
function newestEnded(deps: Deps, actor: Actor, since: number): { rows: Row[]; isWhole: boolean } {
  const read = spanReader(deps, actor);
  const first = firstSince(deps.db, since);
  let [[end] = [0]] = deps.db.values<[number]>(sql`SELECT seq + 1 FROM runs ORDER BY seq DESC LIMIT 1`);
  const rows: Row[] = [];
  for (let span = enoughRuns; end > first && rows.length < enoughRuns;) {
    const found = read(Math.max(first, end - span), end, 2 * enoughRuns);
    if (found.length === 2 * enoughRuns) {
      span = Math.ceil(span / 4);
      continue;
    }
    rows.push(...found);
    end -= span;
    span = Math.ceil(span * Math.min(8, (1.1 * enoughRuns - rows.length) / found.length));
  }
  return { rows, isWhole: end <= first };
}

/** Reads from indexes that hold these very expressions, and so leaves the table alone. */
function spanReader(
  { db, runAccess }: Deps,
  actor: Actor,
): (from: number, to: number, most: number) => Row[] {
  const index = sql.raw(actor.folders ? "runs_path_outcome" : "runs_outcome");
  const inFolders = inSeenFolder(actor, runPaths.path);
  const paths =
    inFolders &&
    db.values<[string]>(sql`SELECT json_group_array(path) FROM run_paths WHERE ${inFolders}`)[0]?.[0];
  const seen = and(
    paths ? sql`path IN (SELECT value FROM json_each(${paths}))` : undefined,
    runAccess.seen({ ...actor, folders: null }),
  );
  return (from, to, most) =>
    db.values<Row>(sql`
      SELECT round(unixepoch(created_at, 'subsec') * 1000), state,
        round((unixepoch(ended_at, 'subsec') - unixepoch(started_at, 'subsec')) * 1000)
      FROM runs INDEXED BY ${index}
      WHERE ended_at NOT NULL AND seq >= ${from} AND seq < ${to} AND ${seen ?? sql`true`} LIMIT ${most}`);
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
