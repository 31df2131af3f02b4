import { blob, integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { targetColumns } from "#features/schedules/targets.ts";
import type { HookEvent } from "./events.ts";

export const senders = ["github", "gitlab", "forgejo", "generic"] as const;
export type Sender = (typeof senders)[number];

const list = () => text({ mode: "json" }).$type<string[]>().notNull();

export const triggers = sqliteTable("triggers", {
  id: text().primaryKey(),
  ...targetColumns(),
  sender: text({ enum: senders }).notNull(),
  sealedSecret: text().notNull(),
  /** Who set the secret, and so can fire it at will. */
  secretUserId: text().notNull(),
  events: list(),
  /** None stands for the repository's default branch. */
  branches: list(),
  /** None stands for every tag. */
  tags: list(),
  forks: integer({ mode: "boolean" }).notNull(),
  /** The top directory of the checkout that is fast-forwarded first. */
  pull: text(),
  paused: integer({ mode: "boolean" }).notNull(),
  createdAt: text().notNull(),
});

export type TriggerRow = typeof triggers.$inferSelect;

/** The filters leave a delivery `ignored`. One that passed them and could not start is `skipped`. */
export const deliveryStates = ["waiting", "pulling", "started", "skipped", "ignored"] as const;

export const deliveries = sqliteTable("trigger_deliveries", {
  id: text().primaryKey(),
  triggerId: text().notNull(),
  state: text({ enum: deliveryStates }).notNull(),
  /** Its place in the line, which it keeps until its run has ended. */
  turn: text(),
  reason: text(),
  pullRunId: text(),
  runId: text(),
  runKind: text({ enum: ["job", "workflow"] }),
  /** How often it came again. */
  repeats: integer().notNull(),
  receivedAt: text().notNull(),
  event: text({ mode: "json" }).$type<HookEvent>().notNull(),
});

export type DeliveryRow = typeof deliveries.$inferSelect;

export const payloads = sqliteTable("trigger_payloads", {
  deliveryId: text().primaryKey(),
  /** Compressed with Zstandard. */
  body: blob({ mode: "buffer" }).notNull(),
});

export const receipts = sqliteTable("trigger_receipts", {
  triggerId: text().notNull(),
  fingerprint: text().notNull(),
  deliveryId: text().notNull(),
});
