import { and, desc, eq, gt, inArray, lt, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import { Cursors } from "#core/cursor.ts";
import { conflict, fail, invalid, notFound } from "#core/errors.ts";
import { type Page, pageOf } from "#core/page.ts";
import type { Db } from "#db/database.ts";
import type { ProjectAgents } from "#features/project-agents/project-agents.ts";
import type { Users } from "#features/users/users.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import type { TaskLabels } from "./labels.ts";
import type { TaskLists } from "./lists.ts";
import { type Task, taskHistory } from "./tables.ts";
import { refOf, type TaskAccess, type Tasks } from "./tasks.ts";

/** The columns whose changes are kept, under the names that callers see. */
const trackedFields = {
  name: "name",
  description: "description",
  status: "status",
  priority: "priority",
  typeKey: "type",
  dueDate: "dueDate",
  tags: "tags",
  labelId: "label",
  assigneeId: "assignee",
  agentId: "agent",
  listId: "list",
  parentId: "parent",
  state: "state",
} as const;

type Tracked = keyof typeof trackedFields;

export type HistoryField =
  | (typeof trackedFields)[Tracked]
  | "created"
  | "link"
  | "attachment"
  | "document"
  | "blockedBy"
  | "check"
  | "override";

export interface HistoryEntry {
  id: number;
  user: string;
  at: string;
  field: HistoryField;
  /** Values are named as they were at the time, so an entry outlives a label or a list. */
  from: string | null;
  to: string | null;
  /** Set in a list when a long value was cut. */
  truncated?: true;
}

type Censor = (actor: Actor, entry: HistoryEntry) => HistoryEntry;

interface Deps {
  db: Db;
  users: Users;
  projectAgents: ProjectAgents;
  tasks: Tasks;
  taskLists: TaskLists;
  taskLabels: TaskLabels;
}

const excerptLength = 500;

const isTracked = (field: string): field is Tracked => Object.hasOwn(trackedFields, field);

/** Who changed what in each task. */
export class TaskHistory {
  private readonly insert = once(() =>
    this.deps.db.$client.prepare(
      "INSERT INTO task_history (task_id, version, user_id, at, field, old_value, new_value) VALUES (?, ?, ?, ?, ?, ?, ?)",
    ),
  );

  private censor: Censor = (_, entry) => entry;

  constructor(private readonly deps: Deps) {}

  /** For a later feature whose entries name what some members may not see. */
  registerCensor(censor: Censor): void {
    this.censor = censor;
  }

  record({ actor, task }: TaskAccess, field: HistoryField, from: string | null, to: string | null): void {
    this.insert().run(task.id, task.version, actor.userId, now(), field, from, to);
  }

  recordChanges(before: TaskAccess, after: TaskAccess, fields: readonly string[]): void {
    for (const field of fields.filter(isTracked)) {
      this.record(after, trackedFields[field], this.show(before, field), this.show(after, field));
    }
  }

  /** Refuses to change a field that has changed since `version`. Changes to other fields are no obstacle. */
  requireUnchanged({ project, task }: TaskAccess, version: number, fields: readonly string[]): void {
    if (version > task.version) throw invalid(`baseVersion: the task is only at version ${task.version}`);
    const names = fields.map((field) => (isTracked(field) ? trackedFields[field] : field));
    const newer = this.deps.db
      .select({ userId: taskHistory.userId, field: taskHistory.field })
      .from(taskHistory)
      .where(
        and(
          eq(taskHistory.taskId, task.id),
          gt(taskHistory.version, version),
          inArray(taskHistory.field, names),
        ),
      )
      .orderBy(desc(taskHistory.id))
      .get();
    if (!newer) return;
    const what = `${this.deps.users.nameOf(newer.userId)} changed the ${newer.field} of ${refOf(project, task)}`;
    throw conflict(`${what} after version ${version}; read version ${task.version} and edit that`);
  }

  /** Newest first. */
  page({ actor, task }: TaskAccess, limit: number, cursor: string | null | undefined): Page<HistoryEntry> {
    const cursors = new Cursors("history", task.id);
    const before = Number(cursors.read(cursor) ?? Number.MAX_SAFE_INTEGER);
    const { id, userId, at, field, oldValue, newValue } = taskHistory;
    const excerpt = (column: unknown) => sql<string | null>`substr(${column}, 1, ${excerptLength})`;
    const cut = sql<number>`max(length(ifnull(${oldValue}, '')), length(ifnull(${newValue}, ''))) > ${excerptLength}`;
    const entries = this.deps.db
      .select({ id, userId, at, field, oldValue: excerpt(oldValue), newValue: excerpt(newValue), cut })
      .from(taskHistory)
      .where(and(eq(taskHistory.taskId, task.id), lt(id, before)))
      .orderBy(desc(id))
      .limit(limit + 1)
      .all()
      .map((row): HistoryEntry => ({ ...this.view(actor, row), truncated: row.cut ? true : undefined }));
    return pageOf(entries, limit, (last) => cursors.write(last.id));
  }

  entry({ actor, task }: TaskAccess, id: number): HistoryEntry {
    const own = and(eq(taskHistory.taskId, task.id), eq(taskHistory.id, id));
    const row = this.deps.db.select().from(taskHistory).where(own).get();
    return this.view(actor, row ?? fail(notFound(`the task's history has no entry ${id}`)));
  }

  private view(actor: Actor, row: Omit<typeof taskHistory.$inferSelect, "taskId" | "version">): HistoryEntry {
    const { id, at, oldValue: from, newValue: to } = row;
    return this.censor(actor, {
      id,
      user: this.deps.users.nameOf(row.userId),
      at,
      field: row.field as HistoryField,
      from,
      to,
    });
  }

  private show({ project, task }: TaskAccess, field: Tracked): string | null {
    const { users, projectAgents, tasks, taskLists, taskLabels } = this.deps;
    if (field === "tags") return task.tags.join(", ") || null;
    const value = task[field];
    if (value === null) return null;
    switch (field) {
      case "assigneeId":
        return users.nameOf(value);
      case "agentId":
        return projectAgents.byId(value)?.name ?? null;
      case "labelId":
        return taskLabels.require(project.id, value).name;
      case "listId":
        return taskLists.require(project.id, value).name;
      case "parentId":
        return refOf(project, tasks.byId(value) as Task);
      default:
        return value;
    }
  }
}
