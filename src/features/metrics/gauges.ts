import { readdirSync, statfsSync, statSync } from "node:fs";
import { databasePath } from "#config/data-dir.ts";
import { version } from "#config/version.ts";
import type { Base } from "#core/base.ts";
import { countFailing } from "#features/failure-reports/failing.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import { isLive, runStates } from "#features/runs/types.ts";
import { second } from "#lib/time.ts";

export type Sources = Pick<Base & RunServices & FolderServices, "config" | "db" | "runSettings" | "folders">;

/** Something that is read anew at each scrape. */
interface Reading {
  name: string;
  help: string;
  label?: string;
  /** With a `label`, a figure for each of its values. */
  read(): number | Record<string, number>;
}

export function gaugesOf(sources: Sources): Reading[] {
  const own = [...workGauges(sources), ...serverGauges(sources)];
  return [...own.map((gauge) => ({ ...gauge, name: `task_ui_${gauge.name}` })), ...processGauges];
}

/** Each query reads what is live or due and no history, so a scrape costs the same after years. */
function workGauges({ db, runSettings, folders }: Sources): Reading[] {
  const value = (sql: string) => {
    const query = db.$client.prepare(sql);
    return (...given: string[]): unknown => query.values(...given)[0]?.[0];
  };
  const count = (from: string) => value(`SELECT count(*) FROM ${from}`) as (...given: string[]) => number;
  const byState = (from: string, states: readonly string[]): Pick<Reading, "label" | "read"> => {
    const read = count(`${from} WHERE state = ?`);
    return { label: "state", read: () => Object.fromEntries(states.map((state) => [state, read(state)])) };
  };
  const secondsSince = (sql: string): (() => number) => {
    const read = value(sql);
    return () => Math.max(0, Date.now() - Date.parse(String(read())) || 0) / second;
  };

  return [
    { name: "runs", help: "Live runs.", ...byState("runs", runStates.filter(isLive)) },
    {
      name: "oldest_queued_run_age_seconds",
      help: "How long ago the first run in the queue was asked for; 0 with none.",
      read: secondsSince("SELECT created_at FROM runs WHERE state = 'queued' ORDER BY seq LIMIT 1"),
    },
    { name: "run_slots", help: "How many runs go at once.", read: () => runSettings.get().slots },
    {
      name: "run_slots_used",
      help: "Runs that hold a slot.",
      read: count("live_runs WHERE takes_slot AND boot_id NOT NULL"),
    },
    {
      name: "run_queue_size",
      help: "How many runs may wait for a slot.",
      read: () => runSettings.get().queueSize,
    },
    {
      name: "run_queue_used",
      help: "Runs that have yet to get a slot.",
      read: count("live_runs WHERE takes_slot AND boot_id IS NULL"),
    },
    { name: "cluster_runs", help: "Live runs that go to Nomad.", read: count("live_runs WHERE elsewhere") },
    {
      name: "workflow_runs",
      help: "Live workflow runs.",
      read: count("workflow_runs WHERE ended_at IS NULL"),
    },
    {
      name: "failing_jobs",
      help: "Jobs and workflows that have not passed since they failed.",
      read: () => countFailing({ db, folders }),
    },
    {
      name: "unreachable_hosts",
      help: "SSH hosts whose last check found a problem.",
      read: count("hosts WHERE problem NOT NULL"),
    },
    {
      name: "undelivered_notifications",
      help: "Notifications that wait to be sent or tried again.",
      read: count("notifications WHERE receiver_id IN (SELECT id FROM receivers) AND state = 'waiting'"),
    },
    {
      name: "schedule_lateness_seconds",
      help: "How long the most overdue schedule has been due; 0 with none.",
      read: secondsSince("SELECT min(next_at) FROM schedules WHERE next_at IS NOT NULL"),
    },
    {
      name: "thread_turns",
      help: "Agents' open turns.",
      ...byState("thread_turns", ["queued", "claimed", "running"]),
    },
  ];
}

function serverGauges({ config: { dataDir } }: Sources): Reading[] {
  const disk = (blocks: "bavail" | "blocks") => (): number => {
    const stats = statfsSync(dataDir);
    return stats[blocks] * stats.bsize;
  };
  const sizeOf = (suffix: string): number =>
    statSync(databasePath(dataDir) + suffix, { throwIfNoEntry: false })?.size ?? 0;
  return [
    { name: "disk_free_bytes", help: "Room left on the data directory's disk.", read: disk("bavail") },
    { name: "disk_size_bytes", help: "The size of that disk.", read: disk("blocks") },
    {
      name: "database_bytes",
      help: "The database with its write-ahead log.",
      read: () => sizeOf("") + sizeOf("-wal"),
    },
    { name: "build_info", help: "Always 1.", label: "version", read: () => ({ [version]: 1 }) },
  ];
}

/** Under the names that every Prometheus client gives them. */
const processGauges: Reading[] = [
  {
    name: "process_resident_memory_bytes",
    help: "The server's memory.",
    read: () => process.memoryUsage.rss(),
  },
  {
    name: "process_open_fds",
    help: "Its open files and sockets.",
    read: () => readdirSync("/proc/self/fd").length,
  },
  {
    name: "process_start_time_seconds",
    help: "When it started.",
    read: () => performance.timeOrigin / second,
  },
];
