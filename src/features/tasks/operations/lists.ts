import { z } from "zod";
import type { Actor } from "#core/actor.ts";
import { Cursors } from "#core/cursor.ts";
import { cursorField, limitField } from "#core/fields.ts";
import { pageOf } from "#core/page.ts";
import { colorField, projectField, titleField } from "#features/projects/fields.ts";
import { trackerTool, trackerWrite } from "#features/projects/gates.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import type { TaskColumns } from "../columns.ts";
import { listField } from "../fields.ts";
import type { TaskServices } from "../index.ts";
import type { TaskList } from "../tables.ts";
import { groupings, viewModes } from "../values.ts";
import { operation } from "./operation.ts";

export type ListView = Omit<TaskList, "id" | "projectId"> & { listId: string; taskCount: number };

export function listView({ id: listId, projectId, ...list }: TaskList, columns: TaskColumns): ListView {
  return { listId, ...list, taskCount: columns.total(columns.select(projectId, ["active"], { listId })) };
}

const oneList = () => ({ projectId: projectField(), listId: listField() });

const settingFields = () => ({
  ref: z
    .string()
    .toUpperCase()
    .regex(/^[A-Z\d][A-Z\d_-]{0,19}$/, "use up to 20 capitals, digits, - and _")
    .optional()
    .describe("Short, in capitals"),
  color: colorField().nullish(),
  defaultViewMode: z.enum(viewModes).nullish(),
  defaultBoardGroupBy: z.enum(groupings).optional(),
});

/** Lists are managed by the project's admins. */
function managed(
  { projectId, listId }: { projectId: string; listId: string },
  { actor, projects, taskLists }: ProjectServices & TaskServices & { actor: Actor },
): TaskList {
  return taskLists.require(projects.require(actor, projectId, "admin").id, listId);
}

export const listOperations = [
  operation({
    name: "list_task_lists",
    description: "List a project's Lists in rank order; query matches names and refs.",
    route: "GET /api/projects/:projectId/lists",
    effect: "read",
    ...trackerTool,
    input: () => ({
      projectId: projectField(),
      archived: z.boolean().default(false),
      query: z.string().max(200).optional(),
      limit: limitField(20, 50),
      cursor: cursorField(),
    }),
    handler(
      { projectId, archived, query, limit, cursor },
      context,
    ): { lists: ListView[]; cursor: string | null } {
      const { id } = context.projects.require(context.actor, projectId, "viewer");
      const cursors = new Cursors("lists", id, archived, query);
      const after = Number(cursors.read(cursor) ?? -1);
      const lists = context.taskLists.matching(id, archived, query).filter(({ rank }) => rank > after);
      const page = pageOf(lists, limit, ({ rank }) => cursors.write(rank));
      return { lists: page.items.map((list) => listView(list, context.taskColumns)), cursor: page.cursor };
    },
  }),
  operation({
    name: "create_task_list",
    description: "Create a List, as a project admin. At most 20 are active.",
    route: "POST /api/projects/:projectId/lists",
    effect: "create",
    ...trackerTool,
    audit: ["name"],
    input: () => ({ projectId: projectField(), name: titleField(80), ...settingFields() }),
    handler: ({ projectId, ...fields }, { actor, projects, taskLists }): { listId: string } => ({
      listId: taskLists.create(projects.require(actor, projectId, "admin").id, fields).id,
    }),
  }),
  operation({
    name: "update_task_list",
    description:
      "Change a List's name, ref, color or default view, as a project admin. Not for BACKLOG; archiving, deleting and the default List are left to people.",
    route: "PATCH /api/projects/:projectId/lists/:listId",
    effect: "write",
    ...trackerTool,
    input: () => ({ ...oneList(), name: titleField(80).optional(), ...settingFields() }),
    handler: ({ projectId, listId, ...changes }, context): { listId: string } => ({
      listId: context.taskLists.update(managed({ projectId, listId }, context), changes).id,
    }),
  }),
  operation({
    name: "archive_task_list",
    description: "Archive a list, or bring it back. It keeps its tasks and takes no new ones.",
    route: "POST /api/projects/:projectId/lists/:listId/archive",
    effect: "write",
    ...trackerWrite,
    audit: ["archived"],
    input: () => ({ ...oneList(), archived: z.boolean().default(true) }),
    handler: (input, context): void => context.taskLists.setArchived(managed(input, context), input.archived),
  }),
  operation({
    name: "set_default_task_list",
    description: "Make a list the one that new tasks go to.",
    route: "POST /api/projects/:projectId/lists/:listId/default",
    effect: "write",
    ...trackerWrite,
    input: oneList,
    handler: (input, context): void => context.taskLists.makeDefault(managed(input, context)),
  }),
  operation({
    name: "move_task_list",
    description: "Give a list another position, counted from 0, among the active lists.",
    route: "POST /api/projects/:projectId/lists/:listId/move",
    effect: "write",
    ...trackerWrite,
    input: () => ({ ...oneList(), position: z.int().min(0) }),
    handler: (input, context): void => context.taskLists.move(managed(input, context), input.position),
  }),
  operation({
    name: "delete_task_list",
    description: "Delete a list. Its tasks go to moveTo, or to the default list.",
    route: "DELETE /api/projects/:projectId/lists/:listId",
    effect: "destructive",
    ...trackerWrite,
    audit: ["moveTo"],
    input: () => ({ ...oneList(), moveTo: listField().optional() }),
    handler: ({ projectId, listId, moveTo }, { actor, tasks, taskRemovals }): Promise<void> =>
      taskRemovals.deleteList(tasks.access(actor, projectId, "admin"), listId, moveTo),
  }),
] as const;
