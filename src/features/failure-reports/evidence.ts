import { join } from "node:path";
import type { Base } from "#core/base.ts";
import { rootFolder, seesFolder } from "#core/folder-scope.ts";
import { git } from "#features/folders/git.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { RunRow } from "#features/runs/tables.ts";
import type { Run } from "#features/runs/types.ts";
import type { ProjectAccess } from "#features/tasks/tasks.ts";
import type { FailedRun, News } from "./news.ts";

/** What a failed run left to go by. */
export interface Evidence extends FailedRun {
  row: RunRow;
  run: Run;
  tail: string;
  /** `ID subject (author)`, newest first: those since `passed`, or without one the latest. */
  commits: string[];
  hasMoreCommits: boolean;
  /** The branch that the folder is on. */
  branch: string | undefined;
}

/** Evidence, or a sentence in its place. */
export type Finding = Evidence | string;

const mostSteps = 3;
const tailLines = 50;
const tailCharacters = 4000;
const mostCommits = 20;

export function isEvidence(finding: Finding): finding is Evidence {
  return typeof finding !== "string";
}

/** Reads all that there is, whoever may see it: pass the result through `cleared`. */
export async function gather(deps: Base & RunServices, { failed }: News): Promise<Finding[]> {
  const parts = failed ?? [];
  const findings = await Promise.all(
    parts
      .slice(0, mostSteps)
      .map((part) =>
        typeof part === "string" ? `A ${part} step failed; the run shows why.` : read(deps, part),
      ),
  );
  return parts.length > mostSteps ? [...findings, `In all, ${parts.length} steps failed.`] : findings;
}

/** Leaves what may be copied into the project. Call it in the transaction that copies. */
export function cleared(
  { runs }: RunServices,
  { actor, project }: ProjectAccess,
  findings: Finding[],
): Finding[] {
  return findings.map((finding) => {
    if (!isEvidence(finding)) return finding;
    if (!seesFolder(project, finding.path))
      return "Output and commits are left out, as no admin has linked their folder to this project.";
    return runs.sees(actor, finding.row)
      ? finding
      : `Output and commits are left out, as ${actor.name} does not see the run.`;
  });
}

async function read({ config, runs, runOutput }: Base & RunServices, failed: FailedRun): Promise<Finding> {
  const { runId, path, commit } = failed;
  const row = runs.byId(runId);
  if (!row) return "The run has since been deleted.";
  const cwd = join(config.workspace, path === rootFolder ? "" : path);
  const [{ output }, history, branch] = await Promise.all([
    runOutput.tail(runId, tailLines),
    historyOf(cwd, failed),
    // A folder that has left the disk has no branch.
    commit ? git(cwd, ["symbolic-ref", "--quiet", "--short", "HEAD"]).catch(() => undefined) : undefined,
  ]);
  const tail = output.slice(-tailCharacters).toWellFormed();
  return { ...failed, ...history, row, run: runs.view(row), tail, branch };
}

async function historyOf(
  cwd: string,
  { commit, passed }: FailedRun,
): Promise<Pick<Evidence, "passed" | "commits" | "hasMoreCommits">> {
  async function log(range: string, most: number): Promise<string[] | undefined> {
    const format = ["--no-commit-header", "--format=%h %s (%an)", `--max-count=${most}`];
    // Only this directory's: the project may have no link to the rest of the repository.
    const lines = await git(cwd, ["rev-list", ...format, range, "--", "."]).catch(() => undefined);
    return lines?.split("\n").filter(Boolean);
  }
  // After a forced push and a clean-up, git may no longer have the commit that passed.
  const since = commit && passed ? await log(`${passed}..${commit}`, mostCommits + 1) : undefined;
  if (since)
    return { passed, commits: since.slice(0, mostCommits), hasMoreCommits: since.length > mostCommits };
  return { passed: null, commits: (commit && (await log(commit, 5))) || [], hasMoreCommits: false };
}
