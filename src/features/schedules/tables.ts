import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { targetColumns } from "./targets.ts";

export const schedules = sqliteTable("schedules", {
  id: text().primaryKey(),
  ...targetColumns(),
  cron: text().notNull(),
  timezone: text().notNull(),
  /** The cron line in plain words. */
  reading: text().notNull(),
  catchUp: integer({ mode: "boolean" }).notNull(),
  /** The earliest firing that is not in the history yet; null while paused. */
  nextAt: text(),
  createdAt: text().notNull(),
  updatedAt: text().notNull(),
});

export type ScheduleRow = typeof schedules.$inferSelect;

export const outcomes = ["fired", "skipped", "missed"] as const;

export const scheduleFirings = sqliteTable("schedule_firings", {
  scheduleId: text().notNull(),
  id: text().notNull(),
  outcome: text({ enum: outcomes }).notNull(),
  dueAt: text().notNull(),
  /** Firings missed in a row are one entry, from `dueAt` through this time. */
  through: text(),
  /** How many firings the entry stands for; null when they were too many to count. */
  count: integer(),
  reason: text(),
  runId: text(),
  runKind: text({ enum: ["job", "workflow"] }),
});

export type FiringRow = typeof scheduleFirings.$inferSelect;
