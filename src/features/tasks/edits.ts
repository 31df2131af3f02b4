import { conflict, fail, invalid, notFound } from "#core/errors.ts";
import type { ProjectAgents } from "#features/project-agents/project-agents.ts";
import type { Projects } from "#features/projects/projects.ts";
import type { Users } from "#features/users/users.ts";
import { sameName } from "#lib/same-name.ts";
import { now } from "#lib/time.ts";
import type { TaskDependencies } from "./dependencies.ts";
import type { Link, TaskInput } from "./fields.ts";
import type { TaskHistory } from "./history.ts";
import type { TaskHooks } from "./hooks.ts";
import type { TaskLabels } from "./labels.ts";
import type { TaskLists } from "./lists.ts";
import type { Ranks } from "./ranks.ts";
import type { ExternalLink, Task } from "./tables.ts";
import type { TaskTypes } from "./task-types.ts";
import { type ProjectAccess, refOf, type TaskAccess, type Tasks } from "./tasks.ts";
import type { TaskTree } from "./tree.ts";
import { limits, type Status } from "./values.ts";
import { type Changes, changedFields, type TaskWriter } from "./writer.ts";

interface BulkInput extends TaskInput {
  addTags: string[];
  removeTags: string[];
  listId?: string;
}

/** What must still hold for an update to be made. */
interface Conditions {
  baseVersion?: number;
  ifStatus?: Status;
}

interface Deps {
  users: Users;
  projects: Projects;
  projectAgents: ProjectAgents;
  tasks: Tasks;
  taskLists: TaskLists;
  taskLabels: TaskLabels;
  taskTypes: TaskTypes;
  taskDependencies: TaskDependencies;
  taskHistory: TaskHistory;
  taskHooks: TaskHooks;
  taskTree: TaskTree;
  taskWriter: TaskWriter;
  ranks: Ranks;
}

/** Creates tasks and changes their fields. */
export class TaskEdits {
  constructor(private readonly deps: Deps) {}

  create(
    access: ProjectAccess,
    input: TaskInput & { name: string; parentId?: string; listId?: string },
  ): Task {
    const { tasks, taskLists, taskTree, taskWriter } = this.deps;
    const { project } = access;
    const parent = input.parentId ? tasks.requireIn(project, input.parentId) : undefined;
    const list = taskLists.requireActive(project.id, input.listId ?? parent?.listId);
    if (parent) {
      taskTree.requireRoom(project, parent, 1);
      if (list.id !== parent.listId) {
        throw invalid(
          `a subtask is in its parent's list, and ${refOf(project, parent)} is not in ${list.name}`,
        );
      }
    }
    const blockers = this.blockers(access, input);
    const fields = {
      ...this.resolve(access, undefined, input),
      name: input.name,
      listId: list.id,
      parentId: parent?.id,
    };
    return taskWriter.write(access, (edit) =>
      this.attach({ ...access, task: edit.insert(fields, blockers) }, input, undefined),
    );
  }

  /** `access.task` has to be current: nothing may be awaited between reading it and this call. */
  update(access: TaskAccess, input: TaskInput, { baseVersion, ifStatus }: Conditions = {}): Task {
    const { taskDependencies, taskHistory } = this.deps;
    const { project, task } = access;
    if (ifStatus && task.status !== ifStatus) {
      throw conflict(
        `ifStatus: ${refOf(project, task)} is ${task.status}, not ${ifStatus}; nothing was changed`,
      );
    }
    const changes = this.resolve(access, task, input);
    const blockers = this.blockers(access, input);
    if (baseVersion) {
      const others = blockers && taskDependencies.differ(task, blockers) ? ["blockedBy"] : [];
      taskHistory.requireUnchanged(access, baseVersion, [...changedFields(task, changes), ...others]);
    }
    return this.deps.taskWriter.write(access, (edit) =>
      this.attach({ ...access, task: edit.save(task, changes, blockers) }, input, task),
    );
  }

  /** All of the tasks change, or none does. Gives their IDs. */
  updateAll(access: ProjectAccess, refs: string[], input: BulkInput): string[] {
    const { tasks, taskLists, taskTree, taskWriter } = this.deps;
    const { project } = access;
    return taskWriter.write(access, (edit) => {
      const saved = tasks.requireAll(project, refs).map((task) => {
        const kept = task.tags.filter((tag) => !input.removeTags.some((removed) => sameName(tag, removed)));
        return edit.save(task, this.resolve(access, task, { ...input, tags: [...kept, ...input.addTags] }));
      });
      if (input.listId) taskTree.carryAll(edit, saved, taskLists.requireActive(project.id, input.listId).id);
      return saved.map(({ id }) => id);
    });
  }

  /** Drops a card beside a neighbour, or last, and gives it the field of the column that it lands in. */
  place(
    access: TaskAccess,
    { afterId, beforeId, ...input }: TaskInput & { afterId?: string; beforeId?: string },
  ): Task {
    const { tasks, ranks, taskWriter } = this.deps;
    const { project, task } = access;
    let rank: string;
    if (afterId) rank = ranks.after(tasks.requireIn(project, afterId));
    else if (beforeId) rank = ranks.before(tasks.requireIn(project, beforeId));
    else rank = ranks.last(project.id);
    return taskWriter.write(access, (edit) =>
      edit.save(task, { ...this.resolve(access, task, input), rank }),
    );
  }

  /** Adds or removes one blocker, and leaves the others as they are now. */
  setBlocker(access: TaskAccess, ref: string, blocks: boolean): Task {
    const { taskDependencies, taskWriter } = this.deps;
    const { project, task } = access;
    const [blocker] = taskDependencies.require(project, [ref]) as [Task];
    const others = taskDependencies.blockersOf(task).filter(({ seq }) => seq !== blocker.seq);
    if (blocks && others.length >= limits.blockers)
      throw conflict(
        `${refOf(project, task)} already has ${limits.blockers} blockers, the most that a task can`,
      );
    return taskWriter.write(access, (edit) => edit.save(task, {}, blocks ? [...others, blocker] : others));
  }

  /** Replaces a link in its place or adds it; null removes it. */
  setLink(access: TaskAccess, id: string, link: Link | null): ExternalLink[] {
    const { task } = access;
    const old = task.links.find((other) => other.id === id);
    if (!old && !link) throw notFound(`the task has no link "${id}"`);
    if (!old && task.links.length >= limits.links)
      throw conflict(`a task holds at most ${limits.links} links`);

    const updatedAt = now();
    const stored = link ? [{ id, ...link, createdAt: old?.createdAt ?? updatedAt, updatedAt }] : [];
    const links = old
      ? task.links.flatMap((other) => (other === old ? stored : other))
      : [...task.links, ...stored];
    return this.deps.taskWriter.write(access, (edit) => {
      const saved = edit.save(task, { links });
      this.deps.taskHistory.record({ ...access, task: saved }, "link", captionOf(old), captionOf(link));
      return links;
    });
  }

  private blockers({ project }: ProjectAccess, { blockedBy }: TaskInput): Task[] | undefined {
    return blockedBy === undefined ? undefined : this.deps.taskDependencies.require(project, blockedBy ?? []);
  }

  /** Sees to the arguments that are kept outside the task's row. */
  private attach(access: TaskAccess, { checks }: TaskInput, before: Task | undefined): Task {
    if (checks) this.deps.taskHooks.checksGiven.emit(access, checks, before);
    return access.task;
  }

  /** The ID of a user who can see the project; `given` is an ID, a name or "me". */
  private owner({ actor, project }: ProjectAccess, given: string): string {
    const { users, projects } = this.deps;
    if (given.toLowerCase() === "me") return actor.userId;
    const user = users.byId(given) ?? users.byName(given);
    const other = user && users.actorFor(user.id, actor.via);
    return other && projects.roleOf(other, project.id)
      ? other.userId
      : fail(invalid(`assigneeId: "${given}" is not a member of the project ${project.key}`));
  }

  /** Turns the names in a caller's arguments into IDs. Sending back what a task already has always passes. */
  private resolve(access: ProjectAccess, task: Task | undefined, input: TaskInput): Changes {
    const { projectAgents, taskLabels, taskTypes } = this.deps;
    const { actor, project } = access;
    const { name, status, priority, dueDate, description, taskTypeKey, label, tags } = input;
    const { assigneeId: owner, delegatedToAgentId: agent } = input;

    const agentId =
      agent && agent !== task?.agentId ? projectAgents.requireActive(project.id, agent).id : agent;
    let assigneeId = owner && owner !== task?.assigneeId ? this.owner(access, owner) : owner;
    // An agent's work has a person to answer for it, unless the caller says otherwise.
    if (agentId && assigneeId === undefined && !task?.assigneeId) assigneeId = actor.userId;

    return {
      name,
      status,
      priority,
      dueDate,
      description: description === "" ? null : description,
      typeKey:
        taskTypeKey === undefined
          ? undefined
          : taskTypes.requireKey(project.organizationId, taskTypeKey ?? "task"),
      labelId: label && taskLabels.require(project.id, label).id,
      tags: tags && distinctTags(tags),
      assigneeId,
      agentId,
    };
  }
}

export function distinctTags(tags: string[]): string[] {
  const distinct = tags.filter((tag, index) => tags.findIndex((other) => sameName(tag, other)) === index);
  if (distinct.length > limits.tags) throw invalid(`a task has at most ${limits.tags} tags`);
  return distinct;
}

function captionOf(link: Link | null | undefined): string | null {
  if (!link) return null;
  return link.kind === "commit" ? link.sha : link.kind === "branch" ? link.name : link.url;
}
