import type { Base } from "#core/base.ts";
import { AppError } from "#core/errors.ts";
import { isWithin } from "#core/folder-scope.ts";
import type { MachineServices } from "#features/machines/index.ts";
import type { ProjectAgent } from "#features/project-agents/tables.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import { isOpen } from "#features/tasks/readiness.ts";
import type { Task } from "#features/tasks/tables.ts";
import { refOf, type TaskAccess } from "#features/tasks/tasks.ts";
import type { ThreadServices } from "#features/threads/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { codeSpan } from "#lib/markdown.ts";
import { isRefName } from "#lib/ref-name.ts";
import { shorten } from "#lib/shorten.ts";
import { comment } from "./comment.ts";
import type { Evidence } from "./evidence.ts";
import type { ReportingSettings } from "./reporting.ts";
import type { Standbys } from "./standbys.ts";
import type { ReportStore } from "./store.ts";
import type { Report, Standby } from "./tables.ts";
import { assignment } from "./wording.ts";

interface Deps extends Base, UserServices, ProjectServices, TaskServices, MachineServices, ThreadServices {
  reportingSettings: ReportingSettings;
  standbys: Standbys;
  store: ReportStore;
}

type Started = Pick<Report, "standbyId" | "threadId">;

/** The threads in which Project agents work on failures. The task says what became of each. */
export class FixThreads {
  constructor(private readonly deps: Deps) {}

  /** Call it in the transaction that opens the task. */
  start(access: TaskAccess, agent: ProjectAgent, evidence: Evidence[], report: string): Started | undefined {
    const { db, users, standbys, machineLinks } = this.deps;
    const name = codeSpan(agent.name);
    if (agent.archivedAt) return this.excuse(access, `the agent ${name} is archived.`);
    if (evidence.length === 0)
      return this.excuse(access, "this project gets no output for an agent to go by.");

    const isOffline = ({ machineId }: Standby): number => Number(!machineLinks.of(machineId));
    const candidates = standbys.ofProject(access.project.id).filter(({ agentId }) => agentId === agent.id);
    const refusals: string[] = [];
    for (const standby of candidates.sort((a, b) => isOffline(a) - isOffline(b))) {
      const failed = evidence.find(({ path }) => isWithin(path, standby.folder));
      if (!failed) continue;
      try {
        return db.atomically(() => this.startOn(standby, access, failed, report));
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        refusals.push(`- ${machineOf(users.nameOf(standbys.ownerId(standby)))}: ${codeSpan(error.message)}`);
      }
    }
    return this.excuse(
      access,
      refusals.length > 0
        ? `no machine on standby could take it.\n\n${refusals.slice(0, 10).join("\n")}`
        : `nobody has a machine on standby for ${name} in this folder. A member can offer theirs on the Machines page.`,
    );
  }

  /** Takes back a thread that no machine has begun. One at work is its owner's to stop. */
  callOff({ threadId }: Report): boolean {
    const { threadSteps } = this.deps;
    if (!threadId || !threadSteps.isWaiting(threadId)) return false;
    threadSteps.interrupt(threadId);
    return true;
  }

  /** A machine may be offline for days, and must not then start on what a person has settled. */
  noteSaved({ task }: TaskAccess, before: Task | undefined): void {
    if (!before || !isOpen(before) || isOpen(task)) return;
    const report = this.deps.store.ofTask(task.id);
    if (report) this.callOff(report);
  }

  noteWithdrawal({ id }: Standby): void {
    for (const report of this.deps.store.ofStandby(id)) {
      if (this.callOff(report))
        this.remark(report, "The thread did not start: its machine is no longer on standby.");
    }
  }

  /** Only its owner sees a thread, so without this the task would seem to be in hand. */
  noteTurnEnd(threadId: string): void {
    const { store, threadSteps } = this.deps;
    const report = store.ofThread(threadId);
    const outcome = report && threadSteps.outcome(threadId);
    if (!outcome) return;
    store.update(report, { threadId: null });
    if (outcome.state === "failed")
      this.remark(report, `The thread failed: ${codeSpan(shorten(outcome.errorMessage ?? "", 300))}`);
  }

  private startOn(standby: Standby, access: TaskAccess, failed: Evidence, report: string): Started {
    const { standbys, machines, machineLinks, threads, taskEdits } = this.deps;
    const { id, machineId, agentId, target } = standby;
    const owner = standbys.requireConsent(standby);

    const { project, task } = access;
    const refId = refOf(project, task);
    const branch = `fix/${refId.toLowerCase()}`;
    // The checkout may be on any branch, and behind: the failure is on the folder's, as origin has it.
    const startFromOrigin = machines.path(target.pathId).gitRemoteUrl !== null;
    const failing = failed.history?.branch;
    const baseRef = startFromOrigin && failing && isRefName(failing) ? failing : undefined;
    const thread = threads.creation.create(owner, {
      ...target,
      profileId: machineId,
      projectAgentId: agentId,
      taskId: task.id,
      title: shorten(`${refId} ${task.name}`, 199),
      content: assignment(refId, branch, report),
      worktree: { parentPathId: target.pathId, branch, baseRef, startFromOrigin },
    });
    threads.budgets.checkSpend(thread);

    taskEdits.update(access, { assigneeId: owner.userId });
    const when = machineLinks.of(machineId) ? "has started" : "starts once it is online";
    comment(
      this.deps,
      access,
      `A thread on ${machineOf(owner.name)} ${when}, on the branch ${codeSpan(branch)}.`,
    );
    return { standbyId: id, threadId: thread.id };
  }

  private excuse(access: TaskAccess, reason: string): undefined {
    comment(this.deps, access, `No thread has started: ${reason}`);
  }

  private remark(report: Report, text: string): void {
    const access = this.deps.reportingSettings.onTask(report, report.taskId);
    if (access) comment(this.deps, access, text);
  }
}

const machineOf = (owner: string): string => `the machine of ${codeSpan(owner)}`;
