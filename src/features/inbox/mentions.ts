import { and, eq, sql } from "drizzle-orm";
import { namedUsers } from "#features/notes/mentions.ts";
import type { UserServices } from "#features/users/index.ts";
import type { User } from "#features/users/tables.ts";
import { excerpt } from "#lib/excerpt.ts";
import { Listeners } from "#lib/listeners.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import { announceInbox } from "./announce.ts";
import { mentions } from "./tables.ts";
import type { Text, TextDeps, TextKind, Texts } from "./texts.ts";

export interface Mention extends Pick<Text, "place" | "title" | "page"> {
  /** The user who was named. */
  user: User;
  author: string;
  /** One plain line of the text, around the name. */
  excerpt: string;
}

/** A text as it is saved. */
export interface Writing {
  kind: TextKind;
  id: string;
  authorId: string;
  content: string;
  /** What it said before an edit. */
  previous: string | null;
}

/** Records who was named with `@name`, wherever it was written. */
export class Mentions {
  /** Fires inside the transaction that saves the text, for each user who is new in it and may see it. */
  readonly made = new Listeners<[Mention]>();

  private readonly dismissIn = once(() =>
    this.deps.db
      .update(mentions)
      .set({ isDismissed: true })
      .where(
        and(
          eq(mentions.placeId, sql.placeholder("placeId")),
          eq(mentions.userId, sql.placeholder("userId")),
          eq(mentions.isDismissed, false),
        ),
      )
      .returning({ seq: mentions.seq })
      .prepare(),
  );

  constructor(private readonly deps: TextDeps & UserServices & { texts: Texts }) {}

  record({ kind, id, authorId, content, previous }: Writing): void {
    const { db, events, users, texts } = this.deps;
    const everyone = once(() => users.list());
    const named = new Set(namedUsers(content, everyone));
    const before = new Set(namedUsers(previous ?? "", everyone));
    const isAnswer = previous === null && kind !== "taskId";
    const text = (isAnswer || named.size + before.size > 0) && texts.find(kind, id);
    if (!text) return;
    if (isAnswer) this.answer(authorId, text.placeId);

    for (const user of before.difference(named)) {
      db.delete(mentions)
        .where(and(eq(mentions[kind], id), eq(mentions.userId, user.id)))
        .run();
      announceInbox(events, user.id);
    }
    const { place, title, page, area, placeId } = text;
    for (const user of named.difference(before)) {
      if (user.id === authorId || !text.isSeenBy(users.actorOf(user))) continue;
      db.insert(mentions)
        .values({ userId: user.id, authorId, createdAt: now(), area, placeId, [kind]: id })
        .run();
      announceInbox(events, user.id);
      const author = users.nameOf(authorId);
      this.made.emit({ user, author, place, title, page, excerpt: excerpt(content, `@${user.name}`) });
    }
  }

  /** Whoever answers has seen what named them there. */
  answer(userId: string, placeId: string): void {
    if (this.dismissIn().all({ userId, placeId }).length > 0) announceInbox(this.deps.events, userId);
  }
}
