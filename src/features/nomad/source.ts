import { join } from "node:path";
import type { Base } from "#core/base.ts";
import { conflict } from "#core/errors.ts";
import { gitCall, gitSteps, withoutSettings } from "#features/folders/git.ts";
import type { FolderServices } from "#features/folders/index.ts";
import {
  listChanges,
  makeRepository,
  openRepository,
  type Repository,
} from "#features/folders/repository.ts";
import { seenParts } from "#features/folders/seen-parts.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { Launch } from "#features/runs/types.ts";
import { newId } from "#lib/ids.ts";
import type { Source } from "#supervisor/protocol.ts";

interface Found {
  source: Source;
  /** The folder's own commit. */
  commitId: string;
  hasLocalChanges: boolean;
}

/** The commit that a run's directory stands at, for a node to check out. */
export async function sourceOf(
  deps: Base & FolderServices & RunServices,
  { run, actor, cwd }: Launch,
): Promise<Found> {
  const repository = await openRepository(cwd);
  if (!repository?.commit)
    throw conflict(
      "a run on Nomad checks out the folder's commit, and this folder is in no git repository that has one",
    );
  const { top, commit: commitId } = repository;
  const scratch = (name: string): string => deps.runPaths.makeScratch(run.id, name);
  const [changes, seen] = await Promise.all([
    listChanges(cwd, repository, scratch("status")),
    seenParts(deps, actor, top),
  ]);
  const sent = seen ? await commitOf(seen, repository, scratch(newId())) : { commit: commitId, env: {} };
  const { cmd, env } = gitCall(top, [], sent.env);
  return {
    source: { root: top, mark: newId(), commit: sent.commit, git: { cmd, env } },
    commitId,
    hasLocalChanges: Boolean(changes?.length),
  };
}

/**
 * Nothing on a node keeps a run from reading, so what its user may not see never gets there. The parts
 * become a commit of their own in `gitDir`, which borrows the repository's objects.
 */
async function commitOf(
  parts: string[][],
  repository: Repository,
  gitDir: string,
): Promise<{ commit: string; env: Record<string, string> }> {
  const { top, commit = "", objects } = repository;
  await makeRepository(gitDir, repository, commit);
  await Bun.write(join(gitDir, "objects/info/alternates"), objects, { mode: 0o600 });
  const env = { ...withoutSettings, GIT_DIR: gitDir, GIT_WORK_TREE: top };
  const step = gitSteps(top, env, "pick out your folders");

  await step(["read-tree", "HEAD"]);
  const entries = await Promise.all(parts.map((part) => step(["ls-files", "--stage", "-z", "--", ...part])));
  await step(["read-tree", "--empty"]);
  await step(["update-index", "-z", "--index-info"], Buffer.concat(entries));
  const tree = String(await step(["write-tree"])).trim();
  const author = ["-c", "user.name=task-ui", "-c", "user.email=task-ui@localhost"];
  return {
    commit: String(await step([...author, "commit-tree", "-m", `Part of ${commit}`, tree])).trim(),
    env,
  };
}
