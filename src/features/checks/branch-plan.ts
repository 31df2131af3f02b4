import { dirname, join, relative } from "node:path";
import type { Actor } from "#core/actor.ts";
import { AppError, conflict, fail } from "#core/errors.ts";
import { isWithin, rootFolder } from "#core/folder-scope.ts";
import { jobFiles } from "#features/approvals/job-files.ts";
import type { Directory } from "#features/folders/directory.ts";
import { FolderService } from "#features/folders/folders.ts";
import { git, gitCall } from "#features/folders/git.ts";
import { JobResolver } from "#features/folders/job-resolver.ts";
import { maxFileSize } from "#features/folders/reader.ts";
import { Scanner } from "#features/folders/scanner.ts";
import type { ResolvedJob } from "#features/folders/types.ts";
import { Workspace } from "#features/folders/workspace.ts";
import { decodeText } from "#lib/text.ts";
import { second } from "#lib/time.ts";
import type { BranchPlan, ChangedFile } from "./tables.ts";
import { type Committed, withTargets } from "./tree.ts";
import type { Worktree } from "./worktrees.ts";

/** A check's job as the folder has it. */
export interface Original {
  target: ResolvedJob;
  /** The name that the check knows it by. */
  name: string;
  directory: Directory;
  repository: Committed;
  workspace: string;
}

const mostShown = 20;

/**
 * Finds the job in the branch's own files, and tells which of them differ from the folder's commit.
 * That, and not where the branch began, is the measure: a branch could start before a check grew strict.
 */
export async function planBranch(
  actor: Actor,
  original: Original,
  worktree: Worktree,
  branch: string,
): Promise<BranchPlan> {
  const { target, directory, repository, workspace } = original;
  const there = await findIn(worktree.top, actor, original, branch);
  const inside = (top: string, files: string[]): string[] =>
    withTargets(files).flatMap((file) => (isWithin(file, top) ? relative(top, file) : []));
  // A file with a target's name makes it "up to date", which passes without running anything.
  const product = target.command[0] === "make" ? [join(target.cwd, target.command[1] ?? "")] : [];
  const files = new Set([
    ...inside(repository.top, [...jobFiles(directory, target.job).all, ...product]),
    ...inside(worktree.top, there.files),
  ]);

  const [before, after] = await Promise.all([
    entriesOf(repository.top, repository.commit, files),
    entriesOf(worktree.top, worktree.commit, files),
  ]);
  const differing = [...files].filter((file) => before.get(file) !== after.get(file));
  const changed: ChangedFile[] = [];
  for (const file of differing.slice(0, mostShown)) {
    const [old, text] = await Promise.all([
      textOf(repository.top, before.get(file)),
      textOf(worktree.top, after.get(file)),
    ]);
    const isShown = old !== undefined && text !== undefined;
    changed.push({
      path: relative(workspace, dirname(join(repository.top, file))) || rootFolder,
      change: isShown
        ? { file, before: old, text }
        : { hidden: `${file} differs, and is not text that can be shown` },
    });
  }
  if (differing.length > mostShown) {
    const hidden = `${differing.length - mostShown} more job files differ`;
    changed.push({ path: target.path, change: { hidden } });
  }
  return { command: there.command, cwd: there.cwd, changed };
}

/** Empty for a file that is not there; undefined for what is too large, or not text. */
async function textOf(top: string, entry: string | undefined): Promise<string | undefined> {
  if (entry === undefined) return "";
  const [, type, id = "", size] = entry.split(/ +/);
  if (type !== "blob" || Number(size) > maxFileSize) return undefined;
  const child = Bun.spawn({
    ...gitCall(top, ["cat-file", "blob", id]),
    stderr: "ignore",
    timeout: 10 * second,
  });
  const text = decodeText(await new Response(child.stdout).bytes());
  return (await child.exited) !== 0 || text.includes("\0") ? undefined : text;
}

async function findIn(
  top: string,
  actor: Actor,
  { target, name, repository }: Original,
  branch: string,
): Promise<Pick<BranchPlan, "command" | "cwd"> & { files: string[] }> {
  const workspace = new Workspace(top, top);
  const scanner = new Scanner(workspace);
  const folders = new FolderService(workspace, scanner, new JobResolver(workspace, scanner));
  // The worktree holds nothing that the actor may not see, and its folders have other IDs.
  const anywhere = { ...actor, folders: null };
  const request = { folder: relative(repository.top, target.cwd) || rootFolder, job: name };
  try {
    await folders.settle(request);
    const { command, cwd, job } = folders.resolve(anywhere, request);
    return { command, cwd, files: jobFiles(folders.directory(anywhere, request), job).all };
  } catch (error) {
    throw error instanceof AppError ? conflict(`on the branch "${branch}", ${error.message}`) : error;
  } finally {
    scanner.stop();
  }
}

/** The mode, type, ID and size of each file that the commit has. A directory counts only as being there. */
async function entriesOf(top: string, commit: string, files: Set<string>): Promise<Map<string, string>> {
  const listed = await git(top, ["ls-tree", "-z", "-l", "-t", commit, "--", ...files], {
    GIT_LITERAL_PATHSPECS: "1",
  });
  const lines = (listed ?? fail(conflict("git could not list the job's files"))).split("\0");
  return new Map(
    lines.map((line) => {
      const [, entry = "", file = ""] = /^([^\t]*)\t(.*)$/s.exec(line) ?? [];
      return [file, entry.includes(" tree ") ? "tree" : entry];
    }),
  );
}
