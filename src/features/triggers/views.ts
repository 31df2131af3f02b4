import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { pageOf } from "#core/page.ts";
import type { RunState } from "#features/runs/types.ts";
import type { ScheduleServices } from "#features/schedules/index.ts";
import { abridge, type TargetView } from "#features/schedules/targets.ts";
import type { UserServices } from "#features/users/index.ts";
import type { Deliveries, DeliveryFilter } from "./deliveries.ts";
import type { Intake, Refusals } from "./intake.ts";
import type { TriggerFilter, TriggerStore } from "./store.ts";
import type { DeliveryRow, TriggerRow } from "./tables.ts";

export interface Delivery extends Omit<DeliveryRow, "triggerId" | "turn"> {
  /** Null when nothing ran, or retention has removed the run. */
  runState: RunState | null;
}

export interface Trigger
  extends TargetView,
    Pick<TriggerRow, "id" | "sender" | "events" | "branches" | "tags" | "forks" | "pull" | "paused"> {
  /** Who set the secret. Their rights bound its runs too. */
  secretUser: string;
  /** Where the sender posts. */
  hookUrl: string;
  lastDelivery: Delivery | null;
  refusals: Refusals | null;
  url: string;
}

export interface TriggerList {
  triggers: Trigger[];
  cursor: string | null;
}

export interface DeliveryList {
  deliveries: Delivery[];
  cursor: string | null;
}

interface Deps extends Base, UserServices, ScheduleServices {
  store: TriggerStore;
  deliveries: Deliveries;
  intake: Intake;
}

/** Triggers as callers see them. */
export class TriggerViews {
  constructor(private readonly deps: Deps) {}

  get(actor: Actor, id: string): Trigger {
    return this.view(this.deps.store.require(actor, id));
  }

  view(row: TriggerRow): Trigger {
    const { config, users, targets, deliveries, intake } = this.deps;
    const { id, sender, events, branches, tags, forks, pull, paused } = row;
    const last = deliveries.last(id);
    return {
      id,
      ...targets.view(row),
      sender,
      events,
      branches,
      tags,
      forks,
      pull,
      paused,
      secretUser: users.nameOf(row.secretUserId),
      hookUrl: `${config.url}/api/hooks/${id}`,
      lastDelivery: last ? this.delivery(last) : null,
      refusals: intake.refusals.get(id) ?? null,
      url: `${config.url}/triggers/${id}`,
    };
  }

  list(actor: Actor, filter: TriggerFilter): TriggerList {
    const rows = this.deps.store.list(actor, { ...filter, limit: filter.limit + 1 });
    const views = rows.values().map((row) => this.view(abridge(row)));
    const { items, cursor } = pageOf(views, filter.limit, ({ id }) => id);
    return { triggers: items, cursor };
  }

  log(actor: Actor, id: string, filter: DeliveryFilter): DeliveryList {
    const { store, deliveries } = this.deps;
    const rows = deliveries.list(store.require(actor, id).id, { ...filter, limit: filter.limit + 1 });
    const views = rows.values().map((row) => this.delivery(row));
    const { items, cursor } = pageOf(views, filter.limit, ({ id }) => id);
    return { deliveries: items, cursor };
  }

  delivery({ triggerId: _trigger, turn: _turn, ...delivery }: DeliveryRow): Delivery {
    return { ...delivery, runState: this.deps.targets.stateOf(delivery) };
  }
}
