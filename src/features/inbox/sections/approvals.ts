import type { Actor } from "#core/actor.ts";
import { Cursors } from "#core/cursor.ts";
import { type Page, pageOf } from "#core/page.ts";
import type { ApprovalServices } from "#features/approvals/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import { shorten } from "#lib/shorten.ts";
import type { InboxItem, Section } from "../items.ts";

/** The runs that the user may approve, the longest waiting first. */
export class WaitingApprovals implements Section {
  constructor(private readonly deps: ApprovalServices & RunServices) {}

  page(actor: Actor, limit: number, cursor?: string | null): Page<InboxItem> {
    const { approvals, runs } = this.deps;
    const cursors = new Cursors("approvals");
    const after = cursors.read(cursor) ?? "";
    const items = Iterator.from(approvals.waitingFor(actor))
      .filter(({ id }) => id > after)
      .map((row) => runs.view(row))
      .map(({ id, name, state, args, reason, user, createdAt }) => ({
        id,
        title: shorten([name, ...args].join(" "), 200),
        detail: shorten(reason ?? "", 200),
        state,
        from: user,
        at: createdAt,
        page: `/runs/${id}`,
      }));
    return pageOf(items, limit, ({ id }) => cursors.write(id));
  }
}
