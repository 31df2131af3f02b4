import { z } from "zod";
import { cliTypes, modes } from "#agents/types.ts";
import { cursorField, nameField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import { pageAfter } from "#core/page.ts";
import { reportingFields } from "#features/folder-settings/reporting.ts";
import type { FolderServices } from "#features/folders/index.ts";
import { projectField } from "#features/projects/fields.ts";
import { trackerRead } from "#features/projects/gates.ts";
import type { RunServices } from "#features/runs/index.ts";
import { settingField } from "#features/threads/fields.ts";
import type { WorkflowServices } from "#features/workflows/index.ts";
import { workflowField } from "#features/workflows/steps.ts";
import type { FailureReportServices } from "./index.ts";
import { workflowSubject } from "./outcomes.ts";
import type { StandbyView } from "./standbys.ts";
import type { FolderReporting, ReportView, RunReports, WorkflowReporting } from "./views.ts";

const operation = operationsOn<FolderServices & RunServices & WorkflowServices & FailureReportServices>();

export const failureReportOperations = [
  operation({
    name: "get_folder_reporting",
    description: "Where the failures of a folder's jobs go, and what stands in the way.",
    route: "GET /api/folder-reporting",
    effect: "read",
    permission: "folder/view",
    credential: "agent",
    input: () => ({ folder: nameField() }),
    handler: ({ folder }, { actor, folders, reportingViews }): FolderReporting =>
      reportingViews.ofFolder(actor, folders.place(actor, { folder }).path),
  }),
  operation({
    name: "get_workflow_reporting",
    description: "Where a workflow's failures go, and the task of the one that is going on.",
    route: "GET /api/workflows/:workflow/reporting",
    effect: "read",
    permission: "workflow/view",
    credential: "agent",
    input: () => ({ workflow: workflowField() }),
    handler: ({ workflow }, { actor, workflows, reportingViews }): WorkflowReporting =>
      reportingViews.ofWorkflow(actor, workflows.require(actor, workflow).id),
  }),
  operation({
    name: "update_workflow_reporting",
    description: "Has a workflow's failure open a bug in a project. What is left out stays, and null clears.",
    route: "PATCH /api/workflows/:workflow/reporting",
    effect: "write",
    permission: "workflow/edit",
    credential: "token",
    audit: ["reportTo", "delegateTo"],
    input: () => ({ workflow: workflowField(), ...reportingFields() }),
    handler: ({ workflow, ...changes }, { actor, reportingSettings, reportingViews }): WorkflowReporting =>
      reportingViews.ofWorkflow(actor, reportingSettings.setForWorkflow(actor, workflow, changes)),
  }),

  operation({
    name: "list_failure_reports",
    description: "The tasks of the failures that are going on among a directory's jobs, in your projects.",
    route: "GET /api/failure-reports",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    narrowable: true,
    input: () => ({ folder: nameField(), dir: nameField().optional(), cursor: cursorField() }),
    handler(
      { cursor, ...place },
      { actor, folders, reportingViews },
    ): { reports: ReportView[]; cursor: string | null } {
      const page = reportingViews.inDirectory(actor, folders.place(actor, place).path, cursor);
      return { reports: page.items, cursor: page.cursor };
    },
  }),
  operation({
    name: "get_run_reports",
    description: "The task that a run's failure or pass went to.",
    route: "GET /api/runs/:id/reports",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    narrowable: true,
    input: () => ({ id: nameField() }),
    handler({ id }, { actor, runs, outcomes, reportingViews }): RunReports {
      const run = runs.get(actor, id);
      return reportingViews.ofRun(actor, outcomes.subjectOf(run), run, run);
    },
  }),
  operation({
    name: "get_workflow_run_reports",
    description: "The task that a workflow run's failure or pass went to.",
    route: "GET /api/workflow-runs/:id/reports",
    effect: "read",
    permission: "workflow/view",
    credential: "agent",
    input: () => ({ id: nameField() }),
    handler({ id }, { actor, workflowRuns, reportingViews }): RunReports {
      const run = workflowRuns.get(actor, id);
      const { workflowId } = run;
      return reportingViews.ofRun(actor, workflowSubject(workflowId), { workflowId }, run);
    },
  }),

  operation({
    name: "list_standbys",
    description: "Whose machines take a project's failures, for which agent and folder.",
    route: "GET /api/projects/:projectId/standbys",
    ...trackerRead,
    input: () => ({ projectId: projectField(), cursor: cursorField() }),
    handler({ projectId, cursor }, { actor, standbys }): { standbys: StandbyView[]; cursor: string | null } {
      const page = pageAfter(standbys.list(actor, projectId), cursor, ({ standbyId }) => standbyId);
      return { standbys: page.items, cursor: page.cursor };
    },
  }),
  operation({
    name: "create_standby",
    description:
      "Agrees that a folder's failures start threads of a Project agent on your machine, as you and unasked.",
    route: "POST /api/machines/:profileId/standbys",
    effect: "create",
    permission: "signed-in",
    credential: "browser",
    audit: ["projectAgentId", "folder", "cliMode", "threadsPerDay"],
    input: () => ({
      profileId: nameField(),
      pathId: nameField().describe("The checkout that holds the folder's code"),
      projectAgentId: nameField().describe("ID or name"),
      folder: nameField().describe("With all below it"),
      cliType: z.enum(cliTypes),
      cliModel: settingField().optional(),
      cliEffort: settingField().optional(),
      cliMode: z.enum(modes).default("ask"),
      threadsPerDay: z.int().min(1).max(100).default(5),
    }),
    handler: (request, { actor, standbys }): StandbyView => standbys.agree(actor, request),
  }),
  operation({
    name: "delete_standby",
    description: "Takes your consent back, and with it the threads that have not begun.",
    route: "DELETE /api/standbys/:standbyId",
    effect: "destructive",
    permission: "signed-in",
    credential: "token",
    input: () => ({ standbyId: nameField() }),
    handler: ({ standbyId }, { actor, standbys }): void => standbys.withdraw(actor, standbyId),
  }),
] as const;
