import { join, resolve } from "node:path";
import type { Directory } from "#features/folders/directory.ts";
import type { Job } from "#features/folders/types.ts";
import { statOf } from "#features/folders/workspace.ts";
import { pipelineNames } from "#pipeline/read-pipeline.ts";

/** The files that decide what a job does, as absolute paths. Not the programs that it goes on to start. */
export interface JobFiles {
  /** The one that declares it, and the one that its tool starts from. */
  own: string[];
  /** Those, what they include, and the tool's settings. Some may not exist. */
  all: string[];
}

/** What can replace the shell of a script, or load code before it. */
const packageManagerSettings = [".npmrc", ".yarnrc", ".yarnrc.yml", "bunfig.toml", "pnpm-workspace.yaml"];

export function findJob({ folder }: Directory, id: string): Job | undefined {
  return [...folder.jobs, ...folder.skills.flatMap((skill) => skill.jobs)].find((job) => job.id === id);
}

/** `id` is a job's own. A built-in job has no files. */
export function jobFiles(directory: Directory, id: string): JobFiles {
  const absolute = (files: string[]): string[] => [
    ...new Set(files.map((file) => resolve(directory.cwd, file))),
  ];
  if (id.startsWith("./")) return { own: absolute([id]), all: absolute([id]) };
  const job = findJob(directory, id);
  if (!job) return { own: [], all: [] };

  const read = directory.listing.find(id)?.entry.files ?? [];
  const own = job.source === "skill" ? [] : [job.file, ...read.slice(0, 1)];
  return { own: absolute(own), all: absolute([...own, ...read, ...settingsOf(directory, job)]) };
}

function settingsOf(directory: Directory, { source }: Job): string[] {
  const upward: string[] = [];
  for (let at: Directory | undefined = directory; at; at = at.parent) upward.push(at.cwd);
  const inEach = (names: string[]): string[] => upward.flatMap((dir) => names.map((name) => join(dir, name)));

  if (source === "npm") return inEach(packageManagerSettings);
  if (source !== "atkins" && source !== "skill") return [];
  const skills = inEach([".atkins/skills"]).filter((dir) => statOf(dir)?.isDirectory());
  // The skills, and what they keep one level down. No deeper: the directory may be a link to anywhere.
  const patterns = ["*.{yml,yaml}", "*/*.{yml,yaml}"].map((pattern) => new Bun.Glob(pattern));
  const filesIn = (cwd: string): string[] =>
    patterns.flatMap((pattern) => [...pattern.scanSync({ cwd, absolute: true, onlyFiles: false })].sort());
  return [...inEach(pipelineNames), ...skills.flatMap(filesIn)];
}

/** Changes whenever one of the files is written, even with what it held: nobody can set a change time. */
export function stampOf(files: readonly string[]): string {
  const stamps = files.map((file) => {
    const stats = statOf(file);
    return [file, stats?.ino, stats?.size, stats?.ctimeMs];
  });
  return Bun.SHA256.hash(JSON.stringify(stamps), "hex");
}
