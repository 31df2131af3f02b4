import { eq, getTableColumns, sql } from "drizzle-orm";
import type { Db } from "#db/database.ts";
import { placeholders } from "#db/placeholders.ts";
import { newId } from "#lib/ids.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import type { Announce } from "./announce.ts";
import type { Linked, TaskDependencies } from "./dependencies.ts";
import type { TaskHistory } from "./history.ts";
import type { TaskHooks } from "./hooks.ts";
import type { Ranks } from "./ranks.ts";
import type { Readiness } from "./readiness.ts";
import { indexedFields, type SearchIndex } from "./search-index.ts";
import type { TaskSettings } from "./settings.ts";
import { type Task, tasks } from "./tables.ts";
import type { ProjectAccess } from "./tasks.ts";
import { closedStatuses } from "./values.ts";

type Derived =
  | "seq"
  | "id"
  | "projectId"
  | "number"
  | "state"
  | "version"
  | "createdBy"
  | "updatedAt"
  | "closedAt"
  | "isBlocked"
  | "hasOpenSubtasks";

/** Undefined leaves a field as it is. */
export type Changes = Partial<Omit<Task, Derived>>;

/** The writes of one transaction in one project. `blockers` replace those that a task has. */
export interface Edit {
  insert(fields: Changes & Pick<Task, "name" | "listId">, blockers?: Linked[]): Task;
  /** Gives the task as it now is; the row passed in has to be current. */
  save(task: Task, changes: Changes, blockers?: Linked[]): Task;
}

/** A task as a transaction found it and left it. */
export interface Written {
  before: Task | undefined;
  task: Task;
  hasNewBlockers: boolean;
}

interface Deps {
  db: Db;
  announce: Announce;
  ranks: Ranks;
  searchIndex: SearchIndex;
  readiness: Readiness;
  taskDependencies: TaskDependencies;
  taskHistory: TaskHistory;
  taskHooks: TaskHooks;
  taskSettings: TaskSettings;
}

const blank = {
  ...(Object.fromEntries(
    Object.keys(getTableColumns(tasks)).map((field) => [field, null]),
  ) as unknown as Task),
  status: "To Do",
  priority: "None",
  typeKey: "task",
  tags: [],
  links: [],
  version: 1,
  isBlocked: false,
  hasOpenSubtasks: false,
} satisfies Task;

export function changedFields(task: Task, changes: Changes): Array<keyof Changes> {
  return (Object.keys(changes) as Array<keyof Changes>).filter(
    (field) => changes[field] !== undefined && !Bun.deepEquals(changes[field], task[field]),
  );
}

/** Every write of a task's row goes through here, which keeps its version, history, readiness and index true. */
export class TaskWriter {
  private readonly insertRow = once(() =>
    this.deps.db.insert(tasks).values(placeholders(tasks)).returning({ seq: tasks.seq }).prepare(),
  );

  /** One statement for each set of columns: SQLite rewrites the indexes of every column that is named. */
  private readonly updates = new Map<string, { run(values: Task): unknown }>();

  constructor(private readonly deps: Deps) {}

  write<T>(access: ProjectAccess, work: (edit: Edit) => T): T {
    const { db, searchIndex, readiness, taskDependencies, taskHistory, announce } = this.deps;
    const written = new Map<number, Written>();
    const note = (task: Task, before: Task | undefined, blockers: Linked[] | undefined): Task => {
      if (task === before) return task;
      const first = written.get(task.seq) ?? { before, hasNewBlockers: false };
      written.set(task.seq, { ...first, task, hasNewBlockers: first.hasNewBlockers || Boolean(blockers) });
      if (blockers) {
        taskHistory.record(
          { ...access, task },
          "blockedBy",
          ...taskDependencies.replace(access.project, task, blockers),
        );
      }
      return task;
    };
    const edit: Edit = {
      insert: (fields, blockers) =>
        note(this.insert(access, fields), undefined, blockers?.length ? blockers : undefined),
      save: (task, changes, blockers) => {
        const isNew = blockers !== undefined && taskDependencies.differ(task, blockers);
        return note(this.save(access, task, changes, isNew), task, isNew ? blockers : undefined);
      },
    };

    let result!: T;
    db.atomically(() => {
      result = work(edit);
      const all = [...written.values()];
      const those = (test: (one: Written) => boolean): Task[] => all.filter(test).map(({ task }) => task);
      taskDependencies.requireNoCycle(access.project, those(mayCloseCycle));
      readiness.follow(all);
      for (const one of all) this.tell(access, one);
      // The index is written last, as it would flush its buffer at every statement in between.
      searchIndex.put(those(isStale));
      announce(access.project.id);
    });
    return result;
  }

  private tell({ actor, project }: ProjectAccess, { task, before }: Written): void {
    const { taskHooks } = this.deps;
    taskHooks.saved.emit({ actor, project, task }, before);
    const [text, previous] = [task.description ?? "", before?.description ?? null];
    const isImport = !before && task.importKey;
    if (text !== (previous ?? "") && !isImport)
      taskHooks.written.emit({ actor, project, task, text, previous });
  }

  private insert(access: ProjectAccess, fields: Changes): Task {
    const { ranks, taskSettings, taskHistory } = this.deps;
    const projectId = access.project.id;
    const identity = { id: newId(), projectId, number: taskSettings.takeNumber(projectId) };
    const origin = { rank: ranks.last(projectId), createdBy: access.actor.userId, createdAt: now() };
    const task = this.derive(undefined, {
      ...blank,
      ...identity,
      ...origin,
      ...pick(fields, changedFields(blank, fields)),
    });
    task.seq = this.insertRow().get(task).seq;
    taskHistory.record({ ...access, task }, "created", null, task.name);
    return task;
  }

  private save(access: ProjectAccess, before: Task, changes: Changes, hasNewBlockers: boolean): Task {
    const given = changedFields(before, changes);
    if (given.length === 0 && !hasNewBlockers) return before;
    const changed = { ...before, ...pick(changes, given) };
    // Putting tasks in order is not an edit of any of them.
    const onlyRank = given.length === 1 && given[0] === "rank" && !hasNewBlockers;
    const task = onlyRank ? changed : this.derive(before, { ...changed, version: before.version + 1 });

    const fields = changedFields(before, task);
    this.updateOf(fields).run(task);
    this.deps.taskHistory.recordChanges({ ...access, task: before }, { ...access, task }, fields);
    return task;
  }

  /** Works out the columns that follow from others. No task enters a status without passing here. */
  private derive(before: Task | undefined, task: Task): Task {
    const updatedAt = now();
    let { closedAt } = task;
    if (task.status !== before?.status) {
      this.deps.taskSettings.requireEnabled(task.projectId, task.status);
      closedAt = closedStatuses.includes(task.status) ? updatedAt : null;
    }
    const state = task.deletedAt ? "deleted" : task.archivedAt ? "archived" : "active";
    return { ...task, state, closedAt, updatedAt };
  }

  private updateOf(fields: Array<keyof Task>): { run(values: Task): unknown } {
    const key = fields.join();
    const statement =
      this.updates.get(key) ??
      this.deps.db
        .update(tasks)
        .set(placeholders(tasks, fields))
        .where(eq(tasks.seq, sql.placeholder("seq")))
        .prepare();
    this.updates.set(key, statement);
    return statement;
  }
}

function pick(changes: Changes, fields: Array<keyof Changes>): Changes {
  return Object.fromEntries(fields.map((field) => [field, changes[field]]));
}

function mayCloseCycle({ before, task, hasNewBlockers }: Written): boolean {
  if (task.deletedAt) return false;
  // Nothing waits for a new task but its parent.
  if (!before) return hasNewBlockers && task.parentId !== null;
  if (hasNewBlockers || before.deletedAt) return true;
  return task.parentId !== null && task.parentId !== before.parentId;
}

function isStale({ before, task }: Written): boolean {
  return !before || indexedFields.some((field) => task[field] !== before[field]);
}
