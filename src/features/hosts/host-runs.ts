import { and, desc, eq, gt, lt, type SQL, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { pageOf } from "#core/page.ts";
import type { RunPage } from "#features/runs/history.ts";
import type { RunServices } from "#features/runs/index.ts";
import { type RunRow, runs } from "#features/runs/tables.ts";
import { once } from "#lib/once.ts";
import { shorten } from "#lib/shorten.ts";
import { hostRuns } from "./tables.ts";

interface Paging {
  limit: number;
  cursor?: string | null;
}

/** Which runs were on which host, and which were parts of a run on a tag. */
export class HostRuns {
  private readonly hostOfRun = once(() =>
    this.deps.db
      .select({ id: hostRuns.hostId })
      .from(hostRuns)
      .where(eq(hostRuns.runId, sql.placeholder("runId")))
      .prepare(),
  );

  constructor(private readonly deps: Base & RunServices) {}

  link(row: typeof hostRuns.$inferInsert): void {
    this.deps.db.insert(hostRuns).values(row).onConflictDoNothing().run();
  }

  hostIdOf(runId: string): string | undefined {
    return this.hostOfRun().get({ runId })?.id ?? undefined;
  }

  /** With no check of who asks. */
  children(parentId: string): Array<{ run: RunRow; hostId: string | null }> {
    return this.joined(eq(hostRuns.parentId, parentId)).orderBy(hostRuns.runId).all();
  }

  /** Newest first. */
  ofHost(actor: Actor, hostId: string, { limit, cursor }: Paging): RunPage {
    const matches = and(eq(hostRuns.hostId, hostId), cursor ? lt(hostRuns.runId, cursor) : undefined);
    return this.page(actor, matches, desc(hostRuns.runId), limit);
  }

  /** In the order of their hosts' names. */
  ofParent(actor: Actor, parentId: string, { limit, cursor }: Paging): RunPage {
    const matches = and(eq(hostRuns.parentId, parentId), cursor ? gt(hostRuns.runId, cursor) : undefined);
    return this.page(actor, matches, sql`${hostRuns.runId}`, limit);
  }

  private joined(where: SQL | undefined) {
    return this.deps.db
      .select({ run: runs, hostId: hostRuns.hostId })
      .from(hostRuns)
      .crossJoin(runs)
      .where(and(eq(runs.id, hostRuns.runId), where));
  }

  private page(actor: Actor, matches: SQL | undefined, order: SQL, limit: number): RunPage {
    const rows = this.joined(and(matches, this.deps.runAccess.seen(actor)))
      .orderBy(order)
      .limit(limit + 1)
      .all();
    const shown = rows.map(({ run }) =>
      this.deps.runs.view({ ...run, args: run.args.slice(0, 20).map((word) => shorten(word, 200)) }),
    );
    const { items, cursor } = pageOf(shown, limit, ({ id }) => id);
    return { runs: items, cursor };
  }
}
