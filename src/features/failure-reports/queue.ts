import { eq } from "drizzle-orm";
import type { Base } from "#core/base.ts";
import { explain } from "#core/explain.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { RunRow } from "#features/runs/tables.ts";
import { log } from "#lib/log.ts";
import { now, second } from "#lib/time.ts";
import type { PassedCommits } from "./commits.ts";
import type { News, Source } from "./news.ts";
import type { Outcome } from "./outcomes.ts";
import type { Reporter } from "./reporter.ts";
import type { ReportingSettings } from "./reporting.ts";
import type { ReportStore } from "./store.ts";
import { reportQueue } from "./tables.ts";

interface Deps extends Base, RunServices {
  reportingSettings: ReportingSettings;
  commits: PassedCommits;
  store: ReportStore;
  reporter: Reporter;
}

/**
 * Reading output and asking git cannot share the transaction that ends a run. So that transaction leaves
 * a row, and the one that writes to the tracker removes it: each outcome arrives once, and in order.
 */
export class ReportQueue {
  private working: Promise<void> = Promise.resolve();
  private retry: Timer | undefined;
  private isOpen = true;

  constructor(private readonly deps: Deps) {}

  /** Call it in the transaction that ends the run. */
  take(outcome: Outcome): void {
    const { db, reportingSettings, commits, store } = this.deps;
    const { subject, result } = outcome;
    const source = sourceOf(outcome);
    const projectId = reportingSettings.of(source)?.projectId;

    let failed: News["failed"] = null;
    if (result === "passed" || result === "recovered") {
      commits.notePass(subject);
      // The failure that a recovery ends may still be in the queue.
      if (!(projectId && result === "recovered") && store.current(subject).length === 0) return;
    } else {
      if (!projectId) return;
      const parts = this.failedParts(outcome);
      const reportsItself = (part: RunRow | string): boolean =>
        typeof part !== "string" && part.declared && reportingSettings.of(part)?.projectId === projectId;
      // One failure is one task, and a job's says more than that of the workflow around it.
      if (outcome.kind === "workflow" && parts.every(reportsItself)) return;
      failed = parts.map((part) => (typeof part === "string" ? part : commits.failedRun(subject, part)));
    }
    const news = { subject, source, ...this.caption(outcome), at: outcome.run.endedAt ?? now(), failed };
    db.insert(reportQueue).values({ news }).run();
    db.afterCommit(() => this.wake());
  }

  wake(): void {
    this.working = this.working.then(() => this.drain());
  }

  async close(): Promise<void> {
    this.isOpen = false;
    await this.working;
    clearTimeout(this.retry);
  }

  private async drain(): Promise<void> {
    const { db } = this.deps;
    clearTimeout(this.retry);
    try {
      while (this.isOpen) {
        const next = db.select().from(reportQueue).orderBy(reportQueue.seq).limit(1).get();
        if (!next) return;
        await this.deliver(next);
      }
    } catch (error) {
      log.error("failure reports:", error);
      this.retry = setTimeout(() => this.wake(), 5 * second);
    }
  }

  private async deliver({ seq, news }: typeof reportQueue.$inferSelect): Promise<void> {
    const { db, reporter } = this.deps;
    const remove = (): void => void db.delete(reportQueue).where(eq(reportQueue.seq, seq)).run();
    try {
      const write = await reporter.prepare(news);
      db.atomically(() => {
        write();
        remove();
      });
    } catch (error) {
      // A full disk passes. Whatever else is wrong with one report must not hold up those behind it.
      const { code, message } = explain(error);
      if (code === "storage_full") throw error;
      log.warn(`${news.name} was not reported: ${message}`);
      remove();
    }
  }

  private failedParts(outcome: Outcome): Array<RunRow | string> {
    if (outcome.kind === "job") return [outcome.run];
    return outcome.failedSteps.map(
      ({ step, ref }) => (step.kind === "job" && ref && this.deps.runs.byId(ref)) || step.kind,
    );
  }

  private caption({ kind, run }: Outcome): Pick<News, "name" | "page"> {
    return kind === "job"
      ? { name: this.deps.runs.view(run).name, page: `/runs/${run.id}` }
      : { name: run.name, page: `/workflow-runs/${run.id}` };
  }
}

function sourceOf({ kind, run }: Outcome): Source {
  return kind === "job"
    ? { path: run.path, job: run.job, declared: run.declared }
    : { workflowId: run.workflowId };
}
