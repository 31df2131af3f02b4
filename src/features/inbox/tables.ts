import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

/** A user named in a text. The text is in exactly one of four tables, and takes the row along when it goes. */
export const mentions = sqliteTable("mentions", {
  seq: integer().primaryKey(),
  userId: text().notNull(),
  authorId: text().notNull(),
  createdAt: text().notNull(),
  /** A project's ID or a kind of note thread, so that a list can skip all of one that is now hidden. */
  area: text().notNull(),
  /** The ID of what an answer goes to: a note, a task, or the first comment of a document's thread. */
  placeId: text().notNull(),
  noteId: text(),
  taskId: text(),
  taskCommentId: text(),
  documentCommentId: text(),
  isDismissed: integer({ mode: "boolean" }).notNull().default(false),
});

/** A user's last failed run of a job or of a workflow, until that passes again. */
export const failedRuns = sqliteTable("failed_runs", {
  seq: integer().primaryKey(),
  /** As in an `Outcome`. */
  subject: text().notNull(),
  userId: text().notNull(),
  runSeq: integer(),
  /** Copied from the run, so that a list skips those of hidden folders in its index. */
  path: text(),
  job: text(),
  workflowRunId: text(),
  failures: integer().notNull(),
  isDismissed: integer({ mode: "boolean" }).notNull().default(false),
});
