import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { and, eq } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { refusalOf } from "#core/errors.ts";
import type { Directory } from "#features/folders/directory.ts";
import { headCommit } from "#features/folders/git.ts";
import type { FolderServices } from "#features/folders/index.ts";
import { maxFileSize } from "#features/folders/reader.ts";
import type { JobIdentity } from "#features/folders/types.ts";
import { statOf } from "#features/folders/workspace.ts";
import { findJob, jobFiles, stampOf } from "./job-files.ts";
import type { Change, Version } from "./subject.ts";
import { lastRunSources } from "./tables.ts";

type Target = Pick<JobIdentity, "path" | "job">;

/** A job's file, or why it cannot be shown. */
type Source = { file: string; text: string } | { file: string; hidden: string };

export interface Comparison {
  /** The job's file now, and when it last ran, if that is known. Null for a built-in job. */
  source: (Source & { before: string | null }) | null;
  /** Changes to the other files that decide what the job does. */
  changes: Change[];
}

/** Tells what a job is now, and how it differs from what it was at its last run. */
export class JobStates {
  /** The stamp that each job had when it was last stored. Most runs find it the same, and read nothing. */
  private readonly stored = new Map<string, string>();

  constructor(private readonly deps: Base & FolderServices) {}

  /** The commit, and a stamp of the job's files and of those that declare the folder's other jobs. */
  version(actor: Actor, { path, job }: Target): Version {
    const directory = this.deps.folders.directory(actor, { folder: path });
    const { cwd, listing } = directory;
    const files = [...listing.files.map((file) => resolve(cwd, file)), ...jobFiles(directory, job).all];
    return { commitId: headCommit(cwd), stamp: stampOf(files) };
  }

  /** For every run, so that the first request after approval is turned on has something to compare with. */
  record(actor: Actor, { path, job }: Target): void {
    const directory = this.deps.folders.directory(actor, { folder: path });
    const [key, stamp] = [JSON.stringify([path, job]), stampOf(jobFiles(directory, job).all)];
    if (this.stored.get(key) === stamp) return;
    const source = this.source(actor, directory, job);
    if (!source || "hidden" in source) return;
    const state = { text: source.text, digests: digestsOf(directory, job) };
    this.deps.db
      .insert(lastRunSources)
      .values({ path, job, ...state })
      .onConflictDoUpdate({ target: [lastRunSources.path, lastRunSources.job], set: state })
      .run();
    this.stored.set(key, stamp);
  }

  compare(actor: Actor, { path, job }: Target): Comparison {
    const { db, folders } = this.deps;
    const directory = folders.directory(actor, { folder: path });
    const source = this.source(actor, directory, job);
    if (!source) return { source: null, changes: [] };
    const ofJob = and(eq(lastRunSources.path, path), eq(lastRunSources.job, job));
    const last = db.select().from(lastRunSources).where(ofJob).get();

    // An included file may hold a checkout's passwords, so it is only named.
    const [before, after] = [last?.digests, digestsOf(directory, job)];
    const changes = Object.keys(before ? { ...before, ...after } : {})
      .filter((file) => file !== source.file && before?.[file] !== after[file])
      .map((file) => ({ hidden: `${file}, which the job reads too, has changed since its last run` }));
    return { source: { ...source, before: last?.text ?? null }, changes };
  }

  private source(actor: Actor, directory: Directory, job: string): Source | undefined {
    const file = job.startsWith("./") ? job : findJob(directory, job)?.file;
    if (file === undefined) return undefined;
    let text = "";
    const hidden = refusalOf(() => {
      ({ text } = this.deps.folderBrowser.source(actor, { folder: directory.id, file }));
    });
    return hidden ? { file, hidden } : { file, text };
  }
}

function digestsOf(directory: Directory, job: string): Record<string, string> {
  const digests = jobFiles(directory, job).all.flatMap((file) => {
    const stats = statOf(file);
    if (!stats?.isFile() || stats.size > maxFileSize) return [];
    return [[relative(directory.cwd, file), Bun.SHA256.hash(readFileSync(file), "base64")]];
  });
  return Object.fromEntries(digests);
}
