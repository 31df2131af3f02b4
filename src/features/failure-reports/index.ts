import type { Base } from "#core/base.ts";
import type { AuthServices } from "#features/auth/index.ts";
import type { FolderSettingServices } from "#features/folder-settings/index.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { MachineServices } from "#features/machines/index.ts";
import type { ProjectAgentServices } from "#features/project-agents/index.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import type { ThreadServices } from "#features/threads/index.ts";
import type { UserServices } from "#features/users/index.ts";
import type { WorkflowServices } from "#features/workflows/index.ts";
import { PassedCommits } from "./commits.ts";
import { FixThreads } from "./fix-threads.ts";
import { Outcomes } from "./outcomes.ts";
import { ReportQueue } from "./queue.ts";
import { Reporter } from "./reporter.ts";
import { ReportingSettings } from "./reporting.ts";
import { Standbys } from "./standbys.ts";
import { ReportStore } from "./store.ts";
import { ReportingViews } from "./views.ts";

export interface FailureReportServices {
  outcomes: Outcomes;
  reportingSettings: ReportingSettings;
  reportingViews: ReportingViews;
  standbys: Standbys;
}

type Deps = Base &
  UserServices &
  AuthServices &
  ProjectServices &
  ProjectAgentServices &
  FolderServices &
  FolderSettingServices &
  RunServices &
  TaskServices &
  MachineServices &
  ThreadServices &
  WorkflowServices;

export function createFailureReports(deps: Deps): FailureReportServices {
  const outcomes = new Outcomes(deps);
  const reportingSettings = new ReportingSettings(deps);
  const parts = { ...deps, outcomes, reportingSettings, store: new ReportStore(deps.db) };
  const commits = new PassedCommits(parts);
  const standbys = new Standbys(parts);
  const fixThreads = new FixThreads({ ...parts, standbys });
  const queue = new ReportQueue({ ...parts, commits, reporter: new Reporter({ ...parts, fixThreads }) });

  deps.runs.extend(commits);
  outcomes.listen((outcome) => queue.take(outcome));
  standbys.withdrawn.add((standby) => fixThreads.noteWithdrawal(standby));
  deps.taskHooks.saved.add((access, before) => fixThreads.noteSaved(access, before));
  deps.threadSteps.turnEnded.add((threadId) => fixThreads.noteTurnEnd(threadId));
  deps.machineLinks.removed.add(({ id }) => standbys.forgetMachine(id));
  deps.lifecycle.onStart(() => queue.wake());
  deps.lifecycle.onStop(() => queue.close());

  return { outcomes, reportingSettings, reportingViews: new ReportingViews(parts), standbys };
}
