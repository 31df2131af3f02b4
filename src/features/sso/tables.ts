import { sqliteTable, text } from "drizzle-orm/sqlite-core";

/** Who a user is at the provider. Nothing but the issuer and the subject ever leads to a user. */
export const identities = sqliteTable("sso_identities", {
  userId: text().primaryKey(),
  issuer: text().notNull(),
  subject: text().notNull(),
  signedInAt: text().notNull(),
});

export type Identity = typeof identities.$inferSelect;
