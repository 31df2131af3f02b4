import { z } from "zod";
import { cursorField, limitField, nameField, webhookSecretField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import { targetFields, targetFilterFields } from "#features/schedules/targets.ts";
import { newWebhookSecret } from "#lib/standard-webhooks.ts";
import type { TriggerServices } from "./index.ts";
import { deliveryStates, senders } from "./tables.ts";
import type { Delivery, DeliveryList, Trigger, TriggerList } from "./views.ts";

const operation = operationsOn<TriggerServices>();

/** The only answers that hold a trigger's secret are those of the calls that set it. */
export type TriggerWithSecret = Trigger & { secret: string };

function patternsField() {
  const pattern = z.string().trim().min(1).max(255);
  return z.array(pattern.refine((text) => !text.includes(","), "give each as an entry of its own")).max(50);
}

const secretField = () => webhookSecretField().describe("One that the sender made; by default a new one");

function triggerFields() {
  return {
    ...targetFields(),
    events: patternsField()
      .min(1)
      .optional()
      .describe("Such as push, tag or release.published; by default push"),
    branches: patternsField()
      .optional()
      .describe("* is any text; by default the repository's default branch"),
    tags: patternsField().optional().describe("By default every tag"),
    forks: z.boolean().optional().describe("Also takes pull requests from forks"),
    pull: nameField().nullish().describe("The folder whose checkout is fast-forwarded first"),
    paused: z.boolean().optional(),
  };
}

const audit = [
  ...(["folder", "dir", "job", "workflow", "sender"] as const),
  ...(["events", "branches", "tags", "forks", "pull", "paused"] as const),
];

export const triggerOperations = [
  operation({
    name: "list_triggers",
    description: "The triggers, oldest first, each with its last delivery.",
    route: "GET /api/triggers",
    effect: "read",
    permission: "schedule/view",
    credential: "agent",
    input: () => ({ ...targetFilterFields(), limit: limitField(50, 200), cursor: cursorField() }),
    handler: (filter, { actor, triggerViews }): TriggerList => triggerViews.list(actor, filter),
  }),

  operation({
    name: "get_trigger",
    description: "One trigger, with the link that its sender posts to.",
    route: "GET /api/triggers/:id",
    effect: "read",
    permission: "schedule/view",
    credential: "agent",
    input: () => ({ id: nameField() }),
    handler: ({ id }, { actor, triggerViews }): Trigger => triggerViews.get(actor, id),
  }),

  operation({
    name: "list_trigger_deliveries",
    description: "What a trigger was sent and what came of it, newest first.",
    route: "GET /api/triggers/:id/deliveries",
    effect: "read",
    permission: "schedule/view",
    credential: "agent",
    input: () => ({
      id: nameField(),
      state: z.enum(deliveryStates).optional(),
      limit: limitField(50, 200),
      cursor: cursorField(),
    }),
    handler: ({ id, ...filter }, { actor, triggerViews }): DeliveryList =>
      triggerViews.log(actor, id, filter),
  }),

  operation({
    name: "create_trigger",
    description:
      "Lets a signed webhook start a job or a workflow that you may run. It runs as whoever last edited the trigger.",
    route: "POST /api/triggers",
    effect: "create",
    permission: "schedule/edit",
    credential: "token",
    audit,
    input: () => ({ sender: z.enum(senders), secret: secretField(), ...triggerFields() }),
    handler: (
      { secret = newWebhookSecret(), ...fields },
      { actor, triggerEditor, triggerViews },
    ): TriggerWithSecret => ({
      ...triggerViews.view(triggerEditor.create(actor, { ...fields, secret })),
      secret,
    }),
  }),

  operation({
    name: "update_trigger",
    description: "Changes, pauses or resumes a trigger. After any change but a pause it runs as you.",
    route: "PATCH /api/triggers/:id",
    effect: "write",
    permission: "schedule/edit",
    credential: "token",
    audit,
    input: () => ({ id: nameField(), sender: z.enum(senders).optional(), ...triggerFields() }),
    handler: ({ id, ...changes }, { actor, triggerEditor, triggerViews }): Trigger =>
      triggerViews.view(triggerEditor.update(actor, id, changes)),
  }),

  operation({
    name: "replace_trigger_secret",
    description: "Gives a trigger another secret; the old one stops working. From then on it runs as you.",
    route: "PUT /api/triggers/:id/secret",
    effect: "write",
    permission: "schedule/edit",
    credential: "token",
    input: () => ({ id: nameField(), secret: secretField() }),
    handler: (
      { id, secret = newWebhookSecret() },
      { actor, triggerEditor, triggerViews },
    ): TriggerWithSecret => ({ ...triggerViews.view(triggerEditor.update(actor, id, { secret })), secret }),
  }),

  operation({
    name: "retry_trigger_delivery",
    description: "Puts a skipped delivery back in line.",
    route: "POST /api/triggers/:id/deliveries/:deliveryId/retry",
    effect: "write",
    permission: "schedule/edit",
    credential: "token",
    input: () => ({ id: nameField(), deliveryId: nameField() }),
    handler: ({ id, deliveryId }, { actor, triggerEditor, triggerViews }): Delivery =>
      triggerViews.delivery(triggerEditor.retry(actor, id, deliveryId)),
  }),

  operation({
    name: "delete_trigger",
    description: "Deletes a trigger and its deliveries. The runs that it started stay.",
    route: "DELETE /api/triggers/:id",
    effect: "destructive",
    permission: "schedule/delete",
    credential: "token",
    input: () => ({ id: nameField() }),
    handler: ({ id }, { actor, triggerEditor }): void => triggerEditor.remove(actor, id),
  }),
] as const;
