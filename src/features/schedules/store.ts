import { and, desc, eq, gt, isNotNull, lt, type SQL, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { fail, notFound } from "#core/errors.ts";
import type { Db } from "#db/database.ts";
import { placeholders } from "#db/placeholders.ts";
import { newId } from "#lib/ids.ts";
import { once } from "#lib/once.ts";
import { type FiringRow, type ScheduleRow, scheduleFirings, schedules } from "./tables.ts";
import type { TargetFilter, Targets } from "./targets.ts";

export interface ScheduleFilter extends TargetFilter {
  limit: number;
  cursor?: string | null;
}

export interface FiringFilter {
  outcome?: FiringRow["outcome"];
  limit: number;
  cursor?: string | null;
}

export type NewFiring = Pick<FiringRow, "outcome" | "dueAt"> & Partial<FiringRow>;

function prepare(db: Db) {
  const id = sql.placeholder("id");
  const latest = (also?: SQL) =>
    db
      .select()
      .from(scheduleFirings)
      .where(and(eq(scheduleFirings.scheduleId, id), also))
      .orderBy(desc(scheduleFirings.id))
      .limit(1)
      .prepare();
  return {
    byId: db.select().from(schedules).where(eq(schedules.id, id)).prepare(),
    soonest: db
      .select()
      .from(schedules)
      .where(isNotNull(schedules.nextAt))
      .orderBy(schedules.nextAt)
      .limit(1)
      .prepare(),
    moveOn: db
      .update(schedules)
      .set(placeholders(schedules, ["nextAt"]))
      .where(eq(schedules.id, id))
      .prepare(),
    record: db.insert(scheduleFirings).values(placeholders(scheduleFirings)).prepare(),
    lastFiring: latest(),
    lastFired: latest(eq(scheduleFirings.outcome, "fired")),
  };
}

/** Schedules and their history. A schedule is seen by those who see its job or its workflow. */
export class ScheduleStore {
  private readonly queries = once(() => prepare(this.deps.db));

  constructor(private readonly deps: Base & { targets: Targets }) {}

  require(actor: Actor, id: string): ScheduleRow {
    const row = this.queries().byId.get({ id });
    return row && this.deps.targets.sees(actor, row) ? row : fail(notFound(`there is no schedule ${id}`));
  }

  list(actor: Actor, { limit, cursor, ...filter }: ScheduleFilter): ScheduleRow[] {
    const { db, targets } = this.deps;
    const wanted = and(
      targets.matching(actor, schedules, filter),
      cursor ? gt(schedules.id, cursor) : undefined,
    );
    return db.select().from(schedules).where(wanted).orderBy(schedules.id).limit(limit).all();
  }

  /** The schedule that is due first. */
  soonest(): ScheduleRow | undefined {
    return this.queries().soonest.get();
  }

  dueAfter(time: Date): ScheduleRow[] {
    return this.deps.db.select().from(schedules).where(gt(schedules.nextAt, time.toISOString())).all();
  }

  countFor(workflowId: string): number {
    const query = this.deps.db.select({ count: sql<number>`count(*)` }).from(schedules);
    return query.where(eq(schedules.workflowId, workflowId)).get()?.count ?? 0;
  }

  save(row: ScheduleRow): void {
    this.deps.db.insert(schedules).values(row).onConflictDoUpdate({ target: schedules.id, set: row }).run();
    this.announce(row);
  }

  moveOn(row: ScheduleRow, nextAt: string | null): void {
    this.queries().moveOn.run({ id: row.id, nextAt });
    this.announce(row);
  }

  remove(row: ScheduleRow): void {
    this.deps.db.delete(schedules).where(eq(schedules.id, row.id)).run();
    this.announce(row);
  }

  record(scheduleId: string, firing: NewFiring): void {
    const blank = { through: null, count: 1, reason: null, runId: null, runKind: null };
    this.queries().record.run({ ...blank, ...firing, scheduleId, id: newId() });
  }

  lastFiring(id: string): FiringRow | undefined {
    return this.queries().lastFiring.get({ id });
  }

  lastFired(id: string): FiringRow | undefined {
    return this.queries().lastFired.get({ id });
  }

  firings(scheduleId: string, { outcome, limit, cursor }: FiringFilter): FiringRow[] {
    const filter = and(
      eq(scheduleFirings.scheduleId, scheduleId),
      outcome && eq(scheduleFirings.outcome, outcome),
      cursor ? lt(scheduleFirings.id, cursor) : undefined,
    );
    return this.deps.db
      .select()
      .from(scheduleFirings)
      .where(filter)
      .orderBy(desc(scheduleFirings.id))
      .limit(limit)
      .all();
  }

  private announce(row: ScheduleRow): void {
    const { events, targets } = this.deps;
    events.publish({ topic: "schedules", id: row.id }, (actor) => targets.sees(actor, row));
  }
}
