import { z } from "zod";
import { cursorField, limitField, nameField } from "#core/fields.ts";
import { projectField } from "#features/projects/fields.ts";
import { trackerRead, trackerWrite } from "#features/projects/gates.ts";
import { type BoardPage, mostCards } from "../board.ts";
import { listField, propertyFields, tagsField, taskField } from "../fields.ts";
import type { TaskPage } from "../queries.ts";
import type { TaskSummary } from "../summaries.ts";
import { cascadeModes } from "../tree.ts";
import { priorities, statuses } from "../values.ts";
import { operation } from "./operation.ts";

const selectionFields = () => ({ projectId: projectField(), taskIds: z.array(taskField()).min(1).max(250) });

const filterField = (values: string) => z.array(nameField()).max(100).optional().describe(values);

export const boardOperations = [
  operation({
    name: "get_board",
    description:
      "A project's tasks as compact cards in board order. A page has at most `limit` and at most 500, and under filters maybe none; follow the cursor until it is null.",
    route: "GET /api/projects/:projectId/board",
    ...trackerRead,
    input: () => ({
      projectId: projectField(),
      listId: listField().optional(),
      archived: z.boolean().default(false),
      query: z.string().max(500).optional(),
      topLevel: z.boolean().default(false).describe("Leave out subtasks"),
      statuses: z.array(z.enum(statuses)).max(20).optional(),
      priorities: z.array(z.enum(priorities)).max(20).optional(),
      types: filterField("Keys"),
      labels: filterField('IDs, names or "none"'),
      assignees: filterField('IDs, names, "me" or "none"'),
      agents: filterField('IDs or "none"'),
      tags: filterField("Any of these"),
      dueBy: z.iso.date().optional(),
      readiness: z.enum(["ready", "blocked"]).optional(),
      limit: limitField(mostCards, 10_000),
      cursor: cursorField(),
    }),
    handler: ({ projectId, ...query }, { actor, tasks, taskBoard }): BoardPage =>
      taskBoard.read(tasks.access(actor, projectId, "viewer"), query),
  }),
  operation({
    name: "place_task",
    description:
      "Put a task right after one task, else right before another, else last; and set its column's field.",
    route: "POST /api/projects/:projectId/tasks/:taskId/place",
    effect: "write",
    ...trackerWrite,
    audit: ["status"],
    input: () => ({
      projectId: projectField(),
      taskId: taskField(),
      afterId: taskField().optional(),
      beforeId: taskField().optional(),
      ...propertyFields(),
    }),
    async handler(
      { projectId, taskId, ...input },
      { actor, tasks, taskHooks, taskEdits, taskSummaries },
    ): Promise<TaskSummary> {
      const access = tasks.require(actor, taskId, "member", projectId);
      await taskHooks.prepare(access, [taskId], input);
      return taskSummaries.one(access.project, taskEdits.place(tasks.current(access), input));
    },
  }),
  operation({
    name: "update_tasks",
    description:
      "Make the same change to several tasks, all or none. With listId, subtasks follow their parents.",
    route: "PATCH /api/projects/:projectId/tasks",
    effect: "write",
    ...trackerWrite,
    audit: ["taskIds", "status"],
    input: () => ({
      ...selectionFields(),
      ...propertyFields(),
      addTags: tagsField().default([]),
      removeTags: tagsField().default([]),
      listId: listField().optional(),
    }),
    async handler(
      { projectId, taskIds, ...input },
      { actor, tasks, taskHooks, taskEdits },
    ): Promise<{ taskIds: string[] }> {
      const access = tasks.access(actor, projectId, "member");
      await taskHooks.prepare(access, taskIds, input);
      return { taskIds: taskEdits.updateAll(access, taskIds, input) };
    },
  }),
  operation({
    name: "archive_tasks",
    description: "Archive tasks with their subtasks, or bring them back.",
    route: "POST /api/projects/:projectId/archive",
    effect: "write",
    ...trackerWrite,
    audit: ["taskIds", "archived"],
    input: () => ({ ...selectionFields(), archived: z.boolean().default(true) }),
    handler: ({ projectId, taskIds, archived }, { actor, tasks, taskTree }): void =>
      taskTree.setArchived(tasks.access(actor, projectId, "member"), taskIds, archived),
  }),
  operation({
    name: "delete_tasks",
    description: "Move several tasks to the trash, all or none.",
    route: "POST /api/projects/:projectId/trash",
    effect: "destructive",
    ...trackerWrite,
    audit: ["taskIds", "cascadeMode"],
    input: () => ({ ...selectionFields(), cascadeMode: z.enum(cascadeModes).default("delete_all") }),
    handler: (
      { projectId, taskIds, cascadeMode },
      { actor, tasks, taskTree },
    ): { deletedTaskIds: string[] } => ({
      deletedTaskIds: taskTree.delete(tasks.access(actor, projectId, "member"), taskIds, cascadeMode),
    }),
  }),
  operation({
    name: "list_deleted_tasks",
    description: "The tasks that were deleted in the last 30 days, latest first.",
    route: "GET /api/projects/:projectId/trash",
    ...trackerRead,
    input: () => ({ projectId: projectField(), limit: limitField(50, 100), cursor: cursorField() }),
    handler: ({ projectId, ...query }, { actor, projects, taskQueries }): TaskPage =>
      taskQueries.trash(projects.require(actor, projectId, "viewer"), query),
  }),
  operation({
    name: "restore_tasks",
    description: "Take tasks out of the trash, with the subtasks that were deleted with them.",
    route: "POST /api/projects/:projectId/trash/restore",
    effect: "write",
    ...trackerWrite,
    audit: ["taskIds"],
    input: selectionFields,
    handler: ({ projectId, taskIds }, { actor, tasks, taskTree }): void =>
      taskTree.restore(tasks.access(actor, projectId, "member"), taskIds),
  }),
] as const;
