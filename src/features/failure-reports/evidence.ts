import type { Base } from "#core/base.ts";
import { directoryOf, rootFolder, seesFolder } from "#core/folder-scope.ts";
import { git } from "#features/folders/git.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { RunRow } from "#features/runs/tables.ts";
import type { Run } from "#features/runs/types.ts";
import type { ProjectAccess } from "#features/tasks/tasks.ts";
import type { FailedRun, News } from "./news.ts";

type Deps = Base & FolderServices & RunServices;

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

/** Reads all that there is, whoever may see it: pass the result through `cleared`. `linked` are the project's folders. */
export async function gather(deps: Deps, { failed }: News, linked: readonly string[]): Promise<Finding[]> {
  const parts = failed ?? [];
  const findings = await Promise.all(
    parts
      .slice(0, mostSteps)
      .map((part) =>
        typeof part === "string" ? `A ${part} step failed; the run shows why.` : read(deps, part, linked),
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

async function read(deps: Deps, failed: FailedRun, linked: readonly string[]): Promise<Finding> {
  const { config, runs, runOutput } = deps;
  const { runId, path, passed } = failed;
  const row = runs.byId(runId);
  if (!row) return "The run has since been deleted.";
  const leftOut = path === rootFolder ? await unlinkedFolders(deps, linked) : [];
  const [{ output }, history] = await Promise.all([
    runOutput.tail(runId, tailLines),
    historyOf(directoryOf(config.workspace, path), passed, leftOut),
  ]);
  return { history, path, row, run: runs.view(row), tail: output.slice(-tailCharacters).toWellFormed() };
}

/** A link to the root does not stand for the folders inside it. */
async function unlinkedFolders({ folders }: Deps, linked: readonly string[]): Promise<string[]> {
  await folders.ready();
  const isHidden = (id: string): boolean => id !== rootFolder && !seesFolder({ folders: linked }, id);
  return folders.visibleIds({ folders: null }).filter(isHidden);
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
