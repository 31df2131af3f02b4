import { z } from "zod";
import { cursorField, limitField, nameField, webhookSecretField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import type { NotificationServices } from "./index.ts";
import type { Notification, NotificationList, Receiver, ReceiverList } from "./receivers.ts";
import { noticedEvents, notificationStates, receiverKinds } from "./tables.ts";

const operation = operationsOn<NotificationServices>();

const receiverName = () => z.string().trim().min(1).max(100);

const endpointFields = () => ({
  address: z
    .string()
    .trim()
    .min(1)
    .max(2000)
    .describe("Slack's webhook link, an ntfy topic's link, or any other"),
  token: z
    .string()
    .trim()
    .max(4000)
    .regex(/^[!-~]*$/, "give the token alone, with no spaces or accents")
    .optional()
    .describe("Sent as Authorization: Bearer"),
  secret: webhookSecretField().describe("Signs a webhook's requests, as Standard Webhooks does"),
});

const settingFields = () => ({
  events: z
    .array(z.enum(noticedEvents))
    .min(1)
    .max(noticedEvents.length)
    .optional()
    .describe("By default all but mention"),
  folders: z.array(nameField()).max(200).optional().describe("Only the runs in these; by default all"),
  users: z.array(nameField()).max(200).optional().describe("Only the mentions of these; by default all"),
  quotes: z.boolean().optional().describe("A mention comes with what was written, also in closed projects"),
  paused: z.boolean().optional(),
});

const audit = ["name", "events", "folders", "users", "quotes", "paused"] as const;

export const notificationOperations = [
  operation({
    name: "list_receivers",
    description: "Where notifications go, each with its last one. Addresses and tokens are never shown.",
    route: "GET /api/receivers",
    effect: "read",
    permission: "admin",
    credential: "token",
    input: () => ({ cursor: cursorField() }),
    handler: ({ cursor }, { receivers }): ReceiverList => receivers.list(cursor),
  }),

  operation({
    name: "get_receiver",
    description: "One receiver of notifications.",
    route: "GET /api/receivers/:id",
    effect: "read",
    permission: "admin",
    credential: "token",
    input: () => ({ id: nameField() }),
    handler: ({ id }, { receivers }): Receiver => receivers.get(id),
  }),

  operation({
    name: "list_notifications",
    description: "What a receiver was sent, and what waits for it, newest first.",
    route: "GET /api/receivers/:id/notifications",
    effect: "read",
    permission: "admin",
    credential: "token",
    input: () => ({
      id: nameField(),
      state: z.enum(notificationStates).optional(),
      limit: limitField(50, 200),
      cursor: cursorField(),
    }),
    handler: ({ id, ...filter }, { receivers }): NotificationList => receivers.log(id, filter),
  }),

  operation({
    name: "create_receiver",
    description: "Sends word of failures, recoveries, approvals or mentions to Slack, ntfy or a webhook.",
    route: "POST /api/receivers",
    effect: "create",
    permission: "admin",
    credential: "token",
    audit: ["kind", ...audit],
    input: () => ({
      name: receiverName(),
      kind: z.enum(receiverKinds),
      ...endpointFields(),
      ...settingFields(),
    }),
    handler: (fields, { actor, receivers }): Receiver => receivers.create(actor, fields),
  }),

  operation({
    name: "update_receiver",
    description: "Changes what a receiver hears of, or pauses it. A pause gives up on what waits.",
    route: "PATCH /api/receivers/:id",
    effect: "write",
    permission: "admin",
    credential: "token",
    audit,
    input: () => ({ id: nameField(), name: receiverName().optional(), ...settingFields() }),
    handler: ({ id, ...settings }, { actor, receivers }): Receiver => receivers.update(actor, id, settings),
  }),

  operation({
    name: "replace_receiver_address",
    description: "Replaces a receiver's address, token and secret together. What waits goes there at once.",
    route: "PUT /api/receivers/:id/address",
    effect: "write",
    permission: "admin",
    credential: "token",
    input: () => ({ id: nameField(), ...endpointFields() }),
    handler: ({ id, ...endpoint }, { receivers }): Receiver => receivers.setEndpoint(id, endpoint),
  }),

  operation({
    name: "test_receiver",
    description: "Sends a test, and answers with how that went.",
    route: "POST /api/receivers/:id/test",
    effect: "write",
    permission: "admin",
    credential: "token",
    input: () => ({ id: nameField() }),
    handler: ({ id }, { actor, receivers }): Promise<Notification> => receivers.test(actor, id),
  }),

  operation({
    name: "retry_notification",
    description: "Sends a failed notification again.",
    route: "POST /api/receivers/:id/notifications/:notificationId/retry",
    effect: "write",
    permission: "admin",
    credential: "token",
    input: () => ({ id: nameField(), notificationId: nameField() }),
    handler: ({ id, notificationId }, { receivers }): Notification => receivers.retry(id, notificationId),
  }),

  operation({
    name: "delete_receiver",
    description: "Deletes a receiver, its log and what waits for it.",
    route: "DELETE /api/receivers/:id",
    effect: "destructive",
    permission: "admin",
    credential: "token",
    input: () => ({ id: nameField() }),
    handler: ({ id }, { receivers }): void => receivers.remove(id),
  }),
] as const;
