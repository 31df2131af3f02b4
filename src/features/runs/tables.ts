import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Delegation } from "#features/auth/authenticator.ts";
import type { Ending, TerminalSize } from "#supervisor/protocol.ts";
import type { Origin, RunState } from "./types.ts";

export const runs = sqliteTable("runs", {
  seq: integer().primaryKey(),
  id: text().notNull(),
  /** The place as it was asked for. */
  folder: text().notNull(),
  dir: text(),
  /** The real directory, which access goes by. */
  path: text().notNull(),
  job: text().notNull(),
  args: text({ mode: "json" }).$type<readonly string[]>().notNull(),
  declared: integer({ mode: "boolean" }).notNull(),
  state: text().$type<RunState>().notNull(),
  exitCode: integer(),
  error: text(),
  notices: text({ mode: "json" }).$type<string[]>(),
  userId: text().notNull(),
  via: text().notNull(),
  forced: integer({ mode: "boolean" }).notNull(),
  reason: text(),
  origin: text({ mode: "json" }).$type<Origin>(),
  /** Whatever a built-in job was given to work on. Never shown. */
  data: text({ mode: "json" }),
  createdAt: text().notNull(),
  startedAt: text(),
  endedAt: text(),
  /** What the recording takes on disk; null while the run is live, and once retention has removed it. */
  recordingBytes: integer(),
});

export type RunRow = typeof runs.$inferSelect;

/** Every directory that has had a run. It turns "this folder and all below" into a list to look up. */
export const runPaths = sqliteTable("run_paths", { path: text().primaryKey() });

/** What a run needs only until it ends: the queue, and how to reach its supervisor. */
export const liveRuns = sqliteTable("live_runs", {
  id: text().primaryKey(),
  /** Runs in one lane take turns; null runs beside anything. */
  lane: text(),
  takesSlot: integer({ mode: "boolean" }).notNull(),
  /** Goes to the `RunSite`. */
  elsewhere: integer({ mode: "boolean" }).notNull(),
  /** Awaits approval, and so has no place in the queue yet. */
  held: integer({ mode: "boolean" }).notNull(),
  delegation: text({ mode: "json" }).$type<Delegation>().notNull(),
  timeout: integer(),
  size: text({ mode: "json" }).$type<TerminalSize>(),
  key: text().notNull(),
  /** The machine's boot in which the run left the queue; null until then. */
  bootId: text(),
  /** Kept so that a Stop outlives a server that dies before passing it on. */
  ending: text().$type<Ending>(),
});

export type LiveRow = typeof liveRuns.$inferSelect;

/** The `bootId` of what was live when a backup was made. */
export const restoredBoot = "restored";
