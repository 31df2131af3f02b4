import { z } from "zod";
import { nameField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import type { RunServices } from "#features/runs/index.ts";
import { argsField } from "#features/runs/operations/runs.ts";
import type { Run } from "#features/runs/types.ts";
import type { ApprovalView } from "./approvals.ts";
import type { ApprovalServices } from "./index.ts";

const operation = operationsOn<RunServices & ApprovalServices>();

export const approvalOperations = [
  operation({
    name: "get_approval",
    description:
      "What an approver needs to see of a run, or who decided; null for a run that took no approval.",
    route: "GET /api/runs/:id/approval",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    narrowable: true,
    input: () => ({ id: nameField() }),
    async handler({ id }, { actor, approvals }): Promise<{ approval: ApprovalView | null }> {
      await approvals.refresh(actor, id);
      return { approval: approvals.view(actor, id) };
    },
  }),

  operation({
    name: "preview_approval",
    description: "Whether your run of a job would wait for approval. It starts nothing.",
    route: "POST /api/approvals/preview",
    effect: "read",
    permission: "run",
    credential: "agent",
    narrowable: true,
    input: () => ({
      folder: nameField(),
      dir: z.string().max(1000).optional(),
      job: nameField(),
      args: argsField().optional(),
    }),
    handler: (request, { actor, approvals }): { takesApproval: boolean } => ({
      takesApproval: approvals.wouldHold(actor, request),
    }),
  }),

  operation({
    name: "approve_run",
    description:
      "Lets a run that someone else asked for go, unless its commit or its job's file has changed since.",
    route: "POST /api/runs/:id/approve",
    effect: "write",
    permission: "run",
    credential: "browser",
    input: () => ({ id: nameField() }),
    async handler({ id }, { actor, approvals, runs }): Promise<Run> {
      await approvals.refresh(actor, id);
      return runs.view(approvals.decide(actor, id, true));
    },
  }),

  operation({
    name: "refuse_run",
    description: "Ends a run that awaits approval, with a reason for the asker.",
    route: "POST /api/runs/:id/refuse",
    effect: "write",
    permission: "run",
    credential: "browser",
    audit: ["reason"],
    input: () => ({ id: nameField(), reason: z.string().trim().max(1000).optional() }),
    handler: ({ id, reason }, { actor, approvals, runs }): Run =>
      runs.view(approvals.decide(actor, id, false, reason)),
  }),
] as const;
