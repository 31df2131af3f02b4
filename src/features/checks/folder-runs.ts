import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { AppError, conflict } from "#core/errors.ts";
import { type JobFiles, jobFiles, stampOf } from "#features/approvals/job-files.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { JobIdentity } from "#features/folders/types.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { RunRow } from "#features/runs/tables.ts";
import type { Launch, RunEnding, RunExtension, RunRequest } from "#features/runs/types.ts";
import type { Check } from "#features/tasks/fields.ts";
import type { TaskAccess } from "#features/tasks/tasks.ts";
import { nameOf } from "./check-lists.ts";
import type { Sightings } from "./sightings.ts";
import type { CheckStore } from "./store.ts";
import type { CheckRun } from "./tables.ts";
import { readTree, withTargets } from "./tree.ts";

type Deps = Base & FolderServices & RunServices & { store: CheckStore; sightings: Sightings };

type Finding = Pick<CheckRun, "commitId" | "stamp" | "flaw">;

/** Stands until the end has been looked at, so that a run which nobody saw end proves nothing. */
const unfinished = "its tree was not looked at when it ended";

/**
 * Looks at the tree before and after each run of a check's job in its own folder. Whoever started
 * it, a run proves its commit if nothing moved in between.
 */
export class FolderRuns implements RunExtension {
  constructor(private readonly deps: Deps) {}

  /** Refuses a run that could prove nothing. */
  async start({ actor, task }: TaskAccess, check: Check, request: RunRequest): Promise<RunRow> {
    const { db, config, runs, store, sightings } = this.deps;
    const target = runs.check(actor, request);
    const tree = await readTree(target.cwd, check.folder, config.dataDir);
    const changed = tree.changed.length > 0 ? tree.changed : tree.untracked(this.filesOf(actor, target).own);
    if (changed.length > 0) {
      const changes = sightings.describeChanges(actor, changed);
      throw conflict(
        `a run of ${nameOf(check)} would prove nothing, as the tree has ${changes}; commit them first`,
      );
    }
    return db.atomically(() => {
      const run = runs.start(actor, request);
      store.addRun({ ...check, runId: run.id, taskId: task.id, branch: "", flaw: "it never began" });
      return run;
    });
  }

  async locate({ run, actor }: Launch): Promise<void> {
    const row = this.deps.store.run(run.id) ?? this.adopt(run);
    if (!row || row.branch) return;
    const finding = await this.examine(actor, run);
    this.deps.store.updateRun(row, { ...finding, flaw: finding.flaw ?? unfinished });
  }

  async finish({ run, actor, notice }: RunEnding): Promise<void> {
    const { store } = this.deps;
    const row = store.run(run.id);
    if (!row || row.branch || !actor) return;
    const flaw = row.flaw === unfinished ? changeSince(row, await this.examine(actor, run)) : row.flaw;
    store.updateRun(row, { flaw });
    if (flaw && row.taskId && run.state === "ok") notice(`This run does not count as a check: ${flaw}.`);
  }

  /** Arguments could make a job do anything else. */
  private adopt({ id: runId, path: folder, job, args }: RunRow): CheckRun | undefined {
    const { store } = this.deps;
    if (args.length > 0 || !store.isInUse({ folder, job })) return undefined;
    return store.addRun({ runId, folder, job, branch: "", flaw: unfinished });
  }

  private async examine(actor: Actor, run: RunRow): Promise<Finding> {
    const { config, sightings } = this.deps;
    try {
      const { own, all } = this.filesOf(actor, run);
      const tree = await readTree(sightings.cwdOf(run.path), run.path, config.dataDir);
      let flaw: string | null = null;
      if (tree.changed.length > 0) flaw = "the tree had uncommitted changes";
      else if (tree.untracked(own).length > 0) flaw = "its job's file was not committed";
      return { commitId: tree.commit, stamp: stampOf([...withTargets(all), tree.headLog]), flaw };
    } catch (error) {
      if (error instanceof AppError) return { commitId: null, stamp: null, flaw: error.message };
      throw error;
    }
  }

  private filesOf(actor: Actor, { path, job }: Pick<JobIdentity, "path" | "job">): JobFiles {
    return jobFiles(this.deps.folders.directory(actor, { folder: path }), job);
  }
}

function changeSince(start: Finding, end: Finding): string | null {
  if (end.commitId && end.commitId !== start.commitId) return "the commit changed while it ran";
  if (end.flaw) return `${end.flaw} when it ended`;
  return end.stamp === start.stamp ? null : "HEAD or its job's files were touched while it ran";
}
