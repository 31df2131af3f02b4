import { existsSync, readdirSync, realpathSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { conflict, fail } from "#core/errors.ts";
import { git, gitSteps, headArguments, withoutSettings } from "#features/folders/git.ts";
import type { FolderServices } from "#features/folders/index.ts";
import { makeRepository } from "#features/folders/repository.ts";
import { seenParts } from "#features/folders/seen-parts.ts";
import type { RunServices } from "#features/runs/index.ts";
import { isLive } from "#features/runs/types.ts";
import type { RemoteBranch, Remotes } from "./remote.ts";
import type { Committed } from "./tree.ts";

export interface Worktree {
  top: string;
  gitDir: string;
  commit: string;
}

const dirName = "worktree";

/**
 * Checks branches out in the scratch directories of their runs. Each is a repository of its own, so
 * the folder's repository is never written to, and removing the directory leaves nothing behind.
 */
export class Worktrees {
  constructor(private readonly deps: Base & FolderServices & RunServices & { remotes: Remotes }) {}

  topOf(runId: string): string {
    return join(this.deps.runPaths.scratch(runId), dirName);
  }

  /** Gives `use` the worktree. It has only what the actor sees of the repository, and then no `.git` afterwards. */
  async make<T>(
    runId: string,
    actor: Actor,
    { repository, branch }: { repository: Committed; branch: RemoteBranch },
    use: (worktree: Worktree) => Promise<T>,
  ): Promise<T> {
    const { remotes, runPaths } = this.deps;
    const top = realpathSync(runPaths.makeScratch(runId, dirName));
    const gitDir = join(top, ".git");
    await makeRepository(gitDir, repository, `ref: refs/heads/${branch.name}`);
    await remotes.fetch(actor, branch, gitDir);

    const env = { ...withoutSettings, GIT_DIR: gitDir, GIT_WORK_TREE: top };
    const seen = await seenParts(this.deps, actor, repository.top);
    const [commit] = await Promise.all([git(top, headArguments, env), checkOut(branch, top, env, seen)]);
    const result = await use({
      top,
      gitDir,
      commit: commit ?? fail(conflict(`"${branch.name}" is not at a commit`)),
    });
    if (seen) await rm(gitDir, { recursive: true });
    return result;
  }

  /** With the rest of the run's scratch directory. */
  async remove(runId: string): Promise<void> {
    await this.unlock(runId);
    await rm(this.deps.runPaths.scratch(runId), { recursive: true, force: true });
  }

  /** Go and others leave directories that cannot be emptied as they are. */
  async unlock(runId: string): Promise<void> {
    const scratch = this.deps.runPaths.scratch(runId);
    const closed = [
      "find",
      scratch,
      "-type",
      "d",
      "!",
      "-perm",
      "-700",
      "-exec",
      "chmod",
      "u+rwx",
      "{}",
      ";",
    ];
    await Bun.spawn(closed, { stdio: ["ignore", "ignore", "ignore"] }).exited;
  }

  /** Removes those that a crash left without a live run. Call it before any is made. */
  async sweep(): Promise<void> {
    const { runs, runPaths } = this.deps;
    const all = dirname(runPaths.scratch("any"));
    const left = (existsSync(all) ? readdirSync(all) : []).filter((id) => {
      const run = runs.byId(id);
      return existsSync(this.topOf(id)) && !(run && isLive(run.state));
    });
    for (const id of left) await this.remove(id);
  }
}

async function checkOut(
  { name }: RemoteBranch,
  top: string,
  env: Record<string, string>,
  only: string[][] | undefined,
): Promise<void> {
  const step = gitSteps(top, env, `check out "${name}"`);
  await step(["read-tree", "--reset", ...(only ? [] : ["-u"]), "HEAD"]);
  for (const part of only ?? []) {
    const files = await step(["ls-files", "-z", "--", ...part]);
    await step(["checkout-index", "--force", "-z", "--stdin"], files);
  }
}
