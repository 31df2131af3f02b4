import type { Base } from "#core/base.ts";
import { AppError } from "#core/errors.ts";
import { explain } from "#core/explain.ts";
import { isLive } from "#features/runs/types.ts";
import { shorten } from "#lib/shorten.ts";
import { fromNow, now, second } from "#lib/time.ts";
import { briefingOf } from "./briefing.ts";
import { kindOf, type Progress, type StepKinds } from "./kinds/kind.ts";
import { isSummary } from "./order.ts";
import { hasEnded, originOf, wentWrong } from "./progress.ts";
import type { StepRights } from "./rights.ts";
import type { RunStore } from "./run-store.ts";
import { longestText } from "./steps.ts";
import type { StepRow, WorkflowRunRow } from "./tables.ts";

interface Deps extends Base {
  runStore: RunStore;
  rights: StepRights;
  kinds: StepKinds;
  /** Asks for another look at a run. */
  nudge(id: string): void;
}

const lost: Progress = { state: "interrupted", error: "what the step started no longer exists" };

function isDue({ wakeAt }: StepRow): boolean {
  return wakeAt !== null && wakeAt <= now();
}

/** Bounds one transaction, as a run with its nested ones may have 1,000 steps to start or stop at once. */
export class Turn {
  /** In steps started or stopped. */
  private left = 10;

  get isOver(): boolean {
    return this.left <= 0;
  }

  spend(steps: number): void {
    this.left -= steps;
  }
}

/** Beside starting one. */
const costOfReading = 0.02;
const costOfEnding = 0.1;

/** The life of a step: queued, running, perhaps queued again for a retry, and ended. */
export class Stepper {
  /** By run and position. Reading output cannot share a transaction, so it comes first; null while it does. */
  private readonly briefings = new Map<string, string | null>();

  constructor(private readonly deps: Deps) {}

  /** Takes every step as far as it can go now, or until the turn is over. Call it in a transaction. */
  advance(run: WorkflowRunRow, steps: readonly StepRow[], turn: Turn): void {
    turn.spend(steps.length * costOfReading);
    // The last first, so that stopping one does not let another that queues behind it start.
    for (const row of steps.toReversed())
      if (row.state === "running" && !turn.isOver) this.follow(run, row, turn);

    const isReady = (row: StepRow): boolean =>
      row.state === "queued" && row.needs.every((position) => steps[position] && hasEnded(steps[position]));
    // A step that ends at once makes others ready, and those may stand before it.
    for (let again = true; again;) {
      again = false;
      for (const row of steps) {
        if (turn.isOver || !isReady(row)) continue;
        this.decide(run, row, steps);
        // A step that waits costs nothing, or those behind it might never get a turn.
        turn.spend(hasEnded(row) ? costOfEnding : Number(row.state === "running"));
        again ||= hasEnded(row);
      }
    }
  }

  private follow(run: WorkflowRunRow, row: StepRow, turn: Turn): void {
    const { runStore, kinds } = this.deps;
    const { step, ref } = row;
    const kind = kindOf(kinds, step);
    const progress = (ref && kind.progress(ref)) || lost;
    if (ref && isLive(progress.state)) {
      if (!isDue(row)) return;
      const error = run.stopping ? row.error : `timed out after ${step.timeout} s`;
      runStore.updateStep(row, { wakeAt: null, error });
      kind.stop(ref);
      turn.spend(1);
      return;
    }
    turn.spend(costOfEnding);

    // Only a timeout leaves an error on a running step.
    const { state, error } =
      row.error && progress.state === "stopped" ? ({ ...row, state: "failed" } as const) : progress;
    const outcome = {
      exitCode: progress.exitCode ?? null,
      error: error ?? null,
      answer: progress.answer ? shorten(progress.answer, longestText) : null,
    };
    if (state === "failed" && !run.stopping && row.earlierRefs.length < (step.retries ?? 0)) {
      runStore.updateStep(row, {
        ...outcome,
        state: "queued",
        wakeAt: fromNow((step.retryDelay ?? 0) * second),
      });
    } else {
      this.end(row, { ...outcome, state });
    }
  }

  /** For a queued step whose needs have ended. */
  private decide(run: WorkflowRunRow, row: StepRow, steps: readonly StepRow[]): void {
    const { step } = row;
    const isTooLate = run.stopping || (!isSummary(step) && steps.some(wentWrong));
    if (row.ref && isTooLate) this.end(row, { state: run.stopping ? "stopped" : "failed" });
    else if (isTooLate || !step.enabled) this.end(row, { state: "skipped" });
    else if (!row.wakeAt || isDue(row)) this.start(run, row, steps);
  }

  /** What the step starts is stored with the step's own state, so nothing runs twice. */
  private start(run: WorkflowRunRow, row: StepRow, steps: readonly StepRow[]): void {
    const { db, runStore, rights, kinds } = this.deps;
    const { step } = row;
    const kind = kindOf(kinds, step);
    const briefing = kind.briefed ? this.takeBriefing(row, steps) : "";
    if (briefing === null) {
      if (row.wakeAt) runStore.updateStep(row, { wakeAt: null });
      return;
    }

    let ref: string;
    try {
      const attempt = { run, origin: originOf(run), briefing, previous: row.ref ?? row.resumes };
      ref = db.atomically(() => kind.start(step, { ...attempt, ...rights.actorsFor(run, step) }));
    } catch (error) {
      if (!(error instanceof AppError)) throw error;
      if (error.code === "rate_limited") runStore.updateStep(row, { wakeAt: fromNow(second) });
      else this.end(row, { state: "failed", error: error.message });
      return;
    }
    runStore.updateStep(row, {
      state: "running",
      ref,
      earlierRefs: row.ref ? [...row.earlierRefs, row.ref] : row.earlierRefs,
      wakeAt: step.timeout && !kind.keepsTime ? fromNow(step.timeout * second) : null,
      exitCode: null,
      error: null,
      answer: null,
      startedAt: row.startedAt ?? now(),
    });
  }

  private takeBriefing(row: StepRow, steps: readonly StepRow[]): string | null {
    const key = keyOf(row);
    const briefing = this.briefings.get(key);
    if (briefing === undefined) void this.brief(row, steps);
    else if (briefing !== null) this.briefings.delete(key);
    return briefing ?? null;
  }

  private async brief(row: StepRow, steps: readonly StepRow[]): Promise<void> {
    const key = keyOf(row);
    this.briefings.set(key, null);
    const briefing = await briefingOf(this.deps.kinds, steps).catch((error) => explain(error).message);
    if (!this.briefings.has(key)) return;
    this.briefings.set(key, briefing);
    this.deps.nudge(row.workflowRunId);
  }

  private end(row: StepRow, outcome: Partial<StepRow>): void {
    this.briefings.delete(keyOf(row));
    this.deps.runStore.updateStep(row, { ...outcome, wakeAt: null, endedAt: now() });
  }
}

function keyOf({ workflowRunId, position }: StepRow): string {
  return `${workflowRunId}/${position}`;
}
