import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Policy, Role } from "#core/permissions.ts";

export const users = sqliteTable("users", {
  id: text().primaryKey(),
  name: text().notNull(),
  role: text().$type<Role>().notNull(),
  /** Whether `/api/mcp` takes this user's tokens. */
  mcp: integer({ mode: "boolean" }).notNull(),
  /** Whether naming this user in a note starts the Notes agent. */
  agent: integer({ mode: "boolean" }).notNull(),
  /** Exists without a line in the password file. */
  passwordless: integer({ mode: "boolean" }).notNull(),
  /** For a user of single sign-on: until when the provider's last word on them holds. */
  vouchedUntil: text(),
  policy: text({ mode: "json" }).$type<Policy>().notNull(),
  folders: text({ mode: "json" }).$type<string[]>(),
  createdAt: text().notNull(),
  removedAt: text(),
});

export type User = typeof users.$inferSelect;
