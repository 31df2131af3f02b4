import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Link } from "./fields.ts";
import { groupings, priorities, type Status, states, statuses, viewModes } from "./values.ts";

export const taskSettings = sqliteTable("task_settings", {
  projectId: text().primaryKey(),
  /** Only ever grows, so a ref is never used twice. */
  lastNumber: integer().notNull(),
  disabledStatuses: text({ mode: "json" }).$type<Status[]>().notNull(),
});

export const taskLists = sqliteTable("task_lists", {
  id: text().primaryKey(),
  projectId: text().notNull(),
  name: text().notNull(),
  ref: text().notNull(),
  rank: integer().notNull(),
  color: text(),
  defaultViewMode: text({ enum: viewModes }),
  defaultBoardGroupBy: text({ enum: groupings }).notNull(),
  isDefault: integer({ mode: "boolean" }).notNull(),
  isSystem: integer({ mode: "boolean" }).notNull(),
  archivedAt: text(),
});

export type TaskList = typeof taskLists.$inferSelect;

export const taskLabels = sqliteTable("task_labels", {
  id: text().primaryKey(),
  projectId: text().notNull(),
  name: text().notNull(),
  color: text().notNull(),
  rank: integer().notNull(),
});

export type Label = typeof taskLabels.$inferSelect;

export const taskTypes = sqliteTable("task_types", {
  organizationId: text().notNull(),
  key: text().notNull(),
  name: text().notNull(),
  color: text().notNull(),
});

export type ExternalLink = Link & { id: string; createdAt: string; updatedAt: string };

export const tasks = sqliteTable("tasks", {
  /** The task's row in the search index. */
  seq: integer().primaryKey(),
  id: text().notNull(),
  projectId: text().notNull(),
  number: integer().notNull(),
  /** A subtask is always in its parent's list. */
  listId: text().notNull(),
  parentId: text(),
  /** Unique in the project; one order serves every list, column and parent. */
  rank: text().notNull(),
  /** Follows `deletedAt` and `archivedAt`. */
  state: text({ enum: states }).notNull(),
  status: text({ enum: statuses }).notNull(),
  priority: text({ enum: priorities }).notNull(),
  typeKey: text().notNull(),
  labelId: text(),
  assigneeId: text(),
  agentId: text(),
  dueDate: text(),
  name: text().notNull(),
  tags: text({ mode: "json" }).$type<string[]>().notNull(),
  version: integer().notNull(),
  createdBy: text().notNull(),
  createdAt: text().notNull(),
  updatedAt: text().notNull(),
  closedAt: text(),
  archivedAt: text(),
  deletedAt: text(),
  /** The task whose deletion took this one, and whose restoring brings it back: itself or an ancestor. */
  deletedWith: text(),
  /** Identifies the row of a file that the task came from, so that importing it again adds nothing. */
  importKey: text(),
  links: text({ mode: "json" }).$type<ExternalLink[]>().notNull(),
  description: text(),
  /** `Readiness` sets these two at the end of a write, so the task that a write gives back may be behind. */
  isBlocked: integer({ mode: "boolean" }).notNull(),
  hasOpenSubtasks: integer({ mode: "boolean" }).notNull(),
});

export type Task = typeof tasks.$inferSelect;

export const taskHistory = sqliteTable("task_history", {
  id: integer().primaryKey(),
  taskId: text().notNull(),
  /** The task's version after the change. */
  version: integer().notNull(),
  userId: text().notNull(),
  at: text().notNull(),
  field: text().notNull(),
  oldValue: text(),
  newValue: text(),
});

export const taskComments = sqliteTable("task_comments", {
  id: text().primaryKey(),
  taskId: text().notNull(),
  authorId: text().notNull(),
  createdAt: text().notNull(),
  editedAt: text(),
  content: text().notNull(),
});

export const taskAttachments = sqliteTable("task_attachments", {
  id: text().primaryKey(),
  taskId: text().notNull(),
  name: text().notNull(),
  hash: text().notNull(),
  size: integer().notNull(),
  createdBy: text().notNull(),
  createdAt: text().notNull(),
});
