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

/** Triggers on the runs keep it: a failure adds or renews a row, and a pass removes all of its job's. */
export const failingJobs = sqliteTable("failing_jobs", {
  /** The user's last failed run of the job. */
  runSeq: integer().primaryKey(),
  path: text().notNull(),
  job: text().notNull(),
  userId: text().notNull(),
  failures: integer().notNull(),
  isDismissed: integer({ mode: "boolean" }).notNull(),
});
