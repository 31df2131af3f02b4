import type { Base } from "#core/base.ts";
import { explain } from "#core/explain.ts";
import { log } from "#lib/log.ts";
import { fromNow, hour, second } from "#lib/time.ts";
import { requestFor } from "./formats.ts";
import type { Outbox } from "./outbox.ts";
import { type Failure, post } from "./post.ts";
import type { ReceiverStore } from "./store.ts";
import type { NotificationRow, ReceiverRow } from "./tables.ts";

interface Lane {
  timer?: Timer;
  isSending: boolean;
  /** Until when the receiver asked to be left alone. */
  quietUntil: number;
}

/** The seconds before each retry: about a day in all. */
const delays = [1, 5, 15, 60, 300, 900, 1800, ...Array<number>(23).fill(3600)];

/** Sends what is due, one at a time for each receiver, so that a slow one holds up only its own. */
export class Courier {
  private readonly lanes = new Map<string, Lane>();
  private readonly closing = new AbortController();

  constructor(private readonly deps: Base & { store: ReceiverStore; outbox: Outbox }) {}

  /** What is under way stays waiting, and goes again after the restart. */
  close(): void {
    this.closing.abort();
    for (const { timer } of this.lanes.values()) clearTimeout(timer);
  }

  /** Call it after any change to what a receiver has waiting. */
  wake(receiverId: string): void {
    this.deps.db.afterCommit(() => void this.work(receiverId));
  }

  /** For a receiver that was mended, or is known to be back. */
  startOver(receiverId: string): void {
    const lane = this.lanes.get(receiverId);
    if (lane) lane.quietUntil = 0;
    this.deps.outbox.hurry(receiverId);
    this.wake(receiverId);
  }

  async attempt(receiver: ReceiverRow, row: NotificationRow): Promise<Failure | undefined> {
    const { config, store } = this.deps;
    try {
      const request = requestFor(receiver.kind, store.endpointOf(receiver), row, config.url);
      return await post(request, this.closing.signal);
    } catch (error) {
      return { error: explain(error).message, isPassing: true };
    }
  }

  private async work(receiverId: string): Promise<void> {
    const { store, outbox } = this.deps;
    const lane = this.lanes.getOrInsert(receiverId, { isSending: false, quietUntil: 0 });
    if (lane.isSending || this.closing.signal.aborted) return;
    const sleep = (time: number): void => {
      lane.timer = setTimeout(() => this.work(receiverId), Math.min(time, hour));
    };
    clearTimeout(lane.timer);
    lane.isSending = true;
    try {
      for (let row = outbox.next(receiverId); row; row = outbox.next(receiverId)) {
        const wait = Math.max(Date.parse(String(row.nextAt)), lane.quietUntil) - Date.now();
        if (wait > 0) return sleep(wait);
        const failure = await this.attempt(store.require(receiverId), row);
        if (this.closing.signal.aborted) return;
        if (failure?.isPassing && failure.pause) lane.quietUntil = Date.now() + Math.min(failure.pause, hour);
        this.record(row.id, failure, lane);
      }
      this.lanes.delete(receiverId);
    } catch (error) {
      log.error("notifications:", error);
      sleep(5 * second);
    } finally {
      lane.isSending = false;
    }
  }

  private record(id: string, failure: Failure | undefined, { quietUntil }: Lane): void {
    const { db, outbox } = this.deps;
    // Its receiver may have been paused or deleted meanwhile.
    const row = outbox.byId(id);
    if (!row) return;
    const delay = failure?.isPassing && row.state === "waiting" ? delays[row.attempts] : undefined;
    const nextAt = delay ? fromNow(Math.max(delay * second, quietUntil - Date.now())) : null;
    const state = failure ? (nextAt ? "waiting" : "failed") : "delivered";
    db.atomically(() => {
      outbox.update({ ...row, state, nextAt, attempts: row.attempts + 1, error: failure?.error ?? null });
      // The receiver is back, so the others need not wait out their delays.
      if (!failure) outbox.hurry(row.receiverId);
    });
  }
}
