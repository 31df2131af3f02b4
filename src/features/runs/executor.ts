import { readFileSync } from "node:fs";
import { explain } from "#core/explain.ts";
import type { Setting } from "#core/settings.ts";
import type { Db } from "#db/database.ts";
import { Listeners } from "#lib/listeners.ts";
import { log } from "#lib/log.ts";
import { once } from "#lib/once.ts";
import { now, second } from "#lib/time.ts";
import type { Ending, Exit } from "#supervisor/protocol.ts";
import type { Launcher } from "./launcher.ts";
import type { RunPaths } from "./paths.ts";
import { Recording } from "./recording.ts";
import type { RunSettings } from "./settings.ts";
import { Spawner } from "./spawner.ts";
import type { Outcome, RunStore } from "./store.ts";
import { connect, readExit, type SupervisorLink, wasClaimed } from "./supervisor-link.ts";
import type { Switchboard } from "./switchboard.ts";
import { type LiveRow, type RunRow, restoredBoot } from "./tables.ts";
import { type RunState, Voided } from "./types.ts";

interface Deps {
  db: Db;
  store: RunStore;
  launcher: Launcher;
  switchboard: Switchboard;
  runPaths: RunPaths;
  runSettings: Setting<RunSettings>;
}

type Verdict = Omit<Outcome, "notices" | "recordingBytes"> & { notices: string[] };

const thisBoot = once(() => readFileSync("/proc/sys/kernel/random/boot_id", "utf8").trim());

/** Takes runs from the queue, gives each to a supervisor, and stores how it ended. */
export class Executor {
  /** Fires inside the transaction that stores a run's end. */
  readonly ended = new Listeners<[RunRow]>();
  private readonly following = new Set<Promise<void>>();
  /** The runs that wait for room elsewhere. */
  private readonly reserving = new Map<string, AbortController>();
  private readonly spawner = new Spawner();
  private isOpen = true;

  constructor(private readonly deps: Deps) {}

  /** Picks up the runs that an earlier server left. */
  adopt(): void {
    for (const { id, bootId } of this.deps.store.tickets()) if (bootId) this.follow(id);
    this.deps.db.atomically(() => this.advance());
  }

  /** Lets go of the runs, which carry on. */
  async close(): Promise<void> {
    this.isOpen = false;
    for (const waiting of this.reserving.values()) waiting.abort();
    this.deps.switchboard.detachAll();
    await Promise.all(this.following);
    this.spawner.dismissSpare();
  }

  /** Starts, in order, each queued run that has a slot and whose job is free. Call it in a transaction. */
  advance(): void {
    const { db, store, launcher, runSettings } = this.deps;
    const tickets = store.tickets();
    const running = tickets.filter(({ bootId }) => bootId);
    const busyLanes = new Set(running.map(({ lane }) => lane));
    let freeSlots = runSettings.get().slots - running.filter(({ takesSlot }) => takesSlot).length;

    for (const { id, lane, takesSlot, elsewhere, held, bootId } of tickets) {
      if (bootId || held || (lane && busyLanes.has(lane)) || (takesSlot && freeSlots <= 0)) continue;
      busyLanes.add(lane);
      if (launcher.extensions.some((extension) => extension.delays?.(id))) continue;
      if (takesSlot) freeSlots--;
      if (elsewhere) store.markSent(id, thisBoot());
      else store.markStarted(id, thisBoot(), now());
      db.afterCommit(() => this.follow(id));
    }
  }

  /** Call it in a transaction. A run that has ended is left alone; `why` is kept with one that never began. */
  end(id: string, ending: "stopped" | "killed", why: string | null = null): void {
    const { db, store } = this.deps;
    const live = store.live(id);
    if (!live || live.ending === "killed") return;
    if (live.bootId) {
      store.markEnding(id, ending);
      db.afterCommit(() => {
        this.reserving.get(id)?.abort();
        this.deps.switchboard.send(id, { end: ending });
      });
    } else {
      this.conclude(id, withoutExit(ending, why));
    }
  }

  private follow(id: string): void {
    const work = this.seeThrough(id).finally(() => this.following.delete(work));
    this.following.add(work);
  }

  /** Every step may be repeated, so after a fault such as a full disk it simply tries again. */
  private async seeThrough(id: string): Promise<void> {
    const { db, store, launcher } = this.deps;
    while (this.isOpen) {
      try {
        const [run, live] = [store.byId(id), store.live(id)];
        if (!run || !live) return;
        const isWaiting = run.state === "queued" && live.bootId !== restoredBoot && !live.ending;
        const verdict = await (isWaiting ? this.awaitRoom(run) : this.supervise(run, live));
        if (!verdict) continue;
        verdict.notices.push(...(await launcher.finish({ ...run, ...verdict }, live)));
        db.atomically(() => this.conclude(id, verdict));
        await launcher.cleanUp(id);
      } catch (error) {
        log.error(`run ${id}:`, error);
        await Bun.sleep(2 * second);
      }
    }
  }

  /** Undefined unless the run will never have room. */
  private async awaitRoom(run: RunRow): Promise<Verdict | undefined> {
    const { db, store, launcher } = this.deps;
    const waiting = new AbortController();
    this.reserving.set(run.id, waiting);
    try {
      await launcher.site?.reserve(run, waiting.signal, (reason) =>
        db.atomically(() => store.markWaiting(run.id, reason)),
      );
    } catch (error) {
      if (!waiting.signal.aborted) return withoutExit("failed", explain(error).message);
    } finally {
      this.reserving.delete(run.id);
    }
    if (!waiting.signal.aborted) db.atomically(() => store.markStarted(run.id, thisBoot(), now()));
    return undefined;
  }

  /** Undefined when the connection ended but the supervisor may not have. */
  private async supervise(run: RunRow, live: LiveRow): Promise<Verdict | undefined> {
    const dir = this.deps.runPaths.recording(run.id);
    const settled = (): Verdict | undefined => {
      const exit = readExit(dir);
      return exit && verdictOf(exit, live);
    };
    if (live.bootId !== thisBoot()) return settled() ?? withoutExit("interrupted", "the machine restarted");

    if (!wasClaimed(dir)) {
      if (live.ending) return withoutExit(live.ending === "killed" ? "killed" : "stopped", null);
      try {
        await this.spawner.start(await this.deps.launcher.prepare(run, live));
      } catch (error) {
        return withoutExit(error instanceof Voided ? "stopped" : "failed", explain(error).message);
      }
    }

    // A supervisor claims its run a moment before it listens.
    for (let attempt = 0; attempt < 20 && this.isOpen; attempt++) {
      const link = await connect(dir, live.key, () => this.deps.switchboard.changed(run.id));
      if (link) await this.attend(run.id, link);
      const verdict = settled();
      if (link || verdict) return verdict;
      await Bun.sleep(50);
    }
    return this.isOpen ? withoutExit("interrupted", "the run's supervisor was lost") : undefined;
  }

  private async attend(id: string, link: SupervisorLink): Promise<void> {
    const ending = this.deps.store.live(id)?.ending;
    if (ending) link.send({ end: ending });
    if (!this.isOpen) link.close();
    await this.deps.switchboard.attach(id, link);
  }

  private conclude(id: string, { notices, ...verdict }: Verdict): void {
    const { db, store, runPaths } = this.deps;
    const recordingBytes = new Recording(runPaths.recording(id)).keptBytes;
    store.markEnded(id, { ...verdict, notices: notices.length > 0 ? notices : null, recordingBytes });
    db.afterCommit(() => this.deps.switchboard.ended(id));
    const run = store.byId(id);
    if (run) this.ended.emit(run);
    this.advance();
  }
}

function withoutExit(state: RunState, error: string | null): Verdict {
  return { state, error, exitCode: null, endedAt: now(), notices: [] };
}

const endingStates: Record<Ending, RunState> = { stopped: "stopped", killed: "killed", timeout: "failed" };

function verdictOf(
  { code, ending, error, endedAt, lost, notices = [] }: Exit,
  { timeout }: LiveRow,
): Verdict {
  const byCode = lost ? "interrupted" : code === 0 ? "ok" : "failed";
  const cause = ending === "timeout" ? `timed out after ${timeout} s` : error;
  return {
    state: ending ? endingStates[ending] : byCode,
    exitCode: lost ? null : code,
    error: cause ?? null,
    endedAt,
    notices,
  };
}
