import { z } from "zod";
import { nameField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import { projectField } from "#features/projects/fields.ts";
import { trackerRead, trackerWrite } from "#features/projects/gates.ts";
import { checksField, taskField } from "#features/tasks/fields.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import type { TaskSummary } from "#features/tasks/summaries.ts";
import type { SeenChecks } from "./check-lists.ts";
import type { CheckServices } from "./index.ts";
import type { RunAsCheck } from "./task-runs.ts";

const operation = operationsOn<TaskServices & CheckServices>();

export const checkOperations = [
  operation({
    name: "get_default_checks",
    description: "The checks that each new task of a project gets.",
    route: "GET /api/projects/:projectId/checks",
    ...trackerRead,
    input: () => ({ projectId: projectField() }),
    handler: ({ projectId }, { actor, tasks, checkLists }): SeenChecks =>
      checkLists.defaults(tasks.access(actor, projectId, "viewer")),
  }),

  operation({
    name: "set_default_checks",
    description:
      "Replaces the checks that each new task of a project gets. Removing one takes a browser sign-in.",
    route: "PUT /api/projects/:projectId/checks",
    effect: "write",
    ...trackerWrite,
    audit: ["checks"],
    input: () => ({ projectId: projectField(), checks: checksField() }),
    handler({ projectId, checks }, { actor, tasks, checkLists }): SeenChecks {
      const access = tasks.access(actor, projectId, "admin");
      checkLists.setDefaults(access, checks);
      return checkLists.defaults(access);
    },
  }),

  operation({
    name: "override_checks",
    description: "Moves a task to Done although its checks have not passed. Its history keeps the reason.",
    route: "POST /api/tasks/:taskId/override",
    effect: "write",
    permission: "signed-in",
    credential: "browser",
    audit: ["reason"],
    input: () => ({ taskId: taskField(), reason: z.string().trim().min(1).max(1000) }),
    async handler({ taskId, reason }, { actor, tasks, checkGate, taskSummaries }): Promise<TaskSummary> {
      const access = tasks.require(actor, taskId, "member");
      return taskSummaries.one(access.project, await checkGate.override(access, reason));
    },
  }),

  operation({
    name: "get_run_check",
    description: "The branch, commit and task of a run that bears on a check; null for any other.",
    route: "GET /api/runs/:id/check",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    narrowable: true,
    input: () => ({ id: nameField() }),
    handler: ({ id }, { actor, taskRuns }): { check: RunAsCheck | null } => ({
      check: taskRuns.view(actor, id),
    }),
  }),
] as const;
