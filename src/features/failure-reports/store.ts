import { and, count, eq, gt, gte, lte, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "#db/database.ts";
import { once } from "#lib/once.ts";
import { day, fromNow } from "#lib/time.ts";
import { failureReports, type Report } from "./tables.ts";

/** Written out, so that SQLite sees that its partial index fits. */
const isCurrent = sql`${failureReports.state} <> 'over'`;

/** The rows of reports. It checks nobody's rights. */
export class ReportStore {
  private readonly ofSubject = once(() =>
    this.db
      .select()
      .from(failureReports)
      .where(and(eq(failureReports.subject, sql.placeholder("subject")), isCurrent))
      .prepare(),
  );

  private readonly byTask = once(() => this.selectBy("taskId"));
  private readonly byThread = once(() => this.selectBy("threadId"));

  constructor(private readonly db: Db) {}

  /** One at most for each project; several when the subject has been pointed at another while it failed. */
  current(subject: string): Report[] {
    return this.ofSubject().all({ subject });
  }

  currentIn(subject: string, projectId: string): Report | undefined {
    return this.current(subject).find((report) => report.projectId === projectId);
  }

  /** The current ones of a directory's jobs, the oldest first. */
  inDirectory(path: string, after: string): Report[] {
    const { id } = failureReports;
    const isWanted = and(eq(failureReports.path, path), isCurrent, gt(id, after));
    return this.db.select().from(failureReports).where(isWanted).orderBy(id).all();
  }

  /** Those that were told of a run which ended at `time`. */
  covering(subject: string, time: string): Report[] {
    const { openedAt, failedAt, passedAt } = failureReports;
    const spans = and(lte(openedAt, time), or(gte(failedAt, time), gte(passedAt, time)));
    const isWanted = and(eq(failureReports.subject, subject), spans);
    return this.db.select().from(failureReports).where(isWanted).all();
  }

  ofTask(taskId: string): Report | undefined {
    return this.byTask().get({ taskId });
  }

  ofThread(threadId: string): Report | undefined {
    return this.byThread().get({ threadId });
  }

  ofStandby(standbyId: string): Report[] {
    return this.db.select().from(failureReports).where(eq(failureReports.standbyId, standbyId)).all();
  }

  tasksToday(subject: string): number {
    return this.openedToday(eq(failureReports.subject, subject));
  }

  threadsToday(standbyId: string): number {
    return this.openedToday(eq(failureReports.standbyId, standbyId));
  }

  add(report: typeof failureReports.$inferInsert): void {
    this.db.insert(failureReports).values(report).run();
  }

  update({ id }: Report, changes: Partial<Report>): void {
    this.db.update(failureReports).set(changes).where(eq(failureReports.id, id)).run();
  }

  private selectBy(column: "taskId" | "threadId") {
    const matches = eq(failureReports[column], sql.placeholder(column));
    return this.db.select().from(failureReports).where(matches).prepare();
  }

  /** In the last 24 hours. */
  private openedToday(condition: SQL): number {
    const isRecent = and(condition, gt(failureReports.openedAt, fromNow(-day)));
    return this.db.select({ opened: count() }).from(failureReports).where(isRecent).get()?.opened ?? 0;
  }
}
