import { z } from "zod";
import { cursorField, limitField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import type { WorkflowServices } from "./index.ts";
import { workflowRunOperations } from "./run-operations.ts";
import { mostSteps, stepSchema, workflowField } from "./steps.ts";
import type { WorkflowName } from "./store.ts";
import type { Outline, Workflow, WorkflowList } from "./views.ts";

const operation = operationsOn<WorkflowServices>();

function draftFields() {
  return {
    name: z
      .string()
      .trim()
      .min(1)
      .max(100)
      .regex(/^\P{Cc}*$/u, "must be one line"),
    description: z.string().max(2000),
    steps: z.array(stepSchema()).max(mostSteps),
    sidebar: z.boolean().describe("Pins it to the sidebar"),
  };
}

export const workflowOperations = [
  operation({
    name: "list_workflows",
    description:
      "The workflows with their steps and last run. Long texts are cut; get_workflow has them whole.",
    route: "GET /api/workflows",
    effect: "read",
    permission: "workflow/view",
    credential: "run",
    tool: { toolset: "jobs" },
    input: () => ({
      sidebar: z.boolean().optional().describe("Only those pinned to the sidebar"),
      limit: limitField(50, 200),
      cursor: cursorField(),
    }),
    handler: (query, { actor, workflowViews }): WorkflowList => workflowViews.list(actor, query),
  }),

  operation({
    name: "get_workflow",
    description: "A workflow's description, its steps in order and its last run.",
    route: "GET /api/workflows/:workflow",
    effect: "read",
    permission: "workflow/view",
    credential: "run",
    tool: { toolset: "jobs", maxResultSize: 500_000 },
    input: () => ({ workflow: workflowField() }),
    handler: ({ workflow }, { actor, workflows, workflowViews }): Workflow =>
      workflowViews.view(actor, workflows.require(actor, workflow)),
  }),

  operation({
    name: "create_workflow",
    description:
      "Makes a workflow that you own. Steps run in order; a failure skips the rest, except summaries. Kinds: " +
      'job {folder, job, args}, a script being job "@script" with args [command] (needs shell); workflow {workflow}; ' +
      "prompt {prompt, folder, dir} and summary {folder, dir}, which ask Claude (need prompt/edit); " +
      "thread {content, profileId, pathId, cliType, ...} as in create_thread, with {id} in a branch made unique.",
    route: "POST /api/workflows",
    effect: "create",
    permission: "workflow/edit",
    credential: "run",
    tool: { toolset: "jobs" },
    audit: ["name"],
    input() {
      const { description, sidebar, ...fields } = draftFields();
      return { ...fields, description: description.default(""), sidebar: sidebar.default(false) };
    },
    handler: (draft, { actor, workflowEditor, workflowViews }): Workflow =>
      workflowViews.view(actor, workflowEditor.create(actor, draft)),
  }),

  operation({
    name: "update_workflow",
    description:
      "Changes a workflow that you own, or any as an admin. Fields left out stay; steps, as in create_workflow, replace all.",
    route: "PATCH /api/workflows/:workflow",
    effect: "write",
    permission: "workflow/edit",
    credential: "run",
    tool: { toolset: "jobs" },
    audit: ["name"],
    input: () => ({ workflow: workflowField(), ...z.object(draftFields()).partial().shape }),
    handler: ({ workflow, ...changes }, { actor, workflowEditor, workflowViews }): Workflow =>
      workflowViews.view(actor, workflowEditor.update(actor, workflow, changes)),
  }),

  operation({
    name: "delete_workflow",
    description: "Deletes a workflow that no other workflow, schedule or live run uses. Its past runs stay.",
    route: "DELETE /api/workflows/:workflow",
    effect: "destructive",
    permission: "workflow/delete",
    credential: "token",
    input: () => ({ workflow: workflowField() }),
    handler: ({ workflow }, { actor, workflowEditor }): void => workflowEditor.remove(actor, workflow),
  }),

  operation({
    name: "outline_workflow",
    description:
      "A workflow with the order of its steps worked out, and why you cannot run it, if you cannot.",
    route: "GET /api/workflows/:workflow/outline",
    effect: "read",
    permission: "workflow/view",
    credential: "agent",
    input: () => ({ workflow: workflowField() }),
    handler: ({ workflow }, { actor, workflows, workflowViews }): Promise<Outline> =>
      workflowViews.outline(actor, workflows.require(actor, workflow)),
  }),

  operation({
    name: "list_workflow_names",
    description: "The ID and name of every workflow, in one answer, for navigation and pickers.",
    route: "GET /api/workflow-names",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    handler: (_, { actor, workflows }): { workflows: WorkflowName[] } => ({
      workflows: workflows.names(actor),
    }),
  }),

  ...workflowRunOperations,
] as const;
