import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { pageOf } from "#core/page.ts";
import type { RunState } from "#features/runs/types.ts";
import type { FiringFilter, ScheduleFilter, ScheduleStore } from "./store.ts";
import type { FiringRow, ScheduleRow } from "./tables.ts";
import { abridge, type Targets, type TargetView } from "./targets.ts";

export interface Firing extends Omit<FiringRow, "scheduleId"> {
  /** Null when nothing ran, or retention has removed the run. */
  runState: RunState | null;
}

export interface Schedule extends TargetView {
  id: string;
  cron: string;
  timezone: string;
  reading: string;
  catchUp: boolean;
  paused: boolean;
  nextAt: string | null;
  lastFiring: Firing | null;
  url: string;
}

export interface ScheduleList {
  schedules: Schedule[];
  cursor: string | null;
}

export interface FiringList {
  firings: Firing[];
  cursor: string | null;
}

interface Deps extends Base {
  targets: Targets;
  store: ScheduleStore;
}

/** Schedules as callers see them. */
export class ScheduleViews {
  constructor(private readonly deps: Deps) {}

  get(actor: Actor, id: string): Schedule {
    return this.view(this.deps.store.require(actor, id));
  }

  view(row: ScheduleRow): Schedule {
    const { config, targets, store } = this.deps;
    const { id, cron, timezone, reading, catchUp, nextAt } = row;
    const last = store.lastFiring(id);
    return {
      id,
      ...targets.view(row),
      cron,
      timezone,
      reading,
      catchUp,
      paused: nextAt === null,
      nextAt,
      lastFiring: last ? this.firing(last) : null,
      url: `${config.url}/schedules/${id}`,
    };
  }

  list(actor: Actor, filter: ScheduleFilter): ScheduleList {
    const rows = this.deps.store.list(actor, { ...filter, limit: filter.limit + 1 });
    const views = rows.values().map((row) => this.view(abridge(row)));
    const { items, cursor } = pageOf(views, filter.limit, ({ id }) => id);
    return { schedules: items, cursor };
  }

  history(actor: Actor, id: string, filter: FiringFilter): FiringList {
    const { store } = this.deps;
    const rows = store.firings(store.require(actor, id).id, { ...filter, limit: filter.limit + 1 });
    const views = rows.values().map((row) => this.firing(row));
    const { items, cursor } = pageOf(views, filter.limit, ({ id }) => id);
    return { firings: items, cursor };
  }

  private firing({ scheduleId: _, ...firing }: FiringRow): Firing {
    return { ...firing, runState: this.deps.targets.stateOf(firing) };
  }
}
