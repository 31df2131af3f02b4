import { sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Reporting } from "./reporting.ts";

/** What a folder and a job can both have. A rule that is not set is absent, never empty. */
export interface Rules {
  /** Roles, and the IDs of users: whoever takes a removed user's name does not take their place. */
  allow?: string[];
  hours?: string[];
  approval?: true;
  /** In seconds. */
  timeout?: number;
  reporting?: Reporting;
}

export interface FolderRules extends Rules {
  jobs: Array<Rules & { id: string }>;
}

export const folderSettings = sqliteTable("folder_settings", {
  folder: text().primaryKey(),
  rules: text({ mode: "json" }).$type<FolderRules>().notNull(),
});
