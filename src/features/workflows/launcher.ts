import { type Actor, isAdmin, requirePermission } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { conflict, fail, invalid, notFound } from "#core/errors.ts";
import { delegationOf } from "#features/auth/authenticator.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { Origin } from "#features/runs/types.ts";
import { log } from "#lib/log.ts";
import type { Engine, NewRun } from "./engine.ts";
import { freshSteps, hasEnded, type NewStep, resumedSteps } from "./progress.ts";
import type { StepRights } from "./rights.ts";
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

/** The steps with those switched off that a run has behind it, so that checks pass them over. */
function remaining(rows: readonly NewStep[]): PlannedStep[] {
  return rows.map((row) => (hasEnded(row) ? { ...row.step, enabled: false } : row.step));
}

/** Starting, stopping and retrying workflow runs on someone's behalf. */
export class WorkflowLauncher {
  constructor(private readonly deps: Deps) {}

  /** Throws unless the actor may run the workflow, hours aside. */
  check(actor: Actor, workflow: string): Plan {
    const { store, rights, folders } = this.deps;
    const plan = store.planOf(store.require(actor, workflow));
    folders.asOfNow(() => rights.requireAll(actor, plan.steps, [plan.editor]));
    return plan;
  }

  start(actor: Actor, workflow: string, input?: string | null, origin?: Origin): string {
    const plan = this.check(actor, workflow);
    const { workflowId, name, paths, editor, steps } = plan;
    if (!steps.some(({ enabled }) => enabled)) throw invalid(`"${name}" has no enabled step`);
    const privateTo = plan.startsThreads ? actor.userId : null;
    const run = { workflowId, name, paths, editors: [editor], input: input || null, origin: origin ?? null };
    return this.begin(actor, { ...run, privateTo, retryOf: null }, freshSteps(plan));
  }

  /** A new run of the same steps and input, in which those that ended `ok` stand. */
  retry(actor: Actor, id: string): string {
    const { store, runStore, rights } = this.deps;
    const run = this.get(actor, id);
    if (run.parentId) throw conflict(`this run is a step of the run ${run.parentId}; retry that one`);
    if (!run.endedAt) throw conflict("the run has not ended");
    if (run.state === "ok") throw conflict("the run ended ok, so there is no failed step to retry");
    if (!store.byId(run.workflowId)) throw conflict(`the workflow "${run.name}" has been deleted`);

    const steps = resumedSteps(runStore.steps(id));
    rights.requireAll(actor, remaining(steps), run.editors);
    return this.begin(actor, { ...run, origin: null, retryOf: id }, steps);
  }

  stop(actor: Actor, id: string): void {
    const { runStore, rights, engine } = this.deps;
    const run = this.get(actor, id);
    if (run.endedAt) throw conflict(`the run has already ended (${run.state})`);
    requirePermission(actor, "run");
    // Admins and the starter can stop it even when its jobs have gone.
    if (!isAdmin(actor) && actor.userId !== run.starter.userId) {
      rights.requireAll(actor, remaining(runStore.steps(id)), []);
    }
    engine.stop(id);
  }

  /** With no check of who asks. */
  byId(id: string): WorkflowRunRow | undefined {
    return this.deps.runStore.byId(id);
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
    engine.ended.add((run) => {
      try {
        db.atomically(() => listener(run));
      } catch (error) {
        log.error(`after workflow run ${run.id}:`, error);
      }
    });
  }

  untilEnded(id: string, signal: AbortSignal): Promise<void> {
    const { db, runStore, engine } = this.deps;
    return new Promise((resolve) => {
      if (runStore.byId(id)?.endedAt) return resolve();
      const unsubscribe = engine.ended.add((run) => run.id === id && db.afterCommit(resolve));
      signal.addEventListener("abort", unsubscribe);
    });
  }

  private begin(actor: Actor, run: Omit<NewRun, "starter" | "parentId">, steps: readonly NewStep[]): string {
    const { runStore, rights, engine, folders } = this.deps;
    folders.asOfNow(() => rights.requireOpen(actor, remaining(steps)));
    const live = runStore.firstLive(run.workflowId);
    if (live)
      throw conflict(
        `"${run.name}" already has a live run, ${live.id}; list_workflow_runs shows how it goes`,
      );
    return engine.begin({ ...run, starter: delegationOf(actor), parentId: null }, steps);
  }
}
