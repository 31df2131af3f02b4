import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Delegation } from "#features/auth/authenticator.ts";
import type { Reporting } from "#features/folder-settings/reporting.ts";
import type { NewThread } from "#features/threads/fields.ts";
import type { News } from "./news.ts";

export const failing = sqliteTable("failing", {
  subject: text().primaryKey(),
  /** In a row. */
  failures: integer().notNull(),
  since: text().notNull(),
});

export const workflowReporting = sqliteTable("workflow_reporting", {
  workflowId: text().primaryKey(),
  reporting: text({ mode: "json" }).$type<Reporting>().notNull(),
});

/** For each directory that a reporting job or workflow runs in. */
export const reportCommits = sqliteTable("report_commits", {
  subject: text().notNull(),
  path: text().notNull(),
  /** The commit at which its latest run started, until that has passed. */
  latest: text(),
  passed: text(),
});

/** Outcomes that have yet to reach the tracker, in order. */
export const reportQueue = sqliteTable("report_queue", {
  seq: integer().primaryKey(),
  news: text({ mode: "json" }).$type<News>().notNull(),
});

export type StandbyTarget = Required<Pick<NewThread, "pathId" | "cliType" | "cliMode">> &
  Pick<NewThread, "cliModel" | "cliEffort">;

/** A machine's owner agrees that an agent works there, unasked, on the failures of a folder. */
export const standbys = sqliteTable("standbys", {
  id: text().primaryKey(),
  projectId: text().notNull(),
  agentId: text().notNull(),
  folder: text().notNull(),
  machineId: text().notNull(),
  target: text({ mode: "json" }).$type<StandbyTarget>().notNull(),
  /** Any member can change the agent's prompt, and the owner agreed to this one. */
  agentPrompt: text(),
  threadsPerDay: integer().notNull(),
  agreedAt: text().notNull(),
});

export type Standby = typeof standbys.$inferSelect;

/** A streak of failures, and the task that tells a project of it. */
export const failureReports = sqliteTable("failure_reports", {
  id: text().primaryKey(),
  subject: text().notNull(),
  /** The job's directory; null for a workflow. */
  path: text(),
  projectId: text().notNull(),
  taskId: text().notNull(),
  reporter: text({ mode: "json" }).$type<Delegation>().notNull(),
  /** `held`: a pass has come, and something keeps the task open. */
  state: text().$type<"failing" | "held" | "over">().notNull(),
  failures: integer().notNull(),
  /** The comment that tells the latest. */
  commentId: text(),
  /** Those at which it last failed, as one string to compare. */
  commits: text().notNull(),
  isFlaky: integer({ mode: "boolean" }).notNull(),
  standbyId: text(),
  /** Until its first turn has ended. */
  threadId: text(),
  openedAt: text().notNull(),
  failedAt: text().notNull(),
  /** The latest pass that the task has heard of. */
  passedAt: text(),
});

export type Report = typeof failureReports.$inferSelect;
