import { and, eq, gt, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { fail, notFound } from "#core/errors.ts";
import type { ScheduleServices } from "#features/schedules/index.ts";
import type { TargetFilter } from "#features/schedules/targets.ts";
import type { SecretServices } from "#features/secrets/index.ts";
import { once } from "#lib/once.ts";
import { type TriggerRow, triggers } from "./tables.ts";

export interface TriggerFilter extends TargetFilter {
  limit: number;
  cursor?: string | null;
}

const secretLabel = (id: string): string => `the secret of the trigger ${id}`;

/** A trigger is seen by those who see its job or its workflow. */
export class TriggerStore {
  private readonly withId = once(() =>
    this.deps.db
      .select()
      .from(triggers)
      .where(eq(triggers.id, sql.placeholder("id")))
      .prepare(),
  );

  constructor(private readonly deps: Base & ScheduleServices & SecretServices) {}

  byId(id: string): TriggerRow | undefined {
    return this.withId().get({ id });
  }

  /** With no actor, whoever asks may know of it. */
  require(actor: Actor | null, id: string): TriggerRow {
    const row = this.byId(id);
    const isSeen = row && (!actor || this.deps.targets.sees(actor, row));
    return isSeen ? row : fail(notFound(`there is no trigger ${id.slice(0, 100)}`));
  }

  list(actor: Actor, { limit, cursor, ...filter }: TriggerFilter): TriggerRow[] {
    const { db, targets } = this.deps;
    const wanted = and(
      targets.matching(actor, triggers, filter),
      cursor ? gt(triggers.id, cursor) : undefined,
    );
    return db.select().from(triggers).where(wanted).orderBy(triggers.id).limit(limit).all();
  }

  hasAnyFor(workflowId: string): boolean {
    const query = this.deps.db.select({ id: triggers.id }).from(triggers);
    return query.where(eq(triggers.workflowId, workflowId)).get() !== undefined;
  }

  save(row: TriggerRow): TriggerRow {
    this.deps.db.insert(triggers).values(row).onConflictDoUpdate({ target: triggers.id, set: row }).run();
    this.announce(row);
    return row;
  }

  remove(row: TriggerRow): void {
    this.deps.db.delete(triggers).where(eq(triggers.id, row.id)).run();
    this.announce(row);
  }

  seal(id: string, secret: string): string {
    return this.deps.vault.seal(secret, secretLabel(id));
  }

  secretOf({ id, sealedSecret }: TriggerRow): string {
    return this.deps.vault.open(sealedSecret, secretLabel(id));
  }

  announce(row: TriggerRow): void {
    const { events, targets } = this.deps;
    events.publish({ topic: "triggers", id: row.id }, (actor) => targets.sees(actor, row));
  }
}
