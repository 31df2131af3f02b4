import { eq, sql } from "drizzle-orm";
import type { Events } from "#core/events.ts";
import type { Db } from "#db/database.ts";
import { placeholders } from "#db/placeholders.ts";
import { once } from "#lib/once.ts";
import type { RunAccess } from "./access.ts";
import { type LiveRow, liveRuns, type RunRow, runs } from "./tables.ts";

export type Outcome = Pick<RunRow, "state" | "exitCode" | "error" | "notices" | "endedAt" | "recordingBytes">;

/** A live run's place in the queue. */
export type Ticket = Pick<LiveRow, "id" | "lane" | "takesSlot" | "elsewhere" | "held" | "bootId">;

function prepare(db: Db) {
  const id = sql.placeholder("id");
  const { lane, takesSlot, elsewhere, held, bootId } = liveRuns;
  return {
    run: db.select().from(runs).where(eq(runs.id, id)).prepare(),
    live: db.select().from(liveRuns).where(eq(liveRuns.id, id)).prepare(),
    tickets: db
      .select({ id: liveRuns.id, lane, takesSlot, elsewhere, held, bootId })
      .from(liveRuns)
      .orderBy(sql`rowid`)
      .prepare(),
    addRun: db.insert(runs).values(placeholders(runs)).prepare(),
    addLive: db.insert(liveRuns).values(placeholders(liveRuns)).prepare(),
    startRun: db
      .update(runs)
      .set(placeholders(runs, ["state", "startedAt", "notices"]))
      .where(eq(runs.id, id))
      .prepare(),
    startLive: db
      .update(liveRuns)
      .set(placeholders(liveRuns, ["bootId"]))
      .where(eq(liveRuns.id, id))
      .prepare(),
    endRun: db
      .update(runs)
      .set(placeholders(runs, ["state", "exitCode", "error", "notices", "endedAt", "recordingBytes"]))
      .where(eq(runs.id, id))
      .prepare(),
    endLive: db.delete(liveRuns).where(eq(liveRuns.id, id)).prepare(),
  };
}

/** The rows of runs. Each change of state goes through here, inside the caller's transaction. */
export class RunStore {
  private readonly statements = once(() => prepare(this.db));

  constructor(
    private readonly db: Db,
    private readonly events: Events,
    private readonly access: RunAccess,
  ) {}

  byId(id: string): RunRow | undefined {
    return this.statements().run.get({ id });
  }

  live(id: string): LiveRow | undefined {
    return this.statements().live.get({ id });
  }

  /** Every live run, in the order of arrival. */
  tickets(): Ticket[] {
    return this.statements().tickets.all();
  }

  add(run: Omit<RunRow, "seq">, live: LiveRow): void {
    this.statements().addRun.run({ ...run, seq: null });
    this.statements().addLive.run(live);
    this.announce(run.id);
  }

  markReleased(id: string): void {
    this.db.update(runs).set({ state: "queued" }).where(eq(runs.id, id)).run();
    this.db.update(liveRuns).set({ held: false }).where(eq(liveRuns.id, id)).run();
    this.announce(id);
  }

  /** The run leaves this server's queue for another's. */
  markSent(id: string, bootId: string): void {
    this.statements().startLive.run({ id, bootId });
  }

  markWaiting(id: string, reason: string): void {
    if (this.byId(id)?.notices?.[0] === reason) return;
    this.db
      .update(runs)
      .set({ notices: [reason] })
      .where(eq(runs.id, id))
      .run();
    this.announce(id);
  }

  markStarted(id: string, bootId: string, startedAt: string): void {
    this.statements().startRun.run({ id, state: "running", startedAt, notices: null });
    this.statements().startLive.run({ id, bootId });
    this.announce(id);
  }

  markEnding(id: string, ending: LiveRow["ending"]): void {
    this.db.update(liveRuns).set({ ending }).where(eq(liveRuns.id, id)).run();
  }

  markEnded(id: string, outcome: Outcome): void {
    this.statements().endRun.run({ id, ...outcome });
    this.statements().endLive.run({ id });
    this.announce(id);
  }

  private announce(id: string): void {
    const run = once(() => this.byId(id));
    this.events.publish({ topic: "runs", id }, (actor) => {
      const row = run();
      return row !== undefined && this.access.sees(actor, row);
    });
  }
}
