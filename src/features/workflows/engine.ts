import { setImmediate as nextTurn } from "node:timers/promises";
import type { Base } from "#core/base.ts";
import { newId } from "#lib/ids.ts";
import { Listeners } from "#lib/listeners.ts";
import { log } from "#lib/log.ts";
import { now, second } from "#lib/time.ts";
import type { StepKinds } from "./kinds/kind.ts";
import { hasEnded, type NewStep, verdictOf } from "./progress.ts";
import type { StepRights } from "./rights.ts";
import type { RunStore } from "./run-store.ts";
import { Stepper, Turn } from "./stepper.ts";
import type { StepRow, WorkflowRunRow } from "./tables.ts";

export type NewRun = Omit<
  WorkflowRunRow,
  "id" | "state" | "stopping" | "summaryRunId" | "createdAt" | "endedAt"
>;

interface Deps extends Base {
  runStore: RunStore;
  rights: StepRights;
  kinds: StepKinds;
}

/**
 * Moves workflow runs on. It keeps no progress in memory: each look at a run reads its rows, and
 * stores what follows from them in one transaction. So a look may be repeated, or lost with the server.
 */
export class Engine {
  /** Fires inside the transaction that stores a run's end. */
  readonly ended = new Listeners<[WorkflowRunRow]>();
  private readonly stepper: Stepper;
  private readonly alarms = new Map<string, Timer>();
  /** The runs that the open transaction has yet to look at; undefined outside one. */
  private agenda: Set<string> | undefined;
  /** Looks that are due, one after the other with requests in between. */
  private backlog = Promise.resolve();
  private isOpen = true;

  constructor(private readonly deps: Deps) {
    this.stepper = new Stepper({ ...deps, nudge: (id) => this.nudge(id) });
  }

  /** Picks up the runs that an earlier server left. */
  resume(): void {
    for (const { id } of this.deps.runStore.allLive()) this.nudge(id);
  }

  close(): void {
    this.isOpen = false;
    for (const alarm of this.alarms.values()) clearTimeout(alarm);
  }

  /** Stores a run and starts its first steps, or queues it while its workflow is busy. Returns its ID. */
  begin(run: NewRun, steps: readonly NewStep[]): string {
    const { runStore } = this.deps;
    const id = newId();
    this.look(id, () => {
      const state = runStore.firstLive(run.workflowId) ? "queued" : "running";
      runStore.insert(
        { ...run, id, state, stopping: false, summaryRunId: null, createdAt: now(), endedAt: null },
        steps.map((step) => ({ ...step, workflowRunId: id })),
      );
    });
    return id;
  }

  /** Stops the live steps and starts no more. The run ends when they have. */
  stop(id: string): void {
    const { runStore } = this.deps;
    this.look(id, () => {
      const run = runStore.byId(id);
      if (!run || run.endedAt) return;
      runStore.update(run, { stopping: true });
      runStore.wakeRunningSteps(id);
    });
  }

  /** Says that something has ended which a step may have started. */
  noteEnd(ref: string): void {
    const id = this.deps.runStore.awaiting(ref);
    if (id) this.nudge(id);
  }

  /** A look with no caller to tell: after a fault, such as a full disk, it is tried again. */
  private nudge(id: string): void {
    if (!this.isOpen) return;
    try {
      this.look(id);
    } catch (error) {
      log.error(`workflow run ${id}:`, error);
      this.wake(id, Date.now() + 2 * second);
    }
  }

  /** Ending one thing ends or starts others, at any depth. Those join the agenda instead of recursing. */
  private look(id: string, change?: () => void): void {
    if (this.agenda) {
      change?.();
      this.agenda.add(id);
      return;
    }
    this.deps.db.atomically(() => {
      const agenda = new Set([id]);
      this.agenda = agenda;
      try {
        change?.();
        const turn = new Turn();
        for (const next of agenda) {
          agenda.delete(next);
          if (!turn.isOver) this.advance(next, turn);
          // What this turn left undone is in the rows, for the next.
          if (turn.isOver) this.deps.db.afterCommit(() => this.wake(next, Date.now()));
        }
      } finally {
        this.agenda = undefined;
      }
    });
  }

  private advance(id: string, turn: Turn): void {
    const { db, runStore } = this.deps;
    const run = runStore.byId(id);
    if (!run || run.endedAt) return void this.alarms.delete(id);
    if (run.state === "queued" && !run.stopping) {
      if (runStore.firstLive(run.workflowId)?.id !== id) return;
      runStore.update(run, { state: "running" });
    }

    const steps = runStore.steps(id);
    this.stepper.advance(run, steps, turn);
    const times = steps.flatMap(({ wakeAt }) => (wakeAt ? [Date.parse(wakeAt)] : []));
    db.afterCommit(() => this.wake(id, Math.min(...times)));
    if (steps.every(hasEnded)) this.conclude(run, steps);
    else runStore.announce(run);
  }

  private conclude(run: WorkflowRunRow, steps: readonly StepRow[]): void {
    const { runStore } = this.deps;
    runStore.update(run, { state: verdictOf(run, steps), endedAt: now() });
    this.ended.emit(run);
    for (const next of [runStore.firstLive(run.workflowId)?.id, run.parentId]) if (next) this.look(next);
  }

  private wake(id: string, time: number): void {
    clearTimeout(this.alarms.get(id));
    this.alarms.delete(id);
    if (!Number.isFinite(time)) return;
    const delay = Math.max(0, time - Date.now());
    const ring = (): void => {
      this.backlog = this.backlog.then(() => nextTurn()).then(() => this.nudge(id));
    };
    this.alarms.set(id, setTimeout(ring, delay));
  }
}
