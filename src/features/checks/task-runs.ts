import type { Actor } from "#core/actor.ts";
import { invalid, refusalOf } from "#core/errors.ts";
import { seesFolder } from "#core/folder-scope.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { RunRow } from "#features/runs/tables.ts";
import type { RunRequest } from "#features/runs/types.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import { refOf, taskPath } from "#features/tasks/tasks.ts";
import type { BranchRuns } from "./branch-runs.ts";
import { type CheckLists, isAmong, nameOf } from "./check-lists.ts";
import type { FolderRuns } from "./folder-runs.ts";
import type { Sightings } from "./sightings.ts";
import { placed, type Standings } from "./standing.ts";
import type { CheckStore } from "./store.ts";

interface Deps extends RunServices, TaskServices {
  store: CheckStore;
  checkLists: CheckLists;
  sightings: Sightings;
  standings: Standings;
  folderRuns: FolderRuns;
  branchRuns: BranchRuns;
}

/** What a run is to checks. */
export interface RunAsCheck {
  branch: string | null;
  commit: string | null;
  /** Null unless it was started for a task that the caller sees. */
  task: { refId: string; name: string; taskPath: string } | null;
}

/** Runs that are started for a task. */
export class TaskRuns {
  constructor(private readonly deps: Deps) {}

  async start(actor: Actor, request: RunRequest, ref: string): Promise<RunRow> {
    const { tasks, store, checkLists, sightings, standings, folderRuns, branchRuns } = this.deps;
    const access = tasks.require(actor, ref, "viewer");
    const own = store.ofTask(access.task.id).filter(({ folder }) => seesFolder(actor, folder));
    const check = checkLists.resolve(actor, request, own);
    if (!isAmong(own, check)) {
      const others = own.length > 0 ? `its checks are ${own.map(nameOf).join(", ")}` : "update_task adds one";
      throw invalid(
        `task: ${nameOf(check)} is not a check of ${refOf(access.project, access.task)}; ${others}`,
      );
    }
    const linked = placed(access.task, check);
    const mayBeMerged = linked.branch !== null && standings.hasPassed(linked);
    const { branch } = mayBeMerged ? standings.follow(linked, await sightings.look(linked)) : linked;
    const asked = { ...check, force: request.force, reason: request.reason };
    return branch === null
      ? folderRuns.start(access, check, asked)
      : branchRuns.start(access, { ...check, branch }, asked);
  }

  /** Null for a run that bears on no check. */
  view(actor: Actor, id: string): RunAsCheck | null {
    const { runs, tasks, store } = this.deps;
    const row = store.run(runs.get(actor, id).id);
    if (!row) return null;
    const view: RunAsCheck = { branch: row.branch || null, commit: row.commitId, task: null };
    refusalOf(() => {
      const { project, task } = tasks.requireOwner(actor, row.taskId ?? undefined, "viewer", "");
      view.task = { refId: refOf(project, task), name: task.name, taskPath: taskPath(project, task) };
    });
    return view;
  }
}
