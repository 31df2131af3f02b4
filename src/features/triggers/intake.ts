import type { Base } from "#core/base.ts";
import { limitedBody } from "#core/body.ts";
import { AppError, rateLimited } from "#core/errors.ts";
import { kibibyte, mebibyte } from "#lib/bytes.ts";
import { newId } from "#lib/ids.ts";
import { RateLimit } from "#lib/rate-limit.ts";
import { now } from "#lib/time.ts";
import { type Deliveries, inLine, pack } from "./deliveries.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { readEvent } from "./events.ts";
import { whyIgnored } from "./filter.ts";
import { type Posted, payloadOf, requireSigned, verify } from "./signatures.ts";
import type { TriggerStore } from "./store.ts";
import type { DeliveryRow, TriggerRow } from "./tables.ts";

export interface Receipt {
  deliveryId: string;
  state: DeliveryRow["state"] | "duplicate";
  reason: string | null;
}

/** The requests that were turned away since the last that was taken. */
export interface Refusals {
  count: number;
  lastAt: string;
  lastReason: string;
}

interface Verified extends Posted {
  fingerprints: string[];
  /** The payload as it is stored. */
  packed: Buffer;
}

interface Deps extends Base {
  store: TriggerStore;
  deliveries: Deliveries;
  dispatcher: Dispatcher;
}

const mostBytes = 5 * mebibyte;
/** A body of this size costs next to nothing to check. */
const cheapBytes = 256 * kibibyte;
const longestLine = 1000;

/** Takes requests from senders. Until its signature holds, a request writes nothing anywhere. */
export class Intake {
  readonly refusals = new Map<string, Refusals>();
  private readonly taken = new RateLimit(600);
  private readonly refused = new RateLimit(60);

  constructor(private readonly deps: Deps) {}

  async receive(id: string, request: Request, address: string): Promise<Receipt> {
    const { db, store } = this.deps;
    const { headers } = request;
    const { sender } = store.require(null, id);
    const source = `${id} ${address}`;
    try {
      requireSigned(sender, headers);
      // A flood must not shut out the real sender, which may share its proxy. It is only kept cheap.
      const isCheap = Number(headers.get("content-length") ?? mostBytes) <= cheapBytes;
      if (!isCheap && this.refused.isSpent(source))
        throw rateLimited("too many requests from this address were refused; try again in a minute");
      const body = Buffer.from(await new Response(limitedBody(request, mostBytes)).arrayBuffer());

      // It may have changed while the body came.
      const trigger = store.require(null, id);
      const posted = { headers, body, payload: payloadOf(body) };
      const fingerprints = verify(trigger.sender, store.secretOf(trigger), posted);
      const verified = { ...posted, fingerprints, packed: await pack(posted.payload) };
      const receipt = db.atomically(() => this.take(store.require(null, id), verified));
      this.refusals.delete(id);
      return receipt;
    } catch (error) {
      if (error instanceof AppError) this.noteRefusal(id, source, error.message);
      throw error;
    }
  }

  /** The fingerprints commit with the delivery, so after any crash it is either known or was never taken. */
  private take(trigger: TriggerRow, posted: Verified): Receipt {
    const { deliveries } = this.deps;
    const firstId = deliveries.firstWith(trigger.id, posted.fingerprints);
    if (firstId) return this.takeAgain(trigger, posted, firstId);

    if (this.taken.isSpent(trigger.id))
      throw rateLimited(`a trigger takes ${this.taken.perMinute} deliveries a minute`);
    this.taken.spend(trigger.id);
    const event = readEvent(trigger.sender, posted);
    const reason = whyIgnored(trigger, event);
    const row: DeliveryRow = {
      id: newId(),
      triggerId: trigger.id,
      state: "ignored",
      turn: null,
      reason,
      pullRunId: null,
      runId: null,
      runKind: null,
      repeats: 0,
      receivedAt: now(),
      event,
      ...(!reason && inLine()),
    };
    deliveries.add(trigger, row, posted.fingerprints);
    return reason ? { deliveryId: row.id, state: "ignored", reason } : this.dispatch(row, posted);
  }

  private takeAgain(trigger: TriggerRow, posted: Verified, deliveryId: string): Receipt {
    const { deliveries } = this.deps;
    const first = deliveries.byId(deliveryId);
    // Whoever has mended a filter presses Redeliver, and nothing has run yet.
    if (first?.state === "ignored" && !whyIgnored(trigger, first.event)) {
      const row = { ...first, ...inLine() };
      deliveries.update(trigger, row);
      return this.dispatch(row, posted);
    }
    if (first) deliveries.countRepeat(trigger, first);
    return { deliveryId, state: "duplicate", reason: "a delivery with this ID or payload has come before" };
  }

  private dispatch(row: DeliveryRow, { packed }: Verified): Receipt {
    const { deliveries, dispatcher } = this.deps;
    if (deliveries.countInLine(row.triggerId) > longestLine)
      throw rateLimited(`${longestLine} deliveries are waiting for this trigger's runs already`);
    deliveries.keepPayload(row.id, packed);
    dispatcher.advance();
    const { state, reason } = deliveries.byId(row.id) ?? row;
    return { deliveryId: row.id, state, reason };
  }

  private noteRefusal(id: string, source: string, lastReason: string): void {
    const { store } = this.deps;
    const count = (this.refusals.get(id)?.count ?? 0) + 1;
    this.refusals.set(id, { count, lastAt: now(), lastReason });
    this.refused.spend(source);
    // Whoever is setting it up sees the first few at once; a flood reaches no page.
    if (count <= 10) store.announce(store.require(null, id));
  }
}
