import { and, desc, eq, inArray, ne, sql } from "drizzle-orm";
import type { Base } from "#core/base.ts";
import { updater } from "#db/updater.ts";
import type { AuthServices } from "#features/auth/index.ts";
import { newId } from "#lib/ids.ts";
import { Listeners } from "#lib/listeners.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import type { ThreadStore } from "./store.ts";
import { type EndState, type OpenState, type Thread, type ThreadStatus, type Turn, turns } from "./tables.ts";
import type { Transcript } from "./transcript.ts";

export type NewTurn = Pick<Turn, "content" | "runtimeCommand"> & Partial<Pick<Turn, "sentById" | "maxMode">>;

export interface Ending {
  state: EndState;
  reply?: string;
  error?: string;
  costUsd?: number;
}

const openStates: OpenState[] = ["queued", "claimed", "running"];

export function isOpen({ state }: Turn): boolean {
  return (openStates as string[]).includes(state);
}

/** The name under which a turn's token is kept. */
export function tokenHolder(turn: Turn): string {
  return `turn ${turn.id}`;
}

/** The life of a turn. Each step belongs in a transaction, and leaves the thread's status true. */
export class Turns {
  /** A machine may have something to start. */
  readonly queued = new Listeners<[machineId: string]>();
  /** Fires inside the transaction that ends the turn. */
  readonly ended = new Listeners<[threadId: string]>();

  private readonly rows = once(() => {
    const { db } = this.deps;
    const id = sql.placeholder("id");
    const isOpenTurn = inArray(turns.state, openStates);
    return {
      update: updater(db, turns),
      byId: db.select().from(turns).where(eq(turns.id, id)).prepare(),
      openOfThread: db
        .select()
        .from(turns)
        .where(and(eq(turns.threadId, id), isOpenTurn))
        .prepare(),
      openOfMachine: db
        .select()
        .from(turns)
        .where(and(eq(turns.machineId, id), isOpenTurn))
        .prepare(),
      latest: db
        .select()
        .from(turns)
        .where(and(eq(turns.threadId, id), ne(turns.state, "canceled")))
        .orderBy(desc(turns.id))
        .limit(sql.placeholder("limit"))
        .prepare(),
    };
  });

  constructor(private readonly deps: Base & AuthServices & { store: ThreadStore; transcript: Transcript }) {}

  byId(id: string): Turn | undefined {
    return this.rows().byId.get({ id });
  }

  /** Oldest first. */
  openOfThread(threadId: string): Turn[] {
    return this.rows().openOfThread.all({ id: threadId }).sort(byAge);
  }

  /** Oldest first. */
  openOfMachine(machineId: string): Turn[] {
    return this.rows().openOfMachine.all({ id: machineId }).sort(byAge);
  }

  /** Newest first, without the messages that were taken back. */
  latest(threadId: string, limit: number): Turn[] {
    return this.rows().latest.all({ id: threadId, limit });
  }

  first(threadId: string): Turn | undefined {
    return this.deps.db
      .select()
      .from(turns)
      .where(eq(turns.threadId, threadId))
      .orderBy(turns.id)
      .limit(1)
      .get();
  }

  enqueue({ id: threadId, machineId }: Thread, message: NewTurn): Turn {
    const blank = { seq: 0, isStopping: false, interactions: [], answers: {}, prose: "" };
    const turn = this.deps.db
      .insert(turns)
      .values({ id: newId(), threadId, machineId, state: "queued", createdAt: now(), ...blank, ...message })
      .returning()
      .get();
    this.refresh(threadId, { isDone: false });
    this.wake(machineId);
    return turn;
  }

  wake(machineId: string): void {
    this.deps.db.afterCommit(() => this.queued.emit(machineId));
  }

  update(turn: Turn, changes: Partial<Turn>): Turn {
    return this.rows().update(turn.id, changes);
  }

  /** The machine says that it has the turn. That can come late, after the server gave the turn up. */
  start(turn: Turn): void {
    if (isOpen(turn)) this.showPrompt(turn);
    this.update(turn, { state: isOpen(turn) ? "running" : turn.state, startedAt: now(), replyId: newId() });
    this.refresh(turn.threadId);
  }

  /** Also for a turn that the server gave up, when its machine comes back with the true end. */
  end(turn: Turn, { state, reply, error, costUsd }: Ending): void {
    const { store, transcript, tokens } = this.deps;
    const thread = store.thread(turn.threadId);
    if (costUsd) store.update(thread, { costUsd: thread.costUsd + costUsd });
    if (!isOpen(turn) && state !== "done") return;

    if (turn.state !== "queued") tokens.revokeErrand(tokenHolder(turn));
    this.update(turn, { state, reply, errorMessage: error ?? null, interactions: [], answers: {} });
    if (state !== "canceled") {
      if (!turn.startedAt) this.showPrompt(turn);
      transcript.append(thread.id, { type: "end", state, at: now(), error, costUsd });
    }
    this.refresh(thread.id);
    this.ended.emit(thread.id);
  }

  erase(threadId: string): void {
    this.deps.db.delete(turns).where(eq(turns.threadId, threadId)).run();
    this.deps.transcript.erase(threadId);
  }

  /** Brings the thread's row, and its container's, in line with its turns. */
  refresh(threadId: string, changes: { isDone?: false } = {}): void {
    const { store } = this.deps;
    const thread = store.thread(threadId);
    const open = this.openOfThread(threadId);
    const touched = { ...changes, lastActivityAt: now() };
    const hasQueued = open.some(({ state }) => state !== "running");
    store.update(thread, { ...touched, status: this.statusOf(thread, open), hasQueued });
    if (thread.parentId) store.update(store.top(thread), touched);
  }

  private statusOf(thread: Thread, open: Turn[]): ThreadStatus {
    const running = open.find(({ state }) => state === "running");
    if (running) return running.interactions.length > 0 ? "needs_attention" : "running";
    if (open.length > 0) return thread.queueHeldAt ? "idle" : "pending";
    return this.latest(thread.id, 1)[0]?.state === "failed" ? "failed" : "idle";
  }

  private showPrompt({ threadId, content, createdAt, runtimeCommand, sentById }: Turn): void {
    const sentBy = this.deps.store.sender(sentById);
    this.deps.transcript.append(threadId, {
      type: "prompt",
      text: content,
      at: createdAt,
      runtimeCommand,
      sentBy,
    });
  }
}

function byAge(a: Turn, b: Turn): number {
  return a.id < b.id ? -1 : 1;
}
