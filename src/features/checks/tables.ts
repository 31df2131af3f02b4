import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Change } from "#features/approvals/subject.ts";

/** What let a check's task go to Done. It outlives the run, which retention may remove. */
export type Proof = { runId: string; commit: string; branch: string | null } | { overridden: true };

export const taskChecks = sqliteTable("task_checks", {
  seq: integer().primaryKey(),
  taskId: text().notNull(),
  /** The real directory, and the job's own ID. */
  folder: text().notNull(),
  job: text().notNull(),
  /** Set for as long as the task is Done. */
  proof: text({ mode: "json" }).$type<Proof>(),
});

export type TaskCheck = typeof taskChecks.$inferSelect;

export const defaultChecks = sqliteTable("default_checks", {
  seq: integer().primaryKey(),
  projectId: text().notNull(),
  folder: text().notNull(),
  job: text().notNull(),
});

export interface ChangedFile {
  /** The directory, relative to the workspace, that it takes to see it. */
  path: string;
  change: Change;
}

/** What a run on a branch starts, in the worktree that was made for it. */
export interface BranchPlan {
  command: string[];
  cwd: string;
  /** The job's files that are not as in the folder's commit. */
  changed: ChangedFile[];
}

/** The runs that may prove something, and the commit that each ran on. */
export const checkRuns = sqliteTable("check_runs", {
  seq: integer().primaryKey(),
  runId: text().notNull(),
  /** The task that it was started for. It serves every task with the same check. */
  taskId: text(),
  folder: text().notNull(),
  job: text().notNull(),
  /** Empty for a run in the folder itself. */
  branch: text().notNull(),
  commitId: text(),
  /** Why it proves nothing, however it ends. */
  flaw: text(),
  /** Of the files that must stay as they are while a run in the folder lasts. */
  stamp: text(),
  /** Kept until the run ends. */
  plan: text({ mode: "json" }).$type<BranchPlan>(),
});

export type CheckRun = typeof checkRuns.$inferSelect;
