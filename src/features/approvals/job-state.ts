import { resolve } from "node:path";
import type { Actor } from "#core/actor.ts";
import { refusalOf } from "#core/errors.ts";
import { headCommit } from "#features/folders/git.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { Folder, JobIdentity } from "#features/folders/types.ts";
import { statOf } from "#features/folders/workspace.ts";
import type { ApprovalRequest } from "./tables.ts";

type Target = Pick<JobIdentity, "path" | "job">;

export type Version = Pick<ApprovalRequest, "commitId" | "stamp">;

/** A job's file, or why it cannot be shown. */
export type Source = { file: string; text: string } | { file: string; hidden: string };

/** The commit, and a stamp of every file that defines the folder's jobs. No job can set a file's change time. */
export function versionOf({ folders }: FolderServices, actor: Actor, { path, job }: Target): Version {
  const { cwd, listing, folder } = folders.directory(actor, { folder: path });
  const files = [...listing.files, fileOf(folder, job) ?? []].flat();
  const stamps = files.map((file) => {
    const stats = statOf(resolve(cwd, file));
    return [file, stats?.ino, stats?.size, stats?.ctimeMs];
  });
  return { commitId: headCommit(cwd), stamp: Bun.SHA256.hash(JSON.stringify(stamps), "hex") };
}

/** Undefined for a built-in job, which has no file. */
export function sourceOf(
  { folders, folderBrowser }: FolderServices,
  actor: Actor,
  { path, job }: Target,
): Source | undefined {
  const file = fileOf(folders.directory(actor, { folder: path }).folder, job);
  if (file === undefined) return undefined;
  let text = "";
  const hidden = refusalOf(() => {
    ({ text } = folderBrowser.source(actor, { folder: path, file }));
  });
  return hidden ? { file, hidden } : { file, text };
}

function fileOf({ jobs, skills }: Folder, job: string): string | undefined {
  if (job.startsWith("./")) return job;
  return [...jobs, ...skills.flatMap((skill) => skill.jobs)].find(({ id }) => id === job)?.file;
}
