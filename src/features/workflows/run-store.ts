import { and, desc, eq, isNull, type SQL, sql } from "drizzle-orm";
import type { Base } from "#core/base.ts";
import type { Db } from "#db/database.ts";
import { placeholders } from "#db/placeholders.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import { type StepRow, type WorkflowRunRow, workflowRuns, workflowSteps } from "./tables.ts";
import { seesRun } from "./visibility.ts";

const { placeholder } = sql;

function prepare(db: Db) {
  const runs = (where: SQL | undefined) => db.select().from(workflowRuns).where(where);
  const ofWorkflow = eq(workflowRuns.workflowId, placeholder("id"));
  const { workflowRunId, position, ref, state } = workflowSteps;
  return {
    run: runs(eq(workflowRuns.id, placeholder("id"))).prepare(),
    latest: runs(ofWorkflow).orderBy(desc(workflowRuns.id)).limit(1).prepare(),
    firstLive: runs(and(ofWorkflow, isNull(workflowRuns.endedAt)))
      .orderBy(workflowRuns.id)
      .limit(1)
      .prepare(),
    steps: db
      .select()
      .from(workflowSteps)
      .where(eq(workflowRunId, placeholder("id")))
      .orderBy(position)
      .prepare(),
    awaiting: db
      .select({ workflowRunId })
      .from(workflowSteps)
      .where(and(eq(ref, placeholder("ref")), sql`${state} = 'running'`))
      .prepare(),
    insertStep: db.insert(workflowSteps).values(placeholders(workflowSteps)).prepare(),
  };
}

/** The stored progress of workflow runs. It checks nobody's rights. */
export class RunStore {
  private readonly queries = once(() => prepare(this.deps.db));

  constructor(private readonly deps: Base) {}

  byId(id: string): WorkflowRunRow | undefined {
    return this.queries().run.get({ id });
  }

  latest(workflowId: string): WorkflowRunRow | undefined {
    return this.queries().latest.get({ id: workflowId });
  }

  /** The run that the workflow is busy with. Any other live ones queue behind it. */
  firstLive(workflowId: string): WorkflowRunRow | undefined {
    return this.queries().firstLive.get({ id: workflowId });
  }

  allLive(): WorkflowRunRow[] {
    return this.deps.db.select().from(workflowRuns).where(isNull(workflowRuns.endedAt)).all();
  }

  steps(id: string): StepRow[] {
    return this.queries().steps.all({ id });
  }

  /** The ID of the workflow run that has a step waiting for `ref` to end. */
  awaiting(ref: string): string | undefined {
    return this.queries().awaiting.get({ ref })?.workflowRunId;
  }

  insert(run: WorkflowRunRow, steps: readonly StepRow[]): void {
    this.deps.db.insert(workflowRuns).values(run).run();
    for (const step of steps) this.queries().insertStep.run(step);
    this.announce(run);
  }

  /** Changes the stored run and `run` itself. */
  update(run: WorkflowRunRow, changes: Partial<WorkflowRunRow>): void {
    this.deps.db.update(workflowRuns).set(changes).where(eq(workflowRuns.id, run.id)).run();
    this.announce(Object.assign(run, changes));
  }

  /** Changes the stored step and `step` itself. */
  updateStep(step: StepRow, changes: Partial<StepRow>): void {
    const { workflowRunId, position } = workflowSteps;
    const isStep = and(eq(workflowRunId, step.workflowRunId), eq(position, step.position));
    this.deps.db.update(workflowSteps).set(changes).where(isStep).run();
    Object.assign(step, changes);
  }

  wakeRunningSteps(id: string): void {
    const isRunning = and(eq(workflowSteps.workflowRunId, id), eq(workflowSteps.state, "running"));
    this.deps.db.update(workflowSteps).set({ wakeAt: now() }).where(isRunning).run();
  }

  announce(run: WorkflowRunRow): void {
    this.deps.events.publish({ topic: "workflow-runs", id: run.id }, (actor) => seesRun(actor, run));
  }
}
