import { and, desc, eq, inArray, lt, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import { Cursors } from "#core/cursor.ts";
import { type Page, pageOf } from "#core/page.ts";
import { seenKinds } from "#features/notes/access.ts";
import type { UserServices } from "#features/users/index.ts";
import { excerpt } from "#lib/excerpt.ts";
import { once } from "#lib/once.ts";
import { setDismissed } from "../dismiss.ts";
import type { DismissibleSection, InboxItem } from "../items.ts";
import { mentions } from "../tables.ts";
import { type Text, type TextDeps, type Texts, textKinds } from "../texts.ts";

type Row = typeof mentions.$inferSelect;

const batchSize = 25;

/** Where the user was named and has not answered, the newest first. */
export class WaitingMentions implements DismissibleSection {
  private readonly batch = once(() =>
    this.deps.db
      .select()
      .from(mentions)
      .where(
        and(
          eq(mentions.userId, sql.placeholder("userId")),
          eq(mentions.isDismissed, false),
          lt(mentions.seq, sql.placeholder("before")),
          sql`${mentions.area} IN (SELECT value FROM json_each(${sql.placeholder("areas")}))`,
        ),
      )
      .orderBy(desc(mentions.seq))
      .limit(batchSize)
      .prepare(),
  );

  constructor(private readonly deps: TextDeps & UserServices & { texts: Texts }) {}

  page(actor: Actor, limit: number, cursor?: string | null): Page<InboxItem> {
    const cursors = new Cursors("mentions");
    const items = this.seen(actor, Number(cursors.read(cursor) ?? Number.MAX_SAFE_INTEGER)).map(
      ([{ seq, authorId, createdAt }, { title, content, page }]) => ({
        id: String(seq),
        title,
        detail: excerpt(content, `@${actor.name}`),
        from: this.deps.users.nameOf(authorId),
        at: createdAt,
        page,
      }),
    );
    return pageOf(items, limit, ({ id }) => cursors.write(id));
  }

  setDismissed(actor: Actor, isDismissed: boolean, ids?: number[]): number[] {
    const seen = and(eq(mentions.userId, actor.userId), inArray(mentions.area, this.areas(actor)));
    return setDismissed(this.deps.db, mentions, seen, isDismissed, ids);
  }

  private *seen(actor: Actor, start: number): Generator<[Row, Text]> {
    const areas = JSON.stringify(this.areas(actor));
    for (let before: number | undefined = start; before;) {
      const rows: Row[] = this.batch().all({ userId: actor.userId, before, areas });
      for (const row of rows) {
        const kind = textKinds.find((column) => row[column]) ?? "noteId";
        const text = this.deps.texts.find(kind, row[kind] as string);
        if (text?.isSeenBy(actor)) yield [row, text];
      }
      before = rows[batchSize - 1]?.seq;
    }
  }

  private areas(actor: Actor): string[] {
    return [...this.deps.projects.list(actor).map(({ id }) => id), ...seenKinds(actor)];
  }
}
