import { z } from "zod";
import { fail, invalid } from "#core/errors.ts";
import { projectField } from "#features/projects/fields.ts";
import { trackerTool, trackerWrite } from "#features/projects/gates.ts";
import type { TaskAddress } from "../details.ts";
import {
  baseVersionField,
  contentFields,
  linkField,
  listField,
  oldAssignee,
  propertyFields,
  taskField,
} from "../fields.ts";
import type { TaskSummary } from "../summaries.ts";
import type { ExternalLink } from "../tables.ts";
import { cascadeModes } from "../tree.ts";
import { statuses } from "../values.ts";
import { operation } from "./operation.ts";

const refusedArguments = { ...oldAssignee, links: "links are set one at a time, with update_task_link" };

export const writeOperations = [
  operation({
    name: "create_task",
    description:
      "Create a task, or a subtask with parentId. Delegating with no owner makes you the owner, unless assigneeId is null.",
    route: "POST /api/projects/:projectId/tasks",
    effect: "create",
    ...trackerTool,
    refusedArguments,
    input: () => ({
      projectId: projectField(),
      ...contentFields(),
      parentId: taskField().optional(),
      listId: listField().optional(),
      ...propertyFields(),
    }),
    async handler(
      { projectId, ...input },
      { actor, tasks, taskHooks, taskEdits, taskDetails },
    ): Promise<TaskAddress> {
      const access = tasks.access(actor, projectId, "member");
      await taskHooks.prepare(access, [], input);
      return taskDetails.address(access.project, taskEdits.create(access, input));
    },
  }),
  operation({
    name: "update_task",
    description:
      "Change the given fields of a task; null clears one, tags replaces all. Owner and agent change independently, but delegating an ownerless task makes you the owner unless assigneeId is given.",
    route: "PATCH /api/tasks/:taskId",
    effect: "write",
    ...trackerTool,
    refusedArguments,
    audit: ["status"],
    input: () => ({
      taskId: taskField(),
      ...z.object(contentFields()).partial().shape,
      ...propertyFields(),
      baseVersion: baseVersionField(),
      ifStatus: z.enum(statuses).optional().describe("Refuse unless it has this status; use to claim a task"),
    }),
    async handler({ taskId, baseVersion, ifStatus, ...input }, context): Promise<TaskSummary> {
      const found = context.tasks.requireNear(context, taskId, "member");
      await context.taskHooks.prepare(found, [found.task.id], input);
      const access = context.tasks.current(found);
      return context.taskSummaries.one(
        access.project,
        context.taskEdits.update(access, input, { baseVersion, ifStatus }),
      );
    },
  }),
  operation({
    name: "update_task_link",
    description:
      "Upsert or delete one of a task's at most 20 external links. An upsert replaces the whole link. commit needs sha, branch name, pull_request and url an http(s) url.",
    route: "PUT /api/projects/:projectId/tasks/:taskId/links",
    effect: "write",
    ...trackerTool,
    audit: ["op", "id"],
    input: () => ({
      projectId: projectField(),
      taskId: taskField(),
      op: z.enum(["upsert", "delete"]),
      id: z
        .string()
        .regex(/^[\w.:-]{1,160}$/, "use 1 to 160 letters, digits and . _ : -")
        .describe("Yours to choose"),
      link: linkField().optional(),
    }),
    handler(
      { projectId, taskId, op, id, link },
      { actor, tasks, taskEdits },
    ): { taskId: string; externalLinks: ExternalLink[] } {
      const access = tasks.require(actor, taskId, "member", projectId);
      const given = op === "delete" ? null : (link ?? fail(invalid("link: required to upsert")));
      return { taskId: access.task.id, externalLinks: taskEdits.setLink(access, id, given) };
    },
  }),
  operation({
    name: "set_task_blocker",
    description: "Make one task block another, or with blocks false no longer. Its other blockers stay.",
    route: "PUT /api/projects/:projectId/tasks/:taskId/blockers/:blockerId",
    effect: "write",
    ...trackerWrite,
    audit: ["blocks"],
    input: () => ({
      projectId: projectField(),
      taskId: taskField(),
      blockerId: taskField(),
      blocks: z.boolean().default(true),
    }),
    handler(
      { projectId, taskId, blockerId, blocks },
      { actor, tasks, taskEdits, taskSummaries },
    ): TaskSummary {
      const access = tasks.require(actor, taskId, "member", projectId);
      return taskSummaries.one(access.project, taskEdits.setBlocker(access, blockerId, blocks));
    },
  }),
  operation({
    name: "move_task",
    description: "Move a task with its subtasks under a new parent, or to the top level with parentId null.",
    route: "POST /api/projects/:projectId/tasks/:taskId/move",
    effect: "write",
    ...trackerTool,
    audit: ["parentId"],
    input: () => ({ projectId: projectField(), taskId: taskField(), parentId: taskField().nullable() }),
    handler({ projectId, taskId, parentId }, { actor, tasks, taskTree, taskSummaries }): TaskSummary {
      const access = tasks.require(actor, taskId, "member", projectId);
      // A client that holds to the advertised type can only spell null.
      return taskSummaries.one(access.project, taskTree.move(access, parentId === "null" ? null : parentId));
    },
  }),
  operation({
    name: "move_tasks_to_list",
    description:
      "Move tasks into an active List, all or none. Subtasks follow a parent, so do not name both; one moved alone becomes top-level.",
    route: "POST /api/projects/:projectId/lists/:listId/tasks",
    effect: "write",
    ...trackerTool,
    audit: ["taskIds"],
    input: () => ({
      projectId: projectField(),
      taskIds: z.array(taskField()).min(1).max(25),
      listId: listField(),
    }),
    handler: (
      { projectId, taskIds, listId },
      { actor, tasks, taskTree },
    ): { listId: string; taskIds: string[] } =>
      taskTree.moveToList(tasks.access(actor, projectId, "member"), taskIds, listId),
  }),
  operation({
    name: "delete_task",
    description:
      "Move a task to the trash, which is emptied after 30 days. keep_children moves its subtasks up a level.",
    route: "DELETE /api/tasks/:taskId",
    effect: "destructive",
    ...trackerTool,
    audit: ["cascadeMode"],
    input: () => ({ taskId: taskField(), cascadeMode: z.enum(cascadeModes).default("delete_all") }),
    handler({ taskId, cascadeMode }, context): { deletedTaskIds: string[] } {
      const access = context.tasks.requireNear(context, taskId, "member");
      return { deletedTaskIds: context.taskTree.delete(access, [access.task.id], cascadeMode) };
    },
  }),
] as const;
