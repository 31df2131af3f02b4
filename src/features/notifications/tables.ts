import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const receiverKinds = ["slack", "ntfy", "webhook"] as const;
export type ReceiverKind = (typeof receiverKinds)[number];

export const noticedEvents = ["failure", "recovery", "approval", "mention"] as const;
export type NoticedEvent = (typeof noticedEvents)[number];

/** What is said, in plain text. Each kind of receiver has its own format for it. */
export interface Message {
  event: NoticedEvent | "test";
  title: string;
  text: string;
  /** The page that shows more, without the base link. */
  page: string;
  /** For programs: what the title and the text say in words. */
  details: Record<string, unknown>;
}

export const receivers = sqliteTable("receivers", {
  id: text().primaryKey(),
  name: text().notNull(),
  kind: text({ enum: receiverKinds }).notNull(),
  /** An `Endpoint`, encrypted: an address is often the only credential. */
  sealedEndpoint: text().notNull(),
  events: text({ mode: "json" }).$type<NoticedEvent[]>().notNull(),
  /** Whose runs it hears of; none stands for all. */
  folders: text({ mode: "json" }).$type<string[]>().notNull(),
  /** Whose mentions it hears of; none stands for all. */
  userIds: text({ mode: "json" }).$type<string[]>().notNull(),
  /** Whether a mention comes with what was written. */
  quotes: integer({ mode: "boolean" }).notNull(),
  paused: integer({ mode: "boolean" }).notNull(),
});

export type ReceiverRow = typeof receivers.$inferSelect;

export const notificationStates = ["waiting", "delivered", "failed"] as const;

export const notifications = sqliteTable("notifications", {
  id: text().primaryKey(),
  receiverId: text().notNull(),
  /** Those of one subject, such as a job's failure and its recovery, arrive in order. */
  subject: text(),
  state: text({ enum: notificationStates }).notNull(),
  attempts: integer().notNull(),
  /** When it is tried next. Null once it is settled, and while it waits behind another of its subject. */
  nextAt: text(),
  /** Why the last attempt failed. */
  error: text(),
  createdAt: text().notNull(),
  message: text({ mode: "json" }).$type<Message>().notNull(),
});

export type NotificationRow = typeof notifications.$inferSelect;
