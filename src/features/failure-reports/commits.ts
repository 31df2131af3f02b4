import { and, eq, sql } from "drizzle-orm";
import type { Base } from "#core/base.ts";
import { git, headArguments } from "#features/folders/git.ts";
import type { RunRow } from "#features/runs/tables.ts";
import type { Launch, RunExtension } from "#features/runs/types.ts";
import type { WorkflowServices } from "#features/workflows/index.ts";
import { once } from "#lib/once.ts";
import type { FailedRun } from "./news.ts";
import { type Outcomes, workflowSubject } from "./outcomes.ts";
import type { ReportingSettings } from "./reporting.ts";
import { reportCommits } from "./tables.ts";

type Deps = Base & WorkflowServices & { outcomes: Outcomes; reportingSettings: ReportingSettings };

/** Keeps the commit of the last pass of whatever reports. It is read at the start, as a run may be long. */
export class PassedCommits implements RunExtension {
  private readonly markPassed = once(() =>
    this.deps.db
      .update(reportCommits)
      .set({ passed: sql`${reportCommits.latest}`, latest: null })
      .where(eq(reportCommits.subject, sql.placeholder("subject")))
      .prepare(),
  );

  constructor(private readonly deps: Deps) {}

  async prepare({ run, target }: Launch): Promise<void> {
    const subjects = [...this.reportingSubjects(run)];
    if (subjects.length === 0) return;
    const latest = (await git(target.cwd, headArguments)) ?? null;
    this.deps.db
      .insert(reportCommits)
      .values(subjects.map((subject) => ({ subject, path: run.path, latest })))
      .onConflictDoUpdate({ target: [reportCommits.subject, reportCommits.path], set: { latest } })
      .run();
  }

  notePass(subject: string): void {
    this.markPassed().run({ subject });
  }

  failedRun(subject: string, { id: runId, path }: RunRow): FailedRun {
    const isOwn = and(eq(reportCommits.subject, subject), eq(reportCommits.path, path));
    const row = this.deps.db.select().from(reportCommits).where(isOwn).get();
    return { runId, path, commit: row?.latest ?? null, passed: row?.passed ?? null };
  }

  /** Of the run's job and of the workflows around it, those that report. */
  private *reportingSubjects(run: RunRow): Generator<string> {
    const { outcomes, reportingSettings, workflowRuns } = this.deps;
    const own = reportingSettings.of(run) && outcomes.subjectOf(run);
    if (own) yield own;
    let around = run.origin?.kind === "workflow" ? workflowRuns.byId(run.origin.id) : undefined;
    while (around) {
      const { workflowId, parentId } = around;
      if (reportingSettings.of({ workflowId })) yield workflowSubject(workflowId);
      around = parentId ? workflowRuns.byId(parentId) : undefined;
    }
  }
}
