import { and, count, eq, isNull, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { fail, forbidden, invalid, notFound } from "#core/errors.ts";
import { updater } from "#db/updater.ts";
import { owns } from "#features/machines/machines.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import { newId } from "#lib/ids.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import {
  type Container,
  type Sender,
  type Thread,
  type ThreadRow,
  type ThreadStatus,
  threadBriefs,
  threads,
} from "./tables.ts";

type Changes = Partial<typeof threads.$inferInsert>;
type NewRow = Changes & Pick<ThreadRow, "projectId" | "userId" | "title">;
type Brief = typeof threadBriefs.$inferSelect;

const missing = "Thread not found";

function kindName({ kind }: Container): string {
  return kind === "thread_group" ? "thread group" : "workflow run";
}

/** For what only a thread can do. `inability` finishes the sentence "it ...". */
export function notContainer(row: ThreadRow, inability: string): Thread {
  if (!row.kind) return row;
  throw invalid(`${row.id} is a ${kindName(row)}: it ${inability}; pass it to list_threads and use a member`);
}

/** The rows of threads and containers, and who may read and change them. */
export class ThreadStore {
  private readonly rows = once(() => {
    const { db } = this.deps;
    const id = sql.placeholder("id");
    return {
      update: updater(db, threads),
      byId: db.select().from(threads).where(eq(threads.id, id)).prepare(),
      members: db
        .select()
        .from(threads)
        .where(and(eq(threads.parentId, id), isNull(threads.deletedAt)))
        .orderBy(threads.id)
        .prepare(),
      tally: db
        .select({ status: threads.status, count: count(), costUsd: sql<number>`total(${threads.costUsd})` })
        .from(threads)
        .where(and(eq(threads.parentId, id), isNull(threads.deletedAt)))
        .groupBy(threads.status)
        .prepare(),
      tree: db.select().from(threads).where(eq(threads.rootId, id)).prepare(),
      brief: db.select().from(threadBriefs).where(eq(threadBriefs.threadId, id)).prepare(),
    };
  });

  constructor(private readonly deps: Base & ProjectServices) {}

  /** With no access check; deleted ones too. */
  byId(id: string): ThreadRow | undefined {
    return this.rows().byId.get({ id }) as ThreadRow | undefined;
  }

  /** For an ID stored as a thread's. Rows are never removed, so it has one. */
  thread(id: string): Thread {
    return this.byId(id) as Thread;
  }

  /** The row that stands in the sidebar: the container, if there is one. */
  top(row: ThreadRow): ThreadRow {
    return (row.parentId && this.byId(row.parentId)) || row;
  }

  /** A container's members, or the thread itself. */
  threadsOf(row: ThreadRow): Thread[] {
    return row.kind ? (this.rows().members.all({ id: row.id }) as Thread[]) : [row];
  }

  /** A container's members, summed up by status. */
  tally({ id }: Container): Array<{ status: ThreadStatus | null; count: number; costUsd: number }> {
    return this.rows().tally.all({ id });
  }

  /** Deleted threads too: deleting wins back no budget. */
  tree({ rootId }: Thread): Thread[] {
    return this.rows().tree.all({ id: rootId }) as Thread[];
  }

  brief(threadId: string): Brief {
    return this.rows().brief.get({ id: threadId }) as Brief;
  }

  sender(threadId: string | null): Sender | undefined {
    return threadId ? { threadId, title: this.thread(threadId).title } : undefined;
  }

  /** A thread is its owner's, even to admins, unless it or its container is shared with the project. */
  canRead(actor: Actor, row: ThreadRow): boolean {
    if (!owns(actor, row) && !this.top(row).isShared) return false;
    return this.deps.projects.matching(actor, row.projectId).length > 0;
  }

  readable(actor: Actor, id: string): ThreadRow | undefined {
    const row = this.byId(id);
    return row && !row.deletedAt && this.canRead(actor, row) ? row : undefined;
  }

  require(actor: Actor, id: string): ThreadRow {
    return this.readable(actor, id) ?? fail(notFound(missing));
  }

  requireOwn(actor: Actor, id: string): ThreadRow {
    const row = this.require(actor, id);
    if (!owns(actor, row))
      throw forbidden("this thread is shared with you to read; only its owner can do that");
    return row;
  }

  /** The thread whose turn is acting. The token of a run has no business with threads. */
  acting({ errand }: Actor): Thread | undefined {
    if (!errand) return undefined;
    if (errand.threadId && !errand.runId) return this.thread(errand.threadId);
    throw forbidden("a run's token neither creates nor messages threads");
  }

  insert<Row extends ThreadRow>(row: NewRow): Row {
    const fresh = { id: newId(), createdAt: now(), lastActivityAt: now() };
    const values = { ...fresh, isDone: false, isPinned: false, isShared: false, ...row };
    return this.deps.db.insert(threads).values(values).returning().get() as Row;
  }

  update<Row extends ThreadRow>(row: Row, changes: Changes): Row {
    const { events, projects } = this.deps;
    const saved = this.rows().update(row.id, changes) as Row;
    // Those who lose a share hear of that too.
    const reachesProject = row.isShared || this.top(saved).isShared;
    const inProject = projects.audience(row.projectId);
    events.publish(
      { topic: "threads", id: row.id },
      (actor) => (reachesProject || owns(actor, row)) && inProject(actor),
    );
    return saved;
  }
}
