import type { CheckServices } from "#features/checks/index.ts";
import type { DocumentServices } from "#features/documents/index.ts";
import type { TaskDeps, TaskServices } from "#features/tasks/index.ts";
import { TaskExporter } from "./exporter.ts";
import { TaskImporter } from "./importer.ts";

export interface TaskTransferServices {
  taskImporter: TaskImporter;
  taskExporter: TaskExporter;
}

export function createTaskTransfer(
  deps: TaskDeps & TaskServices & CheckServices & DocumentServices,
): TaskTransferServices {
  return { taskImporter: new TaskImporter(deps), taskExporter: new TaskExporter(deps) };
}
