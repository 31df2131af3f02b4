import type { Actor } from "#core/actor.ts";
import { refusalOf } from "#core/errors.ts";
import { seesFolder } from "#core/folder-scope.ts";
import { type Page, pageOf } from "#core/page.ts";
import type { FolderSettingServices } from "#features/folder-settings/index.ts";
import type { ProjectAgentServices } from "#features/project-agents/index.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import type { TaskAddress } from "#features/tasks/details.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import type { Status } from "#features/tasks/values.ts";
import type { UserServices } from "#features/users/index.ts";
import type { WorkflowServices } from "#features/workflows/index.ts";
import type { StepState } from "#features/workflows/steps.ts";
import type { Source } from "./news.ts";
import { isFailure, workflowSubject } from "./outcomes.ts";
import type { ReportingSettings } from "./reporting.ts";
import type { ReportStore } from "./store.ts";
import type { Report } from "./tables.ts";

export interface ReportingView {
  /** Absent when the project is hidden from the caller, or deleted. */
  project?: { projectId: string; key: string; name: string };
  agent?: { projectAgentId: string; name: string };
  reporter: string;
  /** Why no failure is reported now. */
  obstacle: string | null;
  /** The directories whose output stays out of the project. */
  unlinked: string[];
}

export interface ReportView
  extends TaskAddress,
    Pick<Report, "state" | "failures" | "openedAt" | "failedAt"> {
  reportId: string;
  name: string;
  status: Status;
}

export interface FolderReporting {
  /** Null when failures go nowhere. */
  reporting: ReportingView | null;
  /** Whether that is set on a folder around this one. */
  isInherited: boolean;
  /** The jobs that have a setting of their own. */
  jobs: Record<string, ReportingView | null>;
}

export interface WorkflowReporting {
  reporting: ReportingView | null;
  reports: ReportView[];
}

export interface RunReports {
  reports: ReportView[];
  /** For a failure that went to no task: why none would now. */
  obstacle: string | null;
}

type Deps = UserServices &
  ProjectServices &
  ProjectAgentServices &
  FolderSettingServices &
  TaskServices &
  WorkflowServices & { reportingSettings: ReportingSettings; store: ReportStore };

const pageSize = 50;

/** Where a job or a workflow reports, and how that stands. Callers check that the actor sees the source. */
export class ReportingViews {
  constructor(private readonly deps: Deps) {}

  ofFolder(actor: Actor, path: string): FolderReporting {
    const own = this.deps.folderSettings.rulesOf(path);
    const ofJob = (job: string): ReportingView | null => this.setting(actor, { path, job, declared: true });
    // No job has this name, so it gets what the folder's jobs get.
    const reporting = ofJob("");
    const jobs = (own?.jobs ?? []).filter((job) => job.reporting).map(({ id }) => [id, ofJob(id)]);
    return { reporting, isInherited: reporting !== null && !own?.reporting, jobs: Object.fromEntries(jobs) };
  }

  ofWorkflow(actor: Actor, workflowId: string): WorkflowReporting {
    const current = this.deps.store.current(workflowSubject(workflowId));
    return { reporting: this.setting(actor, { workflowId }), reports: [...this.seen(actor, current)] };
  }

  inDirectory(actor: Actor, path: string, cursor?: string | null): Page<ReportView> {
    const current = this.deps.store.inDirectory(path, cursor ?? "");
    return pageOf(this.seen(actor, current), pageSize, ({ reportId }) => reportId);
  }

  /** `subject` is undefined for a run that does not count. */
  ofRun(
    actor: Actor,
    subject: string | undefined,
    source: Source,
    run: { state: StepState; endedAt: string | null },
  ): RunReports {
    if (!subject || !run.endedAt || !(run.state === "ok" || isFailure(run)))
      return { reports: [], obstacle: null };
    const covering = this.deps.store.covering(subject, run.endedAt);
    const isUntold = covering.length === 0 && isFailure(run);
    return {
      reports: [...this.seen(actor, covering)],
      obstacle: (isUntold && this.setting(actor, source)?.obstacle) || null,
    };
  }

  private setting(actor: Actor, source: Source): ReportingView | null {
    const { users, projects, projectAgents, workflows, reportingSettings } = this.deps;
    const reporting = reportingSettings.of(source);
    if (!reporting) return null;
    const standing = {
      reporter: users.nameOf(reporting.reporter.userId),
      obstacle: refusalOf(() => reportingSettings.access(reporting, source)),
    };
    const [project] = projects.matching(actor, reporting.projectId);
    if (!project) return { ...standing, unlinked: [] };

    const agent = reporting.agentId ? projectAgents.byId(reporting.agentId) : undefined;
    const paths = "workflowId" in source ? (workflows.byId(source.workflowId)?.paths ?? []) : [source.path];
    return {
      project: { projectId: project.id, key: project.key, name: project.name },
      agent: agent && { projectAgentId: agent.id, name: agent.name },
      ...standing,
      unlinked: paths.filter((path) => !seesFolder(project, path)),
    };
  }

  private *seen(actor: Actor, reports: Report[]): Generator<ReportView> {
    const { projects, tasks, taskDetails } = this.deps;
    for (const { id: reportId, projectId, taskId, state, failures, openedAt, failedAt } of reports) {
      const [project] = projects.matching(actor, projectId);
      const task = project && tasks.byId(taskId);
      if (!project || !task || task.state === "deleted") continue;
      const about = { ...taskDetails.address(project, task), name: task.name, status: task.status };
      yield { reportId, ...about, state, failures, openedAt, failedAt };
    }
  }
}
