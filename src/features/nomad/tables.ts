import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";

export const drivers = ["docker", "exec", "raw_exec"] as const;

/** What a run asks of Nomad. */
export interface Needs {
  driver: (typeof drivers)[number];
  image?: string;
  /** In MHz. */
  cpu: number;
  /** In MiB. */
  memory: number;
  constraints: string[];
  nodePool?: string;
}

export const nomadPlacements = sqliteTable(
  "nomad_placements",
  {
    folder: text().notNull(),
    /** Empty for the folder and all below it. */
    job: text().notNull(),
    /** Null keeps runs on this machine, whatever a folder above says. */
    needs: text({ mode: "json" }).$type<Needs>(),
  },
  ({ folder, job }) => [primaryKey({ columns: [folder, job] })],
);

export const nomadRuns = sqliteTable("nomad_runs", {
  runId: text().primaryKey(),
  needs: text({ mode: "json" }).$type<Needs>().notNull(),
  allocationId: text(),
  node: text(),
  commitId: text(),
  /** Whether the folder differed from the commit when the run began. */
  hasLocalChanges: integer({ mode: "boolean" }).notNull().default(false),
  /** Nomad may know the run's job. Set before it is told, and cleared once it has let the job go. */
  isRegistered: integer({ mode: "boolean" }).notNull().default(true),
});

export type NomadRun = typeof nomadRuns.$inferSelect;
