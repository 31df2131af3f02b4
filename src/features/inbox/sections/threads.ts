import { and, desc, eq, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { Cursors } from "#core/cursor.ts";
import { type Page, pageOf } from "#core/page.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import { threads } from "#features/threads/tables.ts";
import { threadPath } from "#features/threads/views.ts";
import { once } from "#lib/once.ts";
import type { InboxItem, Section } from "../items.ts";

/** The user's threads whose agent has asked something or has failed, the most recently active first. */
export class WaitingThreads implements Section {
  private readonly waiting = once(() => {
    const { id, title, status, projectId, lastActivityAt } = threads;
    const where = and(
      eq(threads.userId, sql.placeholder("userId")),
      // Spelled as in the index `threads_waiting`, or SQLite would not use it.
      sql`status IN ('needs_attention', 'failed') AND NOT is_done AND deleted_at IS NULL`,
      sql`+${projectId} IN (SELECT value FROM json_each(${sql.placeholder("projects")}))`,
      sql`(${lastActivityAt}, ${id}) < (${sql.placeholder("at")}, ${sql.placeholder("id")})`,
    );
    return this.deps.db
      .select({ id, title, status, projectId, at: lastActivityAt })
      .from(threads)
      .where(where)
      .orderBy(desc(lastActivityAt), desc(id))
      .limit(sql.placeholder("limit"))
      .prepare();
  });

  constructor(private readonly deps: Base & ProjectServices) {}

  page(actor: Actor, limit: number, cursor?: string | null): Page<InboxItem> {
    const names = new Map(this.deps.projects.list(actor).map(({ id, name }) => [id, name]));
    const cursors = new Cursors("threads");
    const [at = "~", id = ""] = cursors.read(cursor)?.split(" ") ?? [];
    const projects = JSON.stringify([...names.keys()]);
    const items = this.waiting()
      .all({ userId: actor.userId, projects, at, id, limit: limit + 1 })
      .map(({ status, projectId, ...row }) => ({
        ...row,
        detail: names.get(projectId) as string,
        state: status as string,
        page: threadPath(row.id),
      }));
    return pageOf(items, limit, (last) => cursors.write(`${last.at} ${last.id}`));
  }
}
