import { z } from "zod";
import { cursorField, limitField, nameField, waitField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { WorkflowServices } from "./index.ts";
import type { RunDetails, WorkflowRun, WorkflowRunList } from "./run-views.ts";
import { longestText, workflowField } from "./steps.ts";
import type { Summary } from "./summaries.ts";

const operation = operationsOn<RunServices & WorkflowServices>();

export const workflowRunOperations = [
  operation({
    name: "run_workflow",
    description:
      "Starts a workflow. With wait, returns how each step went and the answer: Claude's reply to the last " +
      "prompt or summary. get_run has the output of a job step's runId.",
    route: "POST /api/workflows/:workflow/runs",
    effect: "create",
    permission: "run",
    credential: "run",
    tool: { toolset: "jobs" },
    input: () => ({
      workflow: workflowField(),
      input: z.string().max(longestText).optional().describe("Text for its prompt and summary steps"),
      wait: waitField(),
    }),
    async handler({ workflow, input, wait: seconds }, context): Promise<WorkflowRun> {
      const { actor, wait, workflowRuns, workflowRunViews } = context;
      const id = await workflowRuns.startInTurns(actor, workflow, input);
      await wait(seconds, (signal) => workflowRuns.untilEnded(id, signal));
      return workflowRunViews.view(workflowRuns.get(actor, id));
    },
  }),

  operation({
    name: "list_workflow_runs",
    description: "The latest runs of a workflow, or of all, with their steps, input and answer.",
    route: "GET /api/workflow-runs",
    effect: "read",
    permission: "workflow/view",
    credential: "run",
    tool: { toolset: "jobs" },
    input: () => ({
      workflow: workflowField().optional(),
      limit: limitField(10, 100),
      cursor: cursorField(),
    }),
    handler: ({ workflow, ...page }, { actor, workflows, workflowRunViews }): WorkflowRunList =>
      workflowRunViews.list(actor, {
        ...page,
        workflowId: workflow && workflows.require(actor, workflow).id,
      }),
  }),

  operation({
    name: "get_workflow_run",
    description: "A workflow run with the order, times, attempts and answer of each step.",
    route: "GET /api/workflow-runs/:id",
    effect: "read",
    permission: "workflow/view",
    credential: "agent",
    input: () => ({ id: nameField(), wait: waitField() }),
    async handler({ id, wait: seconds }, context): Promise<RunDetails> {
      const { actor, wait, workflowRuns, workflowRunViews } = context;
      workflowRuns.get(actor, id);
      await wait(seconds, (signal) => workflowRuns.untilEnded(id, signal));
      return workflowRunViews.details(actor, workflowRuns.get(actor, id));
    },
  }),

  operation({
    name: "stop_workflow_run",
    description: "Stops the live steps of a workflow run and skips the rest.",
    route: "POST /api/workflow-runs/:id/stop",
    effect: "write",
    permission: "run",
    credential: "token",
    input: () => ({ id: nameField() }),
    async handler({ id }, { actor, workflowRuns, workflowRunViews }): Promise<WorkflowRun> {
      await workflowRuns.stop(actor, id);
      return workflowRunViews.view(workflowRuns.get(actor, id));
    },
  }),

  operation({
    name: "retry_workflow_run",
    description:
      "Starts a new run with the same steps and input, in which the steps that ended ok are not run again.",
    route: "POST /api/workflow-runs/:id/retry",
    effect: "create",
    permission: "run",
    credential: "token",
    input: () => ({ id: nameField() }),
    handler: async ({ id }, { actor, workflowRuns, workflowRunViews }): Promise<WorkflowRun> =>
      workflowRunViews.view(workflowRuns.get(actor, await workflowRuns.retry(actor, id))),
  }),

  operation({
    name: "summarize_workflow_run",
    description:
      "Asks Claude what a workflow run did and how it ended. It gets no tool that changes anything.",
    route: "POST /api/workflow-runs/:id/summary",
    effect: "create",
    permission: "prompt/edit",
    credential: "token",
    input: () => ({ id: nameField(), wait: waitField() }),
    async handler({ id, wait: seconds }, context): Promise<Summary | null> {
      const { actor, wait, runs, workflowRuns, workflowSummaries } = context;
      const runId = await workflowSummaries.ask(actor, workflowRuns.get(actor, id));
      await wait(seconds, (signal) => runs.untilEnded(runId, signal));
      return workflowSummaries.read(actor, runId);
    },
  }),
] as const;
