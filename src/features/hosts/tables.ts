import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { HostFacts } from "./facts.ts";

export const sshJob = "@ssh";

/** The host key that an admin confirmed. */
export interface Pin {
  /** Its type and base64. */
  key: string;
  userId: string;
  at: string;
}

export const hosts = sqliteTable("hosts", {
  id: text().primaryKey(),
  name: text().notNull(),
  address: text().notNull(),
  port: integer().notNull(),
  user: text().notNull(),
  keyId: text(),
  tags: text({ mode: "json" }).$type<string[]>().notNull(),
  /** The names of the secrets and variables that its runs get. */
  secrets: text({ mode: "json" }).$type<string[]>().notNull(),
  pin: text({ mode: "json" }).$type<Pin>(),
  /** When the way to reach it last changed. What was found out by an earlier connection does not count. */
  changedAt: text().notNull(),
  /** The latest connection, by a check or a run, and what went wrong with it. */
  checkedAt: text(),
  problem: text(),
  facts: text({ mode: "json" }).$type<HostFacts>(),
});

export type HostRow = typeof hosts.$inferSelect;

export const hostRuns = sqliteTable("host_runs", {
  runId: text().primaryKey(),
  /** Null once the host has been deleted. */
  hostId: text(),
  /** The run on a tag that this one is a part of. */
  parentId: text(),
});

/** The latest summary that each user asked Claude for. */
export const hostSummaries = sqliteTable("host_summaries", {
  userId: text().primaryKey(),
  runId: text().notNull(),
});
