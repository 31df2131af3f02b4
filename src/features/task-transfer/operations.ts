import { z } from "zod";
import { operationsOn } from "#core/operation.ts";
import { projectField } from "#features/projects/fields.ts";
import { trackerRead, trackerWrite } from "#features/projects/gates.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import { listField } from "#features/tasks/fields.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import { statuses } from "#features/tasks/values.ts";
import { dateOrders } from "./dates.ts";
import { exportFormats } from "./exporter.ts";
import type { TaskTransferServices } from "./index.ts";
import type { ImportPreview } from "./preview.ts";
import { fields } from "./vocabulary.ts";

const operation = operationsOn<ProjectServices & TaskServices & TaskTransferServices>();

const importFields = () => ({
  projectId: projectField(),
  listId: listField().optional().describe("One list for all the tasks"),
  encoding: z.enum(["utf-8", "utf-16le", "utf-16be", "windows-1252", "shift_jis", "gbk"]).default("utf-8"),
  dateOrder: z.enum(dateOrders).optional().describe("For dates such as 01/02/2027"),
  columns: z
    .record(z.string().max(200), z.enum([...fields, "ignore"]))
    .default({})
    .describe("The field of a heading"),
  statuses: z.record(z.string().max(200), z.enum(statuses)).default({}).describe("The status of a value"),
});

export const taskTransferOperations = [
  operation({
    name: "preview_task_import",
    description: "Say what importing the CSV in the request's body would do. Changes nothing.",
    route: "POST /api/projects/:projectId/import/preview",
    effect: "read",
    ...trackerWrite,
    upload: true,
    input: importFields,
    handler: ({ projectId, ...options }, { actor, request, tasks, taskImporter }): Promise<ImportPreview> =>
      taskImporter.preview(tasks.access(actor, projectId, "member"), request, options),
  }),
  operation({
    name: "import_tasks",
    description:
      "Make tasks from the CSV in the request's body, as Linear, Jira or a spreadsheet exports it.",
    route: "POST /api/projects/:projectId/import",
    effect: "create",
    ...trackerWrite,
    upload: true,
    input: importFields,
    handler: ({ projectId, ...options }, { actor, request, tasks, taskImporter }): Promise<ImportPreview> =>
      taskImporter.run(tasks.access(actor, projectId, "member"), request, options),
  }),
  operation({
    name: "export_tasks",
    description: "A project's tasks as a file. JSON adds links, checks, comments and documents.",
    route: "GET /api/projects/:projectId/export",
    ...trackerRead,
    input: () => ({
      projectId: projectField(),
      format: z.enum(exportFormats).default("csv"),
      listId: listField().optional(),
    }),
    handler: ({ projectId, format, listId }, { actor, tasks, taskExporter }): Response =>
      taskExporter.export(tasks.access(actor, projectId, "viewer"), format, listId),
  }),
] as const;
