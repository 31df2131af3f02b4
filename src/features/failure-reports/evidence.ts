import { join } from "node:path";
import type { Base } from "#core/base.ts";
import { rootFolder, seesFolder } from "#core/folder-scope.ts";
import { git } from "#features/folders/git.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { RunRow } from "#features/runs/tables.ts";
import type { Run } from "#features/runs/types.ts";
import type { ProjectAccess } from "#features/tasks/tasks.ts";
import type { FailedRun, News } from "./news.ts";

export interface History {
  commit: string;
  branch: string | undefined;
  passed: string | null;
  /** `ID subject (author)`, newest first: the commits since `passed`, or without one the latest. */
  lines: string[];
  isCut: boolean;
}

/** What a failed run left to go by. */
export interface Evidence {
  path: string;
  row: RunRow;
  run: Run;
  tail: string;
  /** Undefined outside a repository. */
  history: History | undefined;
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

/** Reads all that there is, whoever may see it: pass the result through `cleared`. `unlinked` folders' commits stay out of the root's. */
export async function gather(
  deps: Base & RunServices,
  { failed }: News,
  unlinked: string[],
): Promise<Finding[]> {
  const parts = failed ?? [];
  const findings = await Promise.all(
    parts
      .slice(0, mostSteps)
      .map((part) =>
        typeof part === "string" ? `A ${part} step failed; the run shows why.` : read(deps, part, unlinked),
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

async function read(
  { config, runs, runOutput }: Base & RunServices,
  failed: FailedRun,
  unlinked: string[],
): Promise<Finding> {
  const { runId, path, passed } = failed;
  const row = runs.byId(runId);
  if (!row) return "The run has since been deleted.";
  const [{ output }, history] = await Promise.all([
    runOutput.tail(runId, tailLines),
    path === rootFolder
      ? historyOf(config.workspace, passed, unlinked)
      : historyOf(join(config.workspace, path), passed, []),
  ]);
  return { history, path, row, run: runs.view(row), tail: output.slice(-tailCharacters).toWellFormed() };
}

/** From the start of the last pass to now, which also has the culprit when a job pulls before it works. */
async function historyOf(
  cwd: string,
  passed: string | null,
  leftOut: string[],
): Promise<History | undefined> {
  // The folder may have left the disk.
  const linesOf = async (...args: string[]): Promise<string[] | undefined> =>
    (await git(cwd, args).catch(() => undefined))?.split("\n").filter(Boolean);
  const format = ["--no-commit-header", "--format=%h %s (%an)"];
  // Only this directory's: the project may have no link to the rest of the repository.
  const paths = [".", ...leftOut.map((folder) => `:(literal,exclude)${folder}`)];
  const log = (range: string, most: number): Promise<string[] | undefined> =>
    linesOf("rev-list", ...format, `--max-count=${most}`, range, "--", ...paths);

  const [commit, ref] = (await linesOf("rev-parse", "HEAD", "--symbolic-full-name", "HEAD")) ?? [];
  if (!commit) return undefined;
  const branch = ref?.match(/^refs\/heads\/(.+)/)?.[1];
  // After a forced push and a clean-up, git may no longer have the commit that passed.
  const since = passed === commit ? [] : passed && (await log(`${passed}..${commit}`, mostCommits + 1));
  if (!since) return { commit, branch, passed: null, lines: (await log(commit, 5)) ?? [], isCut: false };
  return { commit, branch, passed, lines: since.slice(0, mostCommits), isCut: since.length > mostCommits };
}
