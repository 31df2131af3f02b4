import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { conflict, notFound } from "#core/errors.ts";
import { pageAfter, pageOf } from "#core/page.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { newId } from "#lib/ids.ts";
import { now } from "#lib/time.ts";
import type { Courier } from "./courier.ts";
import { checkEndpoint, type Endpoint } from "./formats.ts";
import { testMessage } from "./messages.ts";
import { type LogFilter, newNotification, type Outbox } from "./outbox.ts";
import type { ReceiverStore } from "./store.ts";
import type { Message, NotificationRow, ReceiverKind, ReceiverRow } from "./tables.ts";

export type Notification = Omit<NotificationRow, "receiverId" | "subject" | "message"> &
  Omit<Message, "details">;

export interface Receiver extends Omit<ReceiverRow, "sealedEndpoint" | "userIds"> {
  users: string[];
  lastNotification: Notification | null;
}

export interface ReceiverList {
  receivers: Receiver[];
  cursor: string | null;
}

export interface NotificationList {
  notifications: Notification[];
  cursor: string | null;
}

type Settings = Partial<Omit<Receiver, "id" | "kind" | "lastNotification">>;

interface Deps extends Base, UserServices, FolderServices {
  store: ReceiverStore;
  outbox: Outbox;
  courier: Courier;
}

function notificationView({
  id,
  state,
  attempts,
  nextAt,
  error,
  createdAt,
  message,
}: NotificationRow): Notification {
  const { event, title, text, page } = message;
  return { id, event, title, text, page, state, attempts, nextAt, error, createdAt };
}

/** What admins do with receivers. Nothing here gives an address or a token back. */
export class Receivers {
  constructor(private readonly deps: Deps) {}

  list(cursor?: string | null): ReceiverList {
    const views = this.deps.store.all().map((row) => this.view(row));
    const page = pageAfter(views, cursor, ({ id }) => id);
    return { receivers: page.items, cursor: page.cursor };
  }

  get(id: string): Receiver {
    return this.view(this.deps.store.require(id));
  }

  log(id: string, filter: LogFilter): NotificationList {
    const { store, outbox } = this.deps;
    const rows = outbox.list(store.require(id).id, { ...filter, limit: filter.limit + 1 });
    const { items, cursor } = pageOf(rows.map(notificationView), filter.limit, ({ id }) => id);
    return { notifications: items, cursor };
  }

  create(actor: Actor, fields: Settings & Endpoint & { name: string; kind: ReceiverKind }): Receiver {
    const { kind, address, token, secret, ...settings } = fields;
    const id = newId();
    const row: ReceiverRow = {
      id,
      name: settings.name,
      kind,
      sealedEndpoint: this.seal({ id, kind }, { address, token, secret }),
      events: ["failure", "recovery", "approval"],
      folders: [],
      userIds: [],
      quotes: false,
      paused: false,
    };
    return this.save(actor, row, settings);
  }

  update(actor: Actor, id: string, settings: Settings): Receiver {
    const { db, store, outbox } = this.deps;
    return db.atomically(() => {
      if (settings.paused) outbox.failWaiting(id, "the receiver was paused");
      return this.save(actor, store.require(id), settings);
    });
  }

  /** All of it is replaced, so that a stored token never goes to another address. */
  setEndpoint(id: string, endpoint: Endpoint): Receiver {
    const { store, courier } = this.deps;
    const row = store.require(id);
    store.save({ ...row, sealedEndpoint: this.seal(row, endpoint) });
    courier.startOver(id);
    return this.view(row);
  }

  remove(id: string): void {
    const { store, courier } = this.deps;
    store.remove(store.require(id));
    courier.wake(id);
  }

  /** Tried once and at once, whatever else waits. */
  async test(actor: Actor, id: string): Promise<Notification> {
    const { store, outbox, courier } = this.deps;
    const draft = newNotification(id, null, testMessage(actor.name));
    const failure = await courier.attempt(store.require(id), draft);
    const state = failure ? "failed" : "delivered";
    const row = { ...draft, state, attempts: 1, error: failure?.error ?? null } as const;
    // It may have been deleted meanwhile.
    store.require(id);
    outbox.add(row);
    if (!failure) courier.startOver(id);
    return notificationView(row);
  }

  retry(id: string, notificationId: string): Notification {
    const { store, outbox, courier } = this.deps;
    const { paused } = store.require(id);
    const row = outbox.byId(notificationId);
    if (row?.receiverId !== id) throw notFound(`the receiver has no notification ${notificationId}`);
    if (row.state !== "failed")
      throw conflict(`only a failed notification is sent again; this one is ${row.state}`);
    if (paused) throw conflict("the receiver is paused; resume it first");
    const waiting = { ...row, state: "waiting", attempts: 0, nextAt: now() } as const;
    outbox.update(waiting);
    courier.wake(id);
    return notificationView(waiting);
  }

  private seal({ id, kind }: Pick<ReceiverRow, "id" | "kind">, endpoint: Endpoint): string {
    checkEndpoint(kind, endpoint);
    return this.deps.store.seal(id, endpoint);
  }

  private save(actor: Actor, before: ReceiverRow, { users: names, ...settings }: Settings): Receiver {
    const { store, users, folders } = this.deps;
    const row = {
      ...before,
      ...settings,
      folders: settings.folders?.map((folder) => folders.place(actor, { folder }).path) ?? before.folders,
      userIds: names?.map((name) => users.requireByName(name).id) ?? before.userIds,
    };
    store.save(row);
    return this.view(row);
  }

  private view({ id, name, kind, events, folders, userIds, quotes, paused }: ReceiverRow): Receiver {
    const last = this.deps.outbox.last(id);
    const users = userIds.map((userId) => this.deps.users.nameOf(userId));
    return {
      id,
      name,
      kind,
      events,
      folders,
      users,
      quotes,
      paused,
      lastNotification: last ? notificationView(last) : null,
    };
  }
}
