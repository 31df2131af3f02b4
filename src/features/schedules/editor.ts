import type { Actor } from "#core/actor.ts";
import { delegationOf } from "#features/auth/authenticator.ts";
import type { FolderSettingServices } from "#features/folder-settings/index.ts";
import { newId } from "#lib/ids.ts";
import { now } from "#lib/time.ts";
import type { ScheduleClock } from "./clock.ts";
import type { ScheduleStore } from "./store.ts";
import type { ScheduleRow } from "./tables.ts";
import type { TargetFields, Targets } from "./targets.ts";
import { readTimetable } from "./timetable.ts";

export interface ScheduleFields extends TargetFields {
  cron?: string;
  timezone?: string;
  catchUp?: boolean;
  paused?: boolean;
}

interface Deps extends FolderSettingServices {
  targets: Targets;
  store: ScheduleStore;
  clock: ScheduleClock;
}

/** Makes, changes and deletes schedules. Each takes the right to run what the schedule runs. */
export class ScheduleEditor {
  constructor(private readonly deps: Deps) {}

  create(actor: Actor, fields: ScheduleFields & { cron: string }): ScheduleRow {
    const { cron, timezone = this.deps.folderSettings.timeZone(), catchUp = false, paused = false } = fields;
    const row = { id: newId(), createdAt: now(), catchUp, ...this.deps.targets.accept(actor, fields) };
    return this.save(actor, { ...row, ...timing(cron, timezone, paused) });
  }

  update(actor: Actor, id: string, changes: ScheduleFields): ScheduleRow {
    const before = this.controlled(actor, id);
    const { paused = before.nextAt === null, ...edits } = changes;
    // Pausing runs nothing, so it works while the job is missing, and makes nobody the editor.
    if (paused && Object.keys(edits).length === 0) return this.write({ ...before, nextAt: null });

    const target = this.deps.targets.accept(actor, edits, before);
    const times = timing(edits.cron ?? before.cron, edits.timezone ?? before.timezone, paused);
    // A firing that is due this very moment survives an edit that leaves the times alone.
    const keepsTimes =
      times.nextAt && before.nextAt && times.cron === before.cron && times.timezone === before.timezone;
    const nextAt = keepsTimes ? before.nextAt : times.nextAt;
    return this.save(actor, {
      ...before,
      ...target,
      ...times,
      nextAt,
      catchUp: edits.catchUp ?? before.catchUp,
    });
  }

  remove(actor: Actor, id: string): void {
    this.deps.store.remove(this.controlled(actor, id));
    this.deps.clock.set();
  }

  private controlled(actor: Actor, id: string): ScheduleRow {
    const row = this.deps.store.require(actor, id);
    this.deps.targets.requireControl(actor, row);
    return row;
  }

  private save(actor: Actor, row: Omit<ScheduleRow, "editor" | "updatedAt">): ScheduleRow {
    return this.write({ ...row, editor: delegationOf(actor), updatedAt: now() });
  }

  private write(row: ScheduleRow): ScheduleRow {
    this.deps.store.save(row);
    this.deps.clock.set();
    return row;
  }
}

function timing(
  line: string,
  zone: string,
  paused: boolean,
): Pick<ScheduleRow, "cron" | "timezone" | "reading" | "nextAt"> {
  const { cron, timezone, inWords, next } = readTimetable(line, zone);
  return {
    cron,
    timezone,
    reading: inWords(),
    nextAt: paused ? null : (next(new Date())?.toISOString() ?? null),
  };
}
