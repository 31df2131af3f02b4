import { existsSync } from "node:fs";
import { join } from "node:path";
import { can, requirePermission } from "#core/actor.ts";
import { forbidden } from "#core/errors.ts";
import { directoryOf, enclosingFolders, rootFolder } from "#core/folder-scope.ts";
import type { RunRow } from "#features/runs/tables.ts";
import type { BuiltInJob } from "#features/runs/types.ts";

/** What was pushed, when the delivery tells of a push. */
export interface Pushed {
  branch?: string;
  commit?: string;
}

/** By the script's exit code. */
const causes = {
  10: "the checkout is on no branch that follows a remote one",
  11: "the checkout follows another branch than the one that was pushed",
  12: "the checkout has changes that are not committed",
  13: "git could not fetch from the remote",
  14: "the checkout has commits that the remote lacks, so it cannot fast-forward",
  15: "git would not fast-forward; a file that it does not track may be in the way",
};

const stop = (code: keyof typeof causes): string =>
  `{ echo 'Nothing was changed: ${causes[code]}.'; exit ${code}; }`;

/** It goes as far as the pushed commit and no further, so that each push is run on its own files. */
const script = `
git() {
  command git -c safe.directory='*' -c core.hooksPath=/dev/null -c core.fsmonitor=false \\
    -c submodule.recurse=false -c maintenance.auto=false -c gc.auto=0 --no-pager "$@"
}
head=$(git symbolic-ref --quiet HEAD) &&
  followed=$(git for-each-ref --format='%(upstream:remoteref)' "$head") && [ -n "$followed" ] || ${stop(10)}
[ -z "$PUSHED_BRANCH" ] || [ "$followed" = "refs/heads/$PUSHED_BRANCH" ] || ${stop(11)}
changes=$(git status --short --untracked-files=no --ignore-submodules=all) && [ -z "$changes" ] ||
  { printf '%s\\n' "$changes"; ${stop(12)}; }
git fetch --no-recurse-submodules || ${stop(13)}
goal='@{upstream}'
if [ -n "$PUSHED_COMMIT" ] && git merge-base --is-ancestor "$PUSHED_COMMIT" "$goal" 2>/dev/null; then
  goal=$PUSHED_COMMIT
fi
git merge-base --is-ancestor HEAD '@{upstream}' || ${stop(14)}
git merge --ff-only --no-squash --no-overwrite-ignore "$goal" || ${stop(15)}
`;

/**
 * A pull is a run, and not the server's own work: a repository's configuration names programs, such as
 * filters and credential helpers. So they are confined as its jobs are, and get the folder's SSH keys.
 */
export const pullJob: BuiltInJob = {
  id: "@pull",
  slotless: true,
  // The hours and the approval are those of the job that follows, which is asked for with the new commit.
  ignoresHours: true,
  takesNoApproval: true,
  authorize(actor, { path }, data): void {
    if (data === undefined) throw forbidden("only a trigger starts @pull");
    requirePermission(actor, "run");
    if (path === rootFolder && actor.folders)
      throw forbidden("this checkout holds every folder, and you are limited to some");
  },
  mayEnd: (actor) => can(actor, "run"),
  prepare(launch): void {
    const { branch = "", commit = "" } = launch.run.data as Pushed;
    launch.command = ["/bin/sh", "-c", script];
    Object.assign(launch.env, {
      PUSHED_BRANCH: branch,
      PUSHED_COMMIT: /^[\da-f]{40,64}$/.test(commit) ? commit : "",
      // Nobody is there to answer a question.
      GIT_TERMINAL_PROMPT: "0",
      SSH_ASKPASS: "false",
      SSH_ASKPASS_REQUIRE: "force",
    });
  },
};

export function whyPullFailed({ state, exitCode, error }: RunRow): string {
  const known = (causes as Record<number, string>)[exitCode ?? 0];
  if (state !== "failed") return `the pull was ${state}`;
  return `the pull failed: ${known ?? error ?? `exit code ${exitCode}`}`;
}

/** The top directory of the checkout that holds a folder, unless that lies outside the workspace. */
export function checkoutOf(workspace: string, path: string): string | undefined {
  return enclosingFolders(path).find((id) => existsSync(join(directoryOf(workspace, id), ".git")));
}
