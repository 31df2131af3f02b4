import { and, eq, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import { fail, invalid, notFound } from "#core/errors.ts";
import type { Call } from "#core/operation.ts";
import type { Db } from "#db/database.ts";
import { type Projects, projectPath } from "#features/projects/projects.ts";
import type { ProjectRole } from "#features/projects/roles.ts";
import type { Project } from "#features/projects/tables.ts";
import { once } from "#lib/once.ts";
import { type Task, tasks } from "./tables.ts";
import type { Status } from "./values.ts";

/** An actor whose role in a project has been checked. The services that take one check no further. */
export interface ProjectAccess {
  actor: Actor;
  project: Project;
}

export interface TaskAccess extends ProjectAccess {
  task: Task;
}

export interface TaskBrief {
  taskId: string;
  refId: string;
  name: string;
  status: Status;
}

const refPattern = /^((?:[\w-]+\/)?[a-z]{2,5})-(\d{1,15})$/i;

export function refOf(project: Project, task: Pick<Task, "number">): string {
  return `${project.key}-${task.number}`;
}

/** The page of a task, below the base link. */
export function taskPath(project: Project, task: Pick<Task, "number">): string {
  return `${projectPath(project)}?task=${refOf(project, task)}`;
}

/** Finds tasks by ID or ref, and their relatives. */
export class Tasks {
  private readonly queries = once(() => {
    const select = () => this.db.select().from(tasks);
    const [id, number] = [sql.placeholder("id"), sql.placeholder("number")];
    return {
      byId: select().where(eq(tasks.id, id)).prepare(),
      byNumber: select()
        .where(and(eq(tasks.projectId, id), eq(tasks.number, number)))
        .prepare(),
      children: select().where(eq(tasks.parentId, id)).orderBy(tasks.rank).prepare(),
    };
  });

  constructor(
    private readonly db: Db,
    private readonly projects: Projects,
  ) {}

  access(actor: Actor, project: string, role: ProjectRole): ProjectAccess {
    return { actor, project: this.projects.require(actor, project, role) };
  }

  /** `ref` is an ID, `ABC-5` or `org/ABC-5`. Given a project, the task has to be in it. */
  require(actor: Actor, ref: string, role: ProjectRole, project?: string): TaskAccess {
    if (project !== undefined) {
      const access = this.access(actor, project, role);
      return { ...access, task: this.requireIn(access.project, ref) };
    }
    const missing = `there is no task "${ref}"`;
    const key = refPattern.exec(ref)?.[1];
    const owners = key ? this.projects.matching(actor, key) : [];
    if (owners.length > 1) {
      const names = owners.map(({ organizationSlug }) => `${organizationSlug}/${ref}`);
      throw invalid(`several projects have the key ${key}; say ${names.join(" or ")}`);
    }
    return this.requireOwner(actor, owners[0] ? this.find(owners[0], ref)?.id : ref, role, missing);
  }

  /** `require` for tools without `projectId`: a ref means the connection's project if it can. */
  requireNear(
    { actor, project }: Pick<Call, "actor" | "project">,
    ref: string,
    role: ProjectRole,
  ): TaskAccess {
    const [near] = project ? this.projects.matching(actor, project) : [];
    return this.require(actor, (near && this.find(near, ref)?.id) ?? ref, role);
  }

  /** `require` for the task of some stored thing, which is `missing` to those who cannot see the task. */
  requireOwner(actor: Actor, taskId: string | undefined, role: ProjectRole, missing: string): TaskAccess {
    const task = taskId ? this.byId(taskId) : undefined;
    if (!task || task.deletedAt) throw notFound(missing);
    return { actor, task, project: this.projects.requireOwner(actor, task.projectId, role, missing) };
  }

  /** The same task as it is now, after an `await`. */
  current(access: TaskAccess): TaskAccess {
    return { ...access, task: this.requireIn(access.project, access.task.id) };
  }

  requireIn(project: Project, ref: string): Task {
    const task = this.find(project, ref);
    return task && !task.deletedAt
      ? task
      : fail(notFound(`there is no task "${ref}" in the project ${project.key}`));
  }

  /** Each task once, however often and by whichever name it is given. */
  requireAll(project: Project, refs: readonly string[]): Task[] {
    const found = refs.map((ref) => this.requireIn(project, ref));
    return [...new Map(found.map((task) => [task.id, task])).values()];
  }

  /** Deleted tasks too. */
  find(project: Project, ref: string): Task | undefined {
    const [, key, number] = refPattern.exec(ref) ?? [];
    if (!key) {
      const task = this.byId(ref);
      return task?.projectId === project.id ? task : undefined;
    }
    const names = [project.key, `${project.organizationSlug.toUpperCase()}/${project.key}`];
    if (!names.includes(key.toUpperCase())) return undefined;
    return this.queries().byNumber.get({ id: project.id, number: Number(number) });
  }

  /** With no access check; deleted tasks too. */
  byId(id: string): Task | undefined {
    return this.queries().byId.get({ id });
  }

  /** Names a task on another feature's page, with no access check. Undefined once it is deleted. */
  brief(id: string): TaskBrief | undefined {
    const task = this.byId(id);
    const project = task && !task.deletedAt ? this.projects.byId(task.projectId) : undefined;
    return (
      task && project && { taskId: id, refId: refOf(project, task), name: task.name, status: task.status }
    );
  }

  /** Deleted ones too. */
  children(task: Task): Task[] {
    return this.queries().children.all({ id: task.id });
  }

  /** The task and all below it, parents first, deleted ones too. */
  subtree(task: Task): Task[] {
    return [task, ...this.children(task).flatMap((child) => this.subtree(child))];
  }

  /** From the parent upwards. */
  ancestors(task: Task): Task[] {
    const parent = task.parentId ? this.byId(task.parentId) : undefined;
    return parent ? [parent, ...this.ancestors(parent)] : [];
  }
}
