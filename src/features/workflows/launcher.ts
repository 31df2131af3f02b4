import { setImmediate as nextTurn } from "node:timers/promises";
import { type Actor, isAdmin, requirePermission } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { AppError, conflict, fail, invalid, notFound } from "#core/errors.ts";
import { apart } from "#db/apart.ts";
import { delegationOf } from "#features/auth/authenticator.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { Origin } from "#features/runs/types.ts";
import type { Engine, NewRun } from "./engine.ts";
import { freshSteps, hasEnded, type NewStep, resumedSteps } from "./progress.ts";
import type { Check, StepRights } from "./rights.ts";
import type { RunStore } from "./run-store.ts";
import type { Plan, PlannedStep } from "./steps.ts";
import type { WorkflowStore } from "./store.ts";
import type { StepRow, WorkflowRunRow } from "./tables.ts";
import { seesRun } from "./visibility.ts";

interface Deps extends Base, FolderServices {
  store: WorkflowStore;
  runStore: RunStore;
  rights: StepRights;
  engine: Engine;
}

const checksInTurn = 100;

/** The steps with those switched off that a run has behind it, so that checks pass them over. */
function remaining(rows: readonly NewStep[]): PlannedStep[] {
  return rows.map((row) => (hasEnded(row) ? { ...row.step, enabled: false } : row.step));
}

/** Starting, stopping and retrying workflow runs on someone's behalf. */
export class WorkflowLauncher {
  constructor(private readonly deps: Deps) {}

  /** Throws unless the actor may run the workflow, hours aside. */
  check(actor: Actor, workflow: string): Plan {
    const { plan, checks } = this.plan(actor, workflow);
    this.pass(checks);
    return plan;
  }

  /** Why `check` would throw, if it would. */
  async refusal(actor: Actor, workflow: string): Promise<string | null> {
    try {
      await this.passInTurns(this.plan(actor, workflow).checks);
      return null;
    } catch (error) {
      if (error instanceof AppError) return error.message;
      throw error;
    }
  }

  /** In one go, for a caller that is in a transaction. */
  start(actor: Actor, workflow: string, input?: string | null, origin?: Origin): string {
    const { checks, begin } = this.prepare(actor, workflow, input, origin);
    this.pass(checks);
    return begin();
  }

  /** As `start`, and requests are served while a large plan is checked. */
  async startInTurns(actor: Actor, workflow: string, input?: string | null): Promise<string> {
    const { checks, begin } = this.prepare(actor, workflow, input);
    await this.passInTurns(checks);
    return begin();
  }

  /** A new run of the same steps and input, in which those that ended `ok` stand. */
  async retry(actor: Actor, id: string): Promise<string> {
    const { runStore, rights } = this.deps;
    const run = this.get(actor, id);
    if (run.parentId) throw conflict(`this run is a step of the run ${run.parentId}; retry that one`);
    if (!run.endedAt) throw conflict("the run has not ended");
    if (run.state === "ok") throw conflict("the run ended ok, so there is no failed step to retry");

    const steps = resumedSteps(runStore.steps(id));
    const left = remaining(steps);
    await this.passInTurns([
      ...rights.rightsChecks(actor, left, run.editors),
      ...rights.hoursChecks(actor, left),
    ]);
    return this.begin(actor, { ...run, origin: null, retryOf: id }, steps);
  }

  async stop(actor: Actor, id: string): Promise<void> {
    const { runStore, rights, engine } = this.deps;
    const run = this.get(actor, id);
    if (run.endedAt) throw conflict(`the run has already ended (${run.state})`);
    requirePermission(actor, "run");
    // Admins and the starter can stop it even when its jobs have gone.
    if (!isAdmin(actor) && actor.userId !== run.starter.userId) {
      await this.passInTurns(rights.rightsChecks(actor, remaining(runStore.steps(id)), []));
    }
    engine.stop(id);
  }

  /** With no check of who asks. */
  byId(id: string): WorkflowRunRow | undefined {
    return this.deps.runStore.byId(id);
  }

  liveRunOf(workflowId: string): WorkflowRunRow | undefined {
    return this.deps.runStore.firstLive(workflowId);
  }

  get(actor: Actor, id: string): WorkflowRunRow {
    const run = this.byId(id);
    return run && seesRun(actor, run) ? run : fail(notFound(`there is no workflow run ${id}`));
  }

  /** With no check of who asks. */
  steps(id: string): StepRow[] {
    return this.deps.runStore.steps(id);
  }

  /** As `Runs.onEnd`, for nested runs too. */
  onEnd(listener: (run: WorkflowRunRow) => void): void {
    const { db, engine } = this.deps;
    engine.ended.add((run) => apart(db, `after workflow run ${run.id}`, () => listener(run)));
  }

  untilEnded(id: string, signal: AbortSignal): Promise<void> {
    const { db, runStore, engine } = this.deps;
    return new Promise((resolve) => {
      if (runStore.byId(id)?.endedAt) return resolve();
      const unsubscribe = engine.ended.add((run) => run.id === id && db.afterCommit(resolve));
      signal.addEventListener("abort", unsubscribe);
    });
  }

  private plan(actor: Actor, workflow: string): { plan: Plan; checks: Check[] } {
    const { store, rights } = this.deps;
    const plan = store.planOf(store.require(actor, workflow));
    return { plan, checks: rights.rightsChecks(actor, plan.steps, [plan.editor]) };
  }

  private prepare(
    actor: Actor,
    workflow: string,
    input?: string | null,
    origin?: Origin,
  ): { checks: Check[]; begin(): string } {
    const { plan, checks } = this.plan(actor, workflow);
    const { workflowId, name, paths, editor, steps } = plan;
    if (!steps.some(({ enabled }) => enabled)) throw invalid(`"${name}" has no enabled step`);
    const privateTo = plan.startsThreads ? actor.userId : null;
    const run = { workflowId, name, paths, editors: [editor], input: input || null, origin: origin ?? null };
    return {
      checks: [...checks, ...this.deps.rights.hoursChecks(actor, steps)],
      begin: () => this.begin(actor, { ...run, privateTo, retryOf: null }, freshSteps(plan)),
    };
  }

  private pass(checks: readonly Check[]): void {
    this.deps.folders.asOfNow(() => {
      for (const check of checks) check();
    });
  }

  private async passInTurns(checks: readonly Check[]): Promise<void> {
    for (let at = 0; at < checks.length; at += checksInTurn) {
      this.pass(checks.slice(at, at + checksInTurn));
      if (checks.length > checksInTurn) await nextTurn();
    }
  }

  private begin(actor: Actor, run: Omit<NewRun, "starter" | "parentId">, steps: readonly NewStep[]): string {
    const { store, runStore, engine } = this.deps;
    if (!store.byId(run.workflowId)) throw conflict(`the workflow "${run.name}" has been deleted`);
    const live = runStore.firstLive(run.workflowId);
    if (live) {
      const message = `"${run.name}" already has a live run, ${live.id}; list_workflow_runs shows how it goes`;
      throw new AppError("conflict", message, { liveRun: live.id });
    }
    return engine.begin({ ...run, starter: delegationOf(actor), parentId: null }, steps);
  }
}
