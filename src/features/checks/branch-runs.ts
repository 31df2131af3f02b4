import { existsSync } from "node:fs";
import pLimit from "p-limit";
import type { Base } from "#core/base.ts";
import { conflict } from "#core/errors.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { RunRow } from "#features/runs/tables.ts";
import {
  branchCheck,
  type Launch,
  type RunEnding,
  type RunExtension,
  type RunRequest,
} from "#features/runs/types.ts";
import type { TaskAccess } from "#features/tasks/tasks.ts";
import { newId } from "#lib/ids.ts";
import { log } from "#lib/log.ts";
import { planBranch } from "./branch-plan.ts";
import { findBranch } from "./remote.ts";
import type { Sightings } from "./sightings.ts";
import type { CheckStore, PlacedCheck } from "./store.ts";
import type { CheckRun } from "./tables.ts";
import { requireRepository } from "./tree.ts";
import type { Worktrees } from "./worktrees.ts";

type Deps = Base &
  FolderServices &
  RunServices & { store: CheckStore; sightings: Sightings; worktrees: Worktrees };

/** Runs checks on the head of a task's branch, in a worktree that goes with the run. */
export class BranchRuns implements RunExtension {
  private readonly limit = pLimit(4);

  constructor(private readonly deps: Deps) {}

  /** The worktree comes first: its files say whether the run takes approval, and are then what was approved. */
  async start(
    { actor, task }: TaskAccess,
    check: PlacedCheck & { branch: string },
    request: RunRequest,
  ): Promise<RunRow> {
    const { config, db, folders, runs, store, sightings, worktrees } = this.deps;
    const { folder, job, branch: name } = check;
    const target = runs.check(actor, request);
    const directory = folders.directory(actor, request);
    const [repository, branch] = await Promise.all([
      requireRepository(target.cwd, folder),
      findBranch(target.cwd, folder, name),
    ]);

    const original = { target, name: job, directory, repository, workspace: config.workspace };
    const id = newId();
    try {
      const { commitId, plan } = await this.limit(() =>
        worktrees.make(id, actor, { repository, branch }, async (worktree) => ({
          commitId: worktree.commit,
          plan: await planBranch(actor, original, worktree, name),
        })),
      );
      sightings.remember(check, { commit: commitId, changed: [] });
      return db.atomically(() => {
        const last = store.latest(check);
        // The row comes before the run, as a request for approval is made from it.
        store.addRun({ runId: id, taskId: task.id, folder, job, branch: name, commitId, plan });
        return runs.start(actor, request, {
          id,
          origin: { kind: branchCheck, id: task.id },
          lane: name,
          hold: plan.changed.length > 0,
          // A run of an earlier head can prove nothing any more.
          whenBusy: last?.commitId === commitId ? "refuse" : "replace",
        });
      });
    } catch (error) {
      await worktrees.remove(id);
      throw error;
    }
  }

  locate(launch: Launch): void {
    if (launch.run.origin?.kind !== branchCheck) return;
    const plan = this.deps.store.run(launch.run.id)?.plan;
    if (!plan || !existsSync(plan.cwd)) throw conflict("the branch's worktree is gone; run the check again");
    Object.assign(launch, { command: plan.command, cwd: plan.cwd, withSecrets: false });
  }

  /** The executor removes the worktree next, as part of the run's scratch directory. */
  async finish({ run }: RunEnding): Promise<void> {
    if (run.origin?.kind === branchCheck) await this.deps.worktrees.unlock(run.id);
  }

  /** In the transaction that stores the end of a branch's run. */
  ended(run: RunRow, row: CheckRun): void {
    const { db, store, worktrees } = this.deps;
    store.updateRun(row, { plan: null });
    // The executor cleans up only after runs that it began.
    if (!run.startedAt) db.afterCommit(() => worktrees.remove(run.id).catch(log.error));
  }
}
