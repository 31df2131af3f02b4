import { and, desc, eq, isNotNull, lt, lte, sql } from "drizzle-orm";
import type { Base } from "#core/base.ts";
import type { Db } from "#db/database.ts";
import { placeholders } from "#db/placeholders.ts";
import { newId } from "#lib/ids.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import { announce } from "./store.ts";
import { type Message, type NotificationRow, notifications } from "./tables.ts";

export interface LogFilter {
  state?: NotificationRow["state"];
  limit: number;
  cursor?: string | null;
}

/** For each receiver, of each state. */
const kept = 1000;

function prepare(db: Db) {
  const { id, receiverId, subject, state, nextAt } = notifications;
  const isIt = eq(id, sql.placeholder("id"));
  const ofReceiver = eq(receiverId, sql.placeholder("receiverId"));
  const alike = and(ofReceiver, eq(state, sql.placeholder("state")));
  const ofSubject = and(ofReceiver, eq(subject, sql.placeholder("subject")));
  const isDue = and(ofReceiver, isNotNull(nextAt));
  const newestTooOld = sql`(SELECT id FROM ${notifications} WHERE ${alike} ORDER BY id DESC LIMIT 1 OFFSET ${sql.raw(String(kept))})`;
  const all = () => db.select().from(notifications);
  return {
    byId: all().where(isIt).prepare(),
    next: all().where(isDue).orderBy(nextAt, id).limit(1).prepare(),
    last: all().where(ofReceiver).orderBy(desc(id)).limit(1).prepare(),
    lastOfSubject: all().where(ofSubject).orderBy(desc(id)).limit(1).prepare(),
    firstWaiting: all()
      .where(and(ofSubject, sql`+${state} = 'waiting'`))
      .orderBy(id)
      .limit(1)
      .prepare(),
    tooOld: all()
      .where(and(alike, lte(id, newestTooOld)))
      .prepare(),
    add: db.insert(notifications).values(placeholders(notifications)).prepare(),
    update: db
      .update(notifications)
      .set(placeholders(notifications, ["state", "attempts", "nextAt", "error"]))
      .where(isIt)
      .prepare(),
    remove: db.delete(notifications).where(isIt).prepare(),
    hurry: db
      .update(notifications)
      .set({ nextAt: sql`${notifications.createdAt}` })
      .where(and(isDue, sql`${nextAt} > ${sql.placeholder("now")}`))
      .prepare(),
  };
}

export function newNotification(
  receiverId: string,
  subject: string | null,
  message: Message,
): NotificationRow {
  const fresh = { state: "waiting", attempts: 0, nextAt: null, error: null } as const;
  return { id: newId(), receiverId, subject, ...fresh, createdAt: now(), message };
}

/** What waits to be sent, and the log of what was. */
export class Outbox {
  private readonly queries = once(() => prepare(this.deps.db));

  constructor(private readonly deps: Base) {}

  byId(id: string): NotificationRow | undefined {
    return this.queries().byId.get({ id });
  }

  /** The one that is due first. */
  next(receiverId: string): NotificationRow | undefined {
    return this.queries().next.get({ receiverId });
  }

  last(receiverId: string, subject?: string): NotificationRow | undefined {
    return this.queries()[subject ? "lastOfSubject" : "last"].get({ receiverId, subject });
  }

  list(receiverId: string, { state, limit, cursor }: LogFilter): NotificationRow[] {
    const wanted = and(
      eq(notifications.receiverId, receiverId),
      state && eq(notifications.state, state),
      cursor ? lt(notifications.id, cursor) : undefined,
    );
    const query = this.deps.db.select().from(notifications).where(wanted);
    return query.orderBy(desc(notifications.id)).limit(limit).all();
  }

  add(row: NotificationRow): void {
    const { add, firstWaiting } = this.queries();
    const isDue = row.state === "waiting" && !firstWaiting.get(row);
    this.deps.db.atomically(() => {
      add.run({ ...row, nextAt: isDue ? row.createdAt : null });
      this.changed(row);
    });
  }

  update(row: NotificationRow): void {
    const { update, firstWaiting } = this.queries();
    this.deps.db.atomically(() => {
      update.run(row);
      const first = firstWaiting.get(row);
      if (first && !first.nextAt) update.run({ ...first, nextAt: first.createdAt });
      this.changed(row);
    });
  }

  /** Makes all that waits for a retry due now. */
  hurry(receiverId: string): void {
    this.queries().hurry.run({ receiverId, now: now() });
  }

  failWaiting(receiverId: string, error: string): void {
    this.deps.db
      .update(notifications)
      .set({ state: "failed", nextAt: null, error })
      .where(and(eq(notifications.receiverId, receiverId), eq(notifications.state, "waiting")))
      .run();
  }

  private changed(row: NotificationRow): void {
    const { tooOld, remove } = this.queries();
    for (const old of tooOld.all(row)) {
      if (old.state !== "waiting") remove.run(old);
      else this.update({ ...old, state: "failed", nextAt: null, error: `${kept} newer ones were waiting` });
    }
    announce(this.deps.events, row.receiverId);
  }
}
