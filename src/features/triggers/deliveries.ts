import { and, count, desc, eq, isNotNull, isNull, lt, lte, min, sql } from "drizzle-orm";
import type { Db } from "#db/database.ts";
import { placeholders } from "#db/placeholders.ts";
import { newId } from "#lib/ids.ts";
import { once } from "#lib/once.ts";
import type { TriggerStore } from "./store.ts";
import { type DeliveryRow, deliveries, payloads, receipts, type TriggerRow } from "./tables.ts";

export interface DeliveryFilter {
  state?: DeliveryRow["state"];
  limit: number;
  cursor?: string | null;
}

/** Of each state, so that a stream of ignored events does not push the others out. */
export const keptDeliveries = 200;
/** Past this, a request that is replayed again and again causes no more writes. */
const mostRepeats = 99;

/** What puts a delivery at the end of its trigger's line. */
export const inLine = () => ({ state: "waiting", turn: newId(), reason: null, pullRunId: null }) as const;

/** Works on another thread. Committing megabytes as they came would hold up every request. */
export const pack = (payload: Buffer): Promise<Buffer> => Bun.zstdCompress(payload);

function prepare(db: Db) {
  const isIt = eq(deliveries.id, sql.placeholder("id"));
  const ofTrigger = eq(deliveries.triggerId, sql.placeholder("triggerId"));
  const alike = and(ofTrigger, eq(deliveries.state, sql.placeholder("state")));
  const newestTooOld = sql`(SELECT id FROM ${deliveries} WHERE ${alike} ORDER BY id DESC LIMIT 1 OFFSET ${sql.raw(String(keptDeliveries))})`;
  const isOpen = isNotNull(deliveries.turn);
  const all = () => db.select().from(deliveries);
  return {
    byId: all().where(isIt).prepare(),
    byRun: all()
      .where(eq(deliveries.runId, sql.placeholder("runId")))
      .prepare(),
    last: all().where(ofTrigger).orderBy(desc(deliveries.id)).limit(1).prepare(),
    // Beside `min`, SQLite gives the other columns of the row that has it.
    heads: db
      .select({ delivery: deliveries, first: min(deliveries.turn) })
      .from(deliveries)
      .where(isOpen)
      .groupBy(deliveries.triggerId)
      .orderBy(min(deliveries.turn))
      .prepare(),
    countInLine: db.select({ count: count() }).from(deliveries).where(and(ofTrigger, isOpen)).prepare(),
    pulls: db
      .select({ runId: deliveries.pullRunId })
      .from(deliveries)
      .where(sql`${deliveries.state} = 'pulling'`)
      .prepare(),
    add: db.insert(deliveries).values(placeholders(deliveries)).prepare(),
    update: db
      .update(deliveries)
      .set(placeholders(deliveries, ["state", "turn", "reason", "pullRunId", "runId", "runKind", "repeats"]))
      .where(isIt)
      .prepare(),
    prune: db
      .delete(deliveries)
      .where(and(alike, isNull(deliveries.turn), lte(deliveries.id, newestTooOld)))
      .prepare(),
    addPayload: db.insert(payloads).values(placeholders(payloads)).prepare(),
    payload: db
      .select()
      .from(payloads)
      .where(eq(payloads.deliveryId, sql.placeholder("id")))
      .prepare(),
    addReceipt: db.insert(receipts).values(placeholders(receipts)).prepare(),
    receipt: db
      .select()
      .from(receipts)
      .where(
        and(
          eq(receipts.triggerId, sql.placeholder("triggerId")),
          eq(receipts.fingerprint, sql.placeholder("fingerprint")),
        ),
      )
      .prepare(),
  };
}

/** The log of deliveries, which is their queue too. Writes belong in the caller's transaction. */
export class Deliveries {
  private readonly queries = once(() => prepare(this.db));

  constructor(
    private readonly db: Db,
    private readonly store: TriggerStore,
  ) {}

  byId(id: string): DeliveryRow | undefined {
    return this.queries().byId.get({ id });
  }

  /** The one that started this run of a job or a workflow. */
  byRun(runId: string): DeliveryRow | undefined {
    return this.queries().byRun.get({ runId });
  }

  last(triggerId: string): DeliveryRow | undefined {
    return this.queries().last.get({ triggerId });
  }

  list(triggerId: string, { state, limit, cursor }: DeliveryFilter): DeliveryRow[] {
    const wanted = and(
      eq(deliveries.triggerId, triggerId),
      state && eq(deliveries.state, state),
      cursor ? lt(deliveries.id, cursor) : undefined,
    );
    return this.db.select().from(deliveries).where(wanted).orderBy(desc(deliveries.id)).limit(limit).all();
  }

  /** The first in each trigger's line, in the order of their turns. */
  heads(): DeliveryRow[] {
    const rows = this.queries().heads.all();
    return rows.map(({ delivery }) => delivery);
  }

  countInLine(triggerId: string): number {
    return this.queries().countInLine.get({ triggerId })?.count ?? 0;
  }

  pullRunIds(): string[] {
    const rows = this.queries().pulls.all();
    return rows.flatMap(({ runId }) => runId ?? []);
  }

  payloadOf(id: string): Buffer {
    const packed = this.queries().payload.get({ id })?.body;
    return packed ? Bun.zstdDecompressSync(packed) : Buffer.alloc(0);
  }

  /** The ID of the delivery that came with any of the fingerprints. It may have left the log. */
  firstWith(triggerId: string, fingerprints: readonly string[]): string | undefined {
    const { receipt } = this.queries();
    return fingerprints.map((fingerprint) => receipt.get({ triggerId, fingerprint })).find(Boolean)
      ?.deliveryId;
  }

  countRepeat(trigger: TriggerRow, row: DeliveryRow): void {
    if (row.repeats < mostRepeats) this.update(trigger, { ...row, repeats: row.repeats + 1 });
  }

  add(trigger: TriggerRow, row: DeliveryRow, fingerprints: readonly string[]): void {
    const { add, addReceipt } = this.queries();
    add.run(row);
    for (const fingerprint of fingerprints)
      addReceipt.run({ triggerId: trigger.id, fingerprint, deliveryId: row.id });
    this.changed(trigger, row);
  }

  keepPayload(deliveryId: string, packed: Buffer): void {
    this.queries().addPayload.run({ deliveryId, body: packed });
  }

  update(trigger: TriggerRow, row: DeliveryRow): void {
    this.queries().update.run(row);
    this.changed(trigger, row);
  }

  private changed(trigger: TriggerRow, { state, turn }: DeliveryRow): void {
    if (turn === null) this.queries().prune.run({ triggerId: trigger.id, state });
    this.store.announce(trigger);
  }
}
