import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Errand } from "#core/actor.ts";

export const tokens = sqliteTable("tokens", {
  id: text().primaryKey(),
  userId: text().notNull(),
  /** `mcp` is the one from a user's edit page; `errand` belongs to a run or a turn and is never listed. */
  kind: text().$type<"named" | "mcp" | "errand">().notNull(),
  name: text().notNull(),
  hash: text().notNull(),
  /** Its user had the MCP flag at some time in its life, so an agent may hold it. */
  agent: integer({ mode: "boolean" }).notNull(),
  projects: text({ mode: "json" }).$type<readonly string[]>(),
  errand: text({ mode: "json" }).$type<Errand>(),
  createdAt: text().notNull(),
  expiresAt: text(),
  lastUsedAt: text(),
});

export type Token = typeof tokens.$inferSelect;

export const sessions = sqliteTable("sessions", {
  hash: text().primaryKey(),
  userId: text().notNull(),
  /** A digest of the password's hash, so that any change of password ends the session. */
  passwordStamp: text().notNull(),
  /** Begun by single sign-on. */
  fromProvider: integer({ mode: "boolean" }).notNull(),
  createdAt: text().notNull(),
  expiresAt: text().notNull(),
});
