import type { Base } from "#core/base.ts";
import type { ApprovalServices } from "#features/approvals/index.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { KeyServices } from "#features/keys/index.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import { log } from "#lib/log.ts";
import { branchSubject } from "./branch-requests.ts";
import { BranchRuns } from "./branch-runs.ts";
import { CheckLists, censor } from "./check-lists.ts";
import { FolderRuns } from "./folder-runs.ts";
import { Gate } from "./gate.ts";
import { Remotes } from "./remote.ts";
import { Sightings } from "./sightings.ts";
import { Standings } from "./standing.ts";
import { CheckStore } from "./store.ts";
import { TaskRuns } from "./task-runs.ts";
import { Worktrees } from "./worktrees.ts";

export interface CheckServices {
  checkLists: CheckLists;
  checkGate: Gate;
  taskRuns: TaskRuns;
}

export function createChecks(
  deps: Base & ProjectServices & FolderServices & RunServices & ApprovalServices & KeyServices & TaskServices,
): CheckServices {
  const { db, events, lifecycle, runs, approvals, taskHooks, taskHistory, taskDetails } = deps;
  const store = new CheckStore(db, events);
  const remotes = new Remotes(deps);
  const sightings = new Sightings({ ...deps, store, remotes });
  const worktrees = new Worktrees({ ...deps, remotes });
  const parts = { ...deps, store, sightings, worktrees, checkLists: new CheckLists({ ...deps, store }) };
  const { checkLists } = parts;
  const standings = new Standings(parts);
  const gate = new Gate({ ...parts, standings });
  const [folderRuns, branchRuns] = [new FolderRuns(parts), new BranchRuns(parts)];
  const taskRuns = new TaskRuns({ ...parts, standings, folderRuns, branchRuns });

  taskHooks.registerPreparation((access, tasks, input) => gate.prepare(access, tasks, input));
  taskHooks.checksGiven.add((access, checks, before) => {
    checkLists.set(access, checks);
    if (before?.status === "Done" && access.task.status === "Done") gate.admit(access, before);
  });
  taskHooks.saved.add((access, before) => gate.saved(access, before));
  taskHooks.importingDone.add((access) => gate.requireMayImportDone(access));
  taskHistory.registerCensor(censor);
  taskDetails.register((access) => standings.views(access));

  runs.startForTask = (actor, request, task) => taskRuns.start(actor, request, task);
  runs.extend(folderRuns);
  runs.extend(branchRuns);
  runs.onEnd((run) => {
    const row = store.run(run.id);
    if (row?.branch) branchRuns.ended(run, row);
    else if (row) store.announce(row.folder);
  });
  approvals.registerSubjects((run) => branchSubject(parts, run));

  let sweeping: Promise<void> | undefined;
  lifecycle.onStart(() => {
    sweeping = worktrees.sweep().catch(log.error);
  });
  lifecycle.onStop(() => sweeping);

  return { checkLists, checkGate: gate, taskRuns };
}
