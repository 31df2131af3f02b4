import { conflict } from "#core/errors.ts";
import { git, gitCall } from "#features/folders/git.ts";
import { readGitState } from "#features/folders/git-state.ts";
import { newId } from "#lib/ids.ts";
import type { Source } from "#supervisor/protocol.ts";

/** The commit that a directory stands at, for a node to check out. */
export async function sourceOf(
  cwd: string,
  scratch: string,
): Promise<{ source: Source; hasLocalChanges: boolean }> {
  const [root, state] = await Promise.all([
    git(cwd, ["rev-parse", "--show-toplevel"]),
    readGitState(cwd, scratch),
  ]);
  if (!root || !state?.commit)
    throw conflict(
      "a run on Nomad checks out the folder's commit, and this folder is in no git repository that has one",
    );
  const { cmd, env } = gitCall(root, []);
  return {
    source: { root, mark: newId(), commit: state.commit.id, git: { cmd, env } },
    hasLocalChanges: Boolean(state.changed || state.untracked),
  };
}
