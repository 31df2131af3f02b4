import { and, desc, eq, exists, isNotNull, isNull, lt, or, type SQL, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { Cursors } from "#core/cursor.ts";
import { type Page, pageOf } from "#core/page.ts";
import type { Outcome } from "#features/failure-reports/outcomes.ts";
import type { RunServices } from "#features/runs/index.ts";
import { type RunRow, runs } from "#features/runs/tables.ts";
import { type WorkflowRunRow, workflowRuns } from "#features/workflows/tables.ts";
import { inSeenRun } from "#features/workflows/visibility.ts";
import { once } from "#lib/once.ts";
import { shorten } from "#lib/shorten.ts";
import { announceInbox } from "../announce.ts";
import { setDismissed } from "../dismiss.ts";
import type { DismissibleSection, InboxItem } from "../items.ts";
import { failedRuns } from "../tables.ts";

const { seq, subject, userId, failures } = failedRuns;
const isItsWorkflowRun = eq(workflowRuns.id, failedRuns.workflowRunId);

/** The user's last failed run of each job and workflow that has not passed since, the newest first. */
export class Failures implements DismissibleSection {
  private readonly clear = once(() =>
    this.deps.db
      .delete(failedRuns)
      .where(eq(subject, sql.placeholder("subject")))
      .returning({ userId })
      .prepare(),
  );

  constructor(private readonly deps: Base & RunServices) {}

  /** Anyone's pass ends everyone's failures. A step's failure is left to its workflow, which may get over it. */
  record(outcome: Outcome): void {
    const { db, events } = this.deps;
    if (outcome.run.state === "ok") this.forget(outcome.subject);
    else if (!outcome.isStep) {
      const own =
        outcome.kind === "job"
          ? {
              userId: outcome.run.userId,
              runSeq: outcome.run.seq,
              path: outcome.run.path,
              job: outcome.run.job,
            }
          : { userId: outcome.run.starter.userId, workflowRunId: outcome.run.id };
      // A new row comes first in the list, and is back in it if the last one was dismissed.
      db.delete(failedRuns)
        .where(and(eq(subject, outcome.subject), eq(userId, own.userId)))
        .run();
      db.insert(failedRuns)
        .values({ ...own, subject: outcome.subject, failures: outcome.failures })
        .run();
      announceInbox(events, own.userId);
    }
  }

  forget(subject: string): void {
    for (const row of this.clear().all({ subject })) announceInbox(this.deps.events, row.userId);
  }

  page(actor: Actor, limit: number, cursor?: string | null): Page<InboxItem> {
    const cursors = new Cursors("failures");
    const before = Number(cursors.read(cursor) ?? Number.MAX_SAFE_INTEGER);
    const { id, name, state, endedAt } = workflowRuns;
    const rows = this.deps.db
      .select({ seq, failures, run: runs, workflowRun: { id, name, state, endedAt } })
      .from(failedRuns)
      .leftJoin(runs, eq(runs.seq, failedRuns.runSeq))
      .leftJoin(workflowRuns, isItsWorkflowRun)
      .where(and(this.seen(actor), eq(failedRuns.isDismissed, false), lt(seq, before)))
      .orderBy(desc(seq))
      .limit(limit + 1)
      .all();
    const items = rows.map((row) => {
      const { detail, ...item } = row.run
        ? this.ofJob(row.run)
        : ofWorkflow(row.workflowRun as WorkflowRunRow);
      const details = [detail, row.failures > 1 && `${row.failures} failures in a row`];
      return { id: String(row.seq), ...item, detail: details.filter(Boolean).join(" · ") };
    });
    return pageOf(items, limit, (last) => cursors.write(last.id));
  }

  setDismissed(actor: Actor, isDismissed: boolean, ids?: number[]): number[] {
    return setDismissed(this.deps.db, failedRuns, this.seen(actor), isDismissed, ids);
  }

  private ofJob(run: RunRow): Omit<InboxItem, "id"> {
    const { id, name, state, error, exitCode, endedAt } = this.deps.runs.view(run);
    const detail = shorten(error ?? (exitCode ? `Exit code ${exitCode}` : ""), 200);
    return { title: name, detail, state, at: endedAt as string, page: `/runs/${id}` };
  }

  private seen(actor: Actor): SQL | undefined {
    const { db, runAccess } = this.deps;
    const seenWorkflowRun = db
      .select({ id: workflowRuns.id })
      .from(workflowRuns)
      .where(and(isItsWorkflowRun, inSeenRun(actor, false)));
    const ofJob = and(isNotNull(failedRuns.job), runAccess.seen(actor, failedRuns));
    return and(eq(userId, actor.userId), or(ofJob, and(isNull(failedRuns.job), exists(seenWorkflowRun))));
  }
}

function ofWorkflow({ id, name, state, endedAt }: WorkflowRunRow): Omit<InboxItem, "id"> {
  return { title: name, detail: "Workflow", state, at: endedAt as string, page: `/workflow-runs/${id}` };
}
