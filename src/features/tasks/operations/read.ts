import { z } from "zod";
import { cursorField, limitField, nameField } from "#core/fields.ts";
import { projectField } from "#features/projects/fields.ts";
import { trackerRead, trackerTool, wholeContentTool } from "#features/projects/gates.ts";
import type { TaskDetail } from "../details.ts";
import { listField, oldAssignee, taskField } from "../fields.ts";
import type { Graph } from "../graph.ts";
import type { TaskPage } from "../queries.ts";
import { statuses } from "../values.ts";
import { operation } from "./operation.ts";

export const readOperations = [
  operation({
    name: "list_tasks",
    description:
      "List a project's tasks and subtasks in board order, without descriptions. Pass cursor back for more.",
    route: "GET /api/projects/:projectId/tasks",
    effect: "read",
    ...trackerTool,
    input: () => ({
      projectId: projectField(),
      includeArchived: z.boolean().default(false),
      statuses: z.array(z.enum(statuses)).max(20).optional().describe("Empty matches nothing"),
      listId: listField().optional(),
      ready: z
        .boolean()
        .default(false)
        .describe("Only tasks with no open blocker or subtask; in To Do unless statuses is given"),
      includeLinks: z.boolean().default(false),
      limit: limitField(50, 1000),
      cursor: cursorField(),
    }),
    handler: ({ projectId, ...query }, { actor, projects, taskQueries }): TaskPage & { total: number } =>
      taskQueries.list(projects.require(actor, projectId, "viewer"), query),
  }),
  operation({
    name: "search_tasks",
    description:
      "Search tasks by ref, name, description and tags; matches in the name come first. Pass cursor back for more.",
    route: "GET /api/projects/:projectId/task-search",
    effect: "read",
    ...trackerTool,
    refusedArguments: oldAssignee,
    input: () => ({
      projectId: projectField(),
      query: z.string().max(500).regex(/\S/, "must not be blank"),
      archiveMode: z.enum(["active", "archived"]).default("active"),
      filters: z
        .object({
          status: z.enum(statuses).optional(),
          assigneeId: nameField().nullish().describe('ID, name or "me"; null for none'),
          delegatedToAgentId: nameField().nullish().describe("null for none"),
        })
        .optional(),
      listId: listField().optional(),
      limit: limitField(20, 50),
      cursor: cursorField(),
    }),
    handler: ({ projectId, ...query }, { actor, tasks, taskQueries }): TaskPage =>
      taskQueries.search(tasks.access(actor, projectId, "viewer"), query),
  }),
  operation({
    name: "get_task",
    description:
      "Get a task with its blockers, links, artifact summaries, attachments, latest 50 comments and direct subtasks. assignee is the human owner, delegatedToAgent the executing agent.",
    route: "GET /api/projects/:projectId/tasks/:taskId",
    effect: "read",
    ...wholeContentTool,
    input: () => ({ projectId: projectField(), taskId: taskField() }),
    handler: ({ projectId, taskId }, { actor, tasks, taskDetails }): Promise<TaskDetail> =>
      taskDetails.of(tasks.require(actor, taskId, "viewer", projectId)),
  }),
  operation({
    name: "get_tasks",
    description:
      "Get several tasks, active or archived, as get_task does and in the order asked; null where there is none.",
    route: "GET /api/projects/:projectId/task-lookup",
    effect: "read",
    ...wholeContentTool,
    input: () => ({ projectId: projectField(), identifiers: z.array(taskField()).min(1).max(25) }),
    async handler(
      { projectId, identifiers },
      { actor, projects, tasks, taskDetails },
    ): Promise<{ tasks: Array<TaskDetail | null> }> {
      const project = projects.require(actor, projectId, "viewer");
      const found = identifiers.map((ref) => tasks.find(project, ref));
      const details = found.map((task) =>
        task && !task.deletedAt ? taskDetails.of({ actor, project, task }) : null,
      );
      return { tasks: await Promise.all(details) };
    },
  }),
  operation({
    name: "get_task_graph",
    description: "The dependencies of a task and of all below it, with the tasks at their other ends.",
    route: "GET /api/projects/:projectId/tasks/:taskId/graph",
    ...trackerRead,
    input: () => ({ projectId: projectField(), taskId: taskField() }),
    handler: ({ projectId, taskId }, { actor, tasks, taskGraphs }): Graph =>
      taskGraphs.of(tasks.require(actor, taskId, "viewer", projectId)),
  }),
] as const;
