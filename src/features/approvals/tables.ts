import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const approvalRequests = sqliteTable("approval_requests", {
  runId: text().primaryKey(),
  /** The note's author, for a run that the Notes agent asked for; or the editor of a scheduled workflow. */
  secondAskerId: text(),
  /** What the run would have executed when it was asked for; any change voids the request. */
  commitId: text(),
  stamp: text().notNull(),
  deciderId: text(),
  decidedAt: text(),
  approved: integer({ mode: "boolean" }),
});

export type ApprovalRequest = typeof approvalRequests.$inferSelect;

/** The file of each job, as it was when the job last ran. */
export const lastRunSources = sqliteTable("last_run_sources", {
  path: text().notNull(),
  job: text().notNull(),
  text: text().notNull(),
  /** Of all the job's files, by their paths from its folder. */
  digests: text({ mode: "json" }).$type<Record<string, string>>(),
});
