import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const failing = sqliteTable("failing", {
  subject: text().primaryKey(),
  /** In a row. */
  failures: integer().notNull(),
  since: text().notNull(),
});
