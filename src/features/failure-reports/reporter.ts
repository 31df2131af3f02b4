import type { Base } from "#core/base.ts";
import { refusalOf } from "#core/errors.ts";
import type { Reporting } from "#features/folder-settings/reporting.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { ProjectAgentServices } from "#features/project-agents/index.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import type { Task } from "#features/tasks/tables.ts";
import type { ProjectAccess, TaskAccess } from "#features/tasks/tasks.ts";
import { closedStatuses } from "#features/tasks/values.ts";
import { newId } from "#lib/ids.ts";
import { day } from "#lib/time.ts";
import { comment } from "./comment.ts";
import { cleared, type Finding, gather, isEvidence } from "./evidence.ts";
import type { FixThreads } from "./fix-threads.ts";
import type { News } from "./news.ts";
import type { ReportingSettings } from "./reporting.ts";
import type { ReportStore } from "./store.ts";
import type { Report } from "./tables.ts";
import { account, headline, paragraphs, tally, titleOf } from "./wording.ts";

interface Deps
  extends Base,
    FolderServices,
    RunServices,
    ProjectServices,
    ProjectAgentServices,
    TaskServices {
  reportingSettings: ReportingSettings;
  store: ReportStore;
  fixThreads: FixThreads;
}

/** The task with this number in a day waits for a whole day without a failure. */
const flakyFrom = 5;

const isPowerOfTwo = (number: number): boolean => Number.isInteger(Math.log2(number));

const isClosed = ({ status }: Task): boolean => closedStatuses.includes(status);

/** Whether this pass is one to believe. */
const endsWith = ({ at }: News, { isFlaky, failedAt }: Report): boolean =>
  !isFlaky || Date.parse(at) - Date.parse(failedAt) >= day;

const commitsOf = ({ failed }: News): string =>
  (failed ?? []).flatMap((part) => (typeof part === "string" ? [] : (part.commit ?? []))).join();

/** Opens, adds to and closes the tasks of failures. */
export class Reporter {
  constructor(private readonly deps: Deps) {}

  /** Does what has to wait, and gives the rest to be done in a transaction. That looks at all rights anew. */
  async prepare(news: News): Promise<() => void> {
    const { store, taskHooks, projects, reportingSettings } = this.deps;
    if (news.failed) {
      const reporting = reportingSettings.of(news.source);
      const linked = (reporting && projects.byId(reporting.projectId)?.folders) ?? [];
      const findings = await gather(this.deps, news, linked);
      return () => this.noteFailure(news, findings);
    }
    for (const report of store.current(news.subject)) {
      const access = endsWith(news, report) && this.taskOf(report, news);
      if (access && !isClosed(access.task))
        await taskHooks.prepare(access, [report.taskId], { status: "Done" });
    }
    return () => {
      for (const report of store.current(news.subject)) {
        if (endsWith(news, report)) this.notePass(news, report);
      }
    };
  }

  private noteFailure(news: News, found: Finding[]): void {
    const { reportingSettings, store, tasks } = this.deps;
    const reporting = reportingSettings.of(news.source);
    if (!reporting) return;
    const access = reportingSettings.access(reporting, news.source);
    const findings = cleared(this.deps, access, found);

    const report = store.currentIn(news.subject, reporting.projectId);
    const task = report && tasks.byId(report.taskId);
    // Canceling is how a person says that they know, and want to hear no more until it has passed.
    if (task?.status === "Canceled" && report?.state === "failing") {
      store.update(report, { failures: report.failures + 1, failedAt: news.at });
      return;
    }
    // A held task that someone has closed belongs to the failure before.
    const isSettled = report?.state === "held" && task && isClosed(task);
    if (report && task?.state === "active" && !isSettled) {
      this.addTo({ ...access, task }, report, news, findings);
      return;
    }
    if (report) store.update(report, { state: "over" });
    this.open(access, reporting, news, findings);
  }

  private open(
    access: ProjectAccess,
    { agentId, reporter }: Reporting,
    news: News,
    findings: Finding[],
  ): void {
    const { config, store, taskEdits, projectAgents, fixThreads } = this.deps;
    const { subject, at } = news;
    const isFlaky = store.tasksToday(subject) + 1 >= flakyFrom;
    const report = paragraphs(`${headline(news, config.url)}.`, account(news, findings));
    const outlook = isFlaky
      ? "It keeps failing and passing by turns, so this task stays open until it has passed for a day."
      : "This task closes with the next pass.";
    const agent = agentId ? projectAgents.byId(agentId) : undefined;
    const evidence = findings.filter(isEvidence);
    const task = taskEdits.create(access, {
      name: titleOf(news),
      description: paragraphs(report, outlook),
      taskTypeKey: "bug",
      delegatedToAgentId: agent?.archivedAt ? undefined : agentId,
    });
    store.add({
      id: newId(),
      subject,
      path: "path" in news.source ? news.source.path : null,
      projectId: access.project.id,
      taskId: task.id,
      reporter,
      state: "failing",
      failures: 1,
      commits: commitsOf(news),
      isFlaky,
      openedAt: at,
      failedAt: at,
      ...(agent && fixThreads.start({ ...access, task }, agent, evidence, report)),
    });
  }

  /** The 2nd, 4th, 8th... failure gets a comment, and those between rewrite it: 13 in a week of minutes. */
  private addTo(access: TaskAccess, report: Report, news: News, findings: Finding[]): void {
    const { config, store, taskEdits } = this.deps;
    const { task } = access;
    const failures = report.failures + 1;
    const commits = commitsOf(news);
    const isUnmoved = commits !== "" && commits === report.commits;
    const awaitsMerge = isUnmoved && task.links.some(({ kind }) => kind === "branch");
    const reopens = task.status === "Done" && !awaitsMerge;
    if (reopens) taskEdits.update(access, { status: "To Do" });

    const text = paragraphs(
      `${headline(news, config.url)}. ${tally(failures, report.openedAt)}.`,
      reopens && "So this task is open again.",
      task.status === "Done" &&
        awaitsMerge &&
        "The folder is at the same commit, without this task's branch.",
      account(news, findings),
    );
    const commentId = this.tell(access, report, text, reopens || isPowerOfTwo(failures));
    store.update(report, { state: "failing", failures, commentId, commits, failedAt: news.at });
  }

  private notePass(news: News, report: Report): void {
    const { config, db, store, taskEdits, fixThreads } = this.deps;
    const access = this.taskOf(report, news);
    const isOpen = access && !isClosed(access.task);
    const close = (): unknown => access && db.atomically(() => taskEdits.update(access, { status: "Done" }));
    const isHeld = isOpen && refusalOf(close) !== null;
    fixThreads.callOff(report);

    let { commentId } = report;
    // A held task has heard of a pass already, and needs to hear only that this one closes it.
    if (access && (report.state === "failing" || (isOpen && !isHeld))) {
      // The refusal names folders and files that not everyone in the project may see.
      const sequel = isHeld ? ", but this task's checks keep it open." : ".";
      commentId = this.tell(access, report, headline(news, config.url) + sequel, !isHeld || !report.passedAt);
    }
    store.update(report, { state: isHeld ? "held" : "over", commentId, passedAt: news.at });
  }

  /** Rewrites the comment that told the latest, unless this deserves one of its own. Gives the comment's ID. */
  private tell(access: TaskAccess, { commentId }: Report, text: string, isNews: boolean): string {
    const { taskComments } = this.deps;
    // Someone may have deleted the comment, or it is an earlier reporter's.
    if (commentId && !isNews && !refusalOf(() => taskComments.update(access.actor, commentId, text)))
      return commentId;
    return comment(this.deps, access, text);
  }

  /** Undefined when the task is gone, or nobody is left to write in it. */
  private taskOf(report: Report, { source }: News): TaskAccess | undefined {
    const reporting = this.deps.reportingSettings.of(source);
    return this.deps.reportingSettings.onTask(
      reporting?.projectId === report.projectId ? reporting : report,
      report.taskId,
    );
  }
}
