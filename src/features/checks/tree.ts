import { lstatSync, realpathSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { conflict, fail } from "#core/errors.ts";
import { isWithin } from "#core/folder-scope.ts";
import { git } from "#features/folders/git.ts";
import { listChanges, openRepository, type Repository } from "#features/folders/repository.ts";
import { statOf } from "#features/folders/workspace.ts";

export type Committed = Repository & { commit: string };

/** A folder's working tree, as git finds it. */
export interface Tree {
  commit: string;
  /** The absolute paths of all that is not as in the commit, anywhere in the repository. */
  changed: string[];
  /** Those of `files` that lie in the repository and that git does not track. */
  untracked(files: string[]): string[];
  /** Written whenever HEAD moves, also to come back later. */
  headLog: string;
}

export async function requireRepository(cwd: string, folder: string): Promise<Committed> {
  const repository = await openRepository(cwd);
  if (!repository) throw conflict(`the folder ${folder} is not in a git repository`);
  const commit = repository.commit ?? fail(conflict(`the repository of ${folder} has no commit yet`));
  return { ...repository, commit };
}

/** `scratch` is a directory that only the server writes to. */
export async function readTree(cwd: string, folder: string, scratch: string): Promise<Tree> {
  const repository = await requireRepository(cwd, folder);
  const { top, commit, index } = repository;
  const [changes, listed] = await Promise.all([
    listChanges(top, repository, scratch),
    git(top, ["ls-files", "-v", "-z"]),
  ]);
  if (!changes || listed === undefined) throw conflict(`git could not tell whether ${folder} has changes`);

  // `git status` skips files that are marked assume-unchanged (a small letter) or skip-worktree (S).
  const entries = `\0${listed}`;
  const unwatched = Array.from(entries.matchAll(/\0[a-zS] ([^\0]+)/g), ([, file = ""]) => file).filter(
    (file) => lstatSync(join(top, file), { throwIfNoEntry: false }),
  );
  const isTracked = (file: string): boolean => entries.includes(`\0H ${relative(top, file)}\0`);
  const isInSubmodule = (file: string): boolean =>
    dirname(file) !== top && (isTracked(dirname(file)) || isInSubmodule(dirname(file)));
  return {
    commit,
    changed: [...new Set([...changes.map(({ file }) => file), ...unwatched])].map((file) => join(top, file)),
    untracked: (files) =>
      withTargets(files).filter((file) => isWithin(file, top) && !isTracked(file) && !isInSubmodule(file)),
    headLog: join(dirname(index), "logs/HEAD"),
  };
}

/** The files, and those that links among them lead to. */
export function withTargets(files: string[]): string[] {
  return [...new Set(files.flatMap((file) => (statOf(file) ? [file, realpathSync.native(file)] : file)))];
}
