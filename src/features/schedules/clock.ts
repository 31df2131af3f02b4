import type { Base } from "#core/base.ts";
import { AppError } from "#core/errors.ts";
import { explain } from "#core/explain.ts";
import type { RunServices } from "#features/runs/index.ts";
import { log } from "#lib/log.ts";
import { hour, minute, second } from "#lib/time.ts";
import type { NewFiring, ScheduleStore } from "./store.ts";
import type { ScheduleRow } from "./tables.ts";
import { originOf, type Started, type Targets } from "./targets.ts";
import { readTimetable, type Timetable } from "./timetable.ts";

interface Deps extends Base, RunServices {
  targets: Targets;
  store: ScheduleStore;
}

/** Timers stand still while a machine sleeps, so the wall clock is looked at this often. */
const longestSleep = minute;
/** Milliseconds of firing before requests get their turn. */
const slice = 10;
const mostCounted = 200;
/** As in cron, a clock put back by less is waited out, so that nothing fires twice. More is a correction. */
const correction = 3 * hour;

/** Fires schedules. One timer, set for the soonest, serves them all. */
export class ScheduleClock {
  private timer: Timer | undefined;
  /** What fell due before this time was missed. */
  private awakeSince = 0;
  /** The latest that the wall clock is known to have read. */
  private latest = 0;

  constructor(private readonly deps: Deps) {}

  start(): void {
    const { store } = this.deps;
    const soonest = store.soonest();
    if (soonest) {
      const times = [soonest.updatedAt, store.lastFiring(soonest.id)?.dueAt ?? soonest.updatedAt];
      this.latest = Math.max(...times.map(Date.parse));
    }
    this.awakeSince = Date.now();
    this.set();
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  /** Call it after any change to when something is due. */
  set(): void {
    if (Date.now() < this.latest - correction) this.rewind();
    this.latest = Date.now();
    const nextAt = this.deps.store.soonest()?.nextAt;
    if (nextAt) this.sleep(Date.parse(nextAt) - Date.now());
    else this.stop();
  }

  /** Times that were worked out by a clock that was far ahead would not come for as long. */
  private rewind(): void {
    const { db, store } = this.deps;
    const now = new Date();
    this.awakeSince = now.getTime();
    db.atomically(() => {
      for (const schedule of store.dueAfter(now)) {
        const next = readTimetable(schedule.cron, schedule.timezone).next(now)?.toISOString();
        if (next && next !== schedule.nextAt) store.moveOn(schedule, next);
      }
    });
  }

  private sleep(milliseconds: number): void {
    const delay = Math.max(0, Math.min(milliseconds, longestSleep));
    const expected = Date.now() + delay;
    this.stop();
    this.timer = setTimeout(() => {
      // The machine slept, or its clock was put forward.
      if (Date.now() - expected > minute) this.awakeSince = Date.now();
      this.tick();
    }, delay);
  }

  /** A firing's run, its entry and the schedule's next time commit together, so none fires twice. */
  private tick(): void {
    const { db, store } = this.deps;
    const deadline = performance.now() + slice;
    try {
      db.atomically(() => {
        do {
          const schedule = store.soonest();
          if (!schedule?.nextAt || Date.parse(schedule.nextAt) > Date.now()) return;
          this.settle(schedule, new Date(schedule.nextAt));
        } while (performance.now() < deadline);
      });
      this.set();
    } catch (error) {
      log.error("schedules:", error);
      this.sleep(5 * second);
    }
  }

  private settle(schedule: ScheduleRow, due: Date): void {
    const { store } = this.deps;
    const timetable = readTimetable(schedule.cron, schedule.timezone);
    let last = due;
    if (due.getTime() >= this.awakeSince) {
      store.record(schedule.id, this.fire(schedule, due));
    } else {
      const missed = missedFrom(due, new Date(this.awakeSince), timetable);
      last = missed.last;
      const entry = { dueAt: due.toISOString(), through: last.toISOString(), count: missed.count };
      store.record(schedule.id, { ...entry, outcome: "missed", reason: "the server was not running" });
      if (schedule.catchUp)
        store.record(schedule.id, { reason: "catching up", ...this.fire(schedule, last) });
    }
    store.moveOn(schedule, timetable.next(last)?.toISOString() ?? null);
  }

  private fire(schedule: ScheduleRow, due: Date): NewFiring {
    const dueAt = due.toISOString();
    try {
      return { dueAt, outcome: "fired", ...this.deps.db.atomically(() => this.launch(schedule)) };
    } catch (error) {
      // One schedule's fault must not hold up those behind it.
      const { message, details } = explain(error);
      // Busy and closed times pass by themselves.
      if (!details?.liveRun && !details?.closedHours)
        this.deps.targets.failedToStart.emit(schedule, originOf("schedule", schedule), message);
      // The word on a live run ends with advice for a caller, and there is none.
      const reason = details?.liveRun ? message.replace(/; [^;]*$/, "") : message;
      return { dueAt, outcome: "skipped", reason };
    }
  }

  private launch(schedule: ScheduleRow): Started {
    const { targets, store, runs } = this.deps;
    const { id, job } = schedule;
    const origin = originOf("schedule", schedule);
    const actor = targets.editorOf(schedule, origin);
    // Scripts may run side by side, but one schedule's should not pile up.
    const liveRun = job && store.lastFired(id)?.runId;
    if (liveRun && runs.stillBlocks(actor, liveRun))
      throw new AppError("conflict", "its last run was still live", { liveRun });
    return targets.start(actor, schedule, origin);
  }
}

function missedFrom(first: Date, end: Date, timetable: Timetable): { last: Date; count: number | null } {
  let last = first;
  for (let count = 1; count <= mostCounted; count++) {
    const next = timetable.next(last);
    if (!next || next >= end) return { last, count };
    last = next;
  }
  return { last: timetable.previous(end) ?? last, count: null };
}
