import { like, sql } from "drizzle-orm";
import type { Base } from "#core/base.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { Folders } from "#features/folders/types.ts";
import { jobOfSubject } from "./outcomes.ts";
import { failing } from "./tables.ts";

const stillSaved = sql`${failing.subject} IN (
  SELECT 'workflow ' || id FROM workflows
  UNION ALL SELECT 'schedule ' || id FROM schedules
  UNION ALL SELECT 'trigger ' || id FROM triggers)`;

/** How many things have not passed since they failed. What has been removed never will, and is left out. */
export function countFailing({ db, folders }: Pick<Base & FolderServices, "db" | "folders">): number {
  const subjects = () => db.select({ subject: failing.subject }).from(failing);
  const jobs = subjects().where(like(failing.subject, "job %")).all();
  const present = folders.asOfNow(() =>
    jobs.filter(({ subject }) => isPresent(folders, ...jobOfSubject(subject))),
  );
  return present.length + subjects().where(stillSaved).all().length;
}

function isPresent(folders: Folders, path: string, job: string): boolean {
  const { id, jobs, errors } = folders.at({ path });
  // No list has a `./path` or a skill's job, nor the jobs of a file that is broken for now.
  const isUnlisted = /^(\.\/|@)/.test(job) || errors.length > 0;
  return id === path && (isUnlisted || jobs.some((each) => each.id === job));
}
