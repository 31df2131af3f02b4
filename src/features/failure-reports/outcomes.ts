import { eq, sql } from "drizzle-orm";
import type { Base } from "#core/base.ts";
import { apart } from "#db/apart.ts";
import type { Db } from "#db/database.ts";
import { placeholders } from "#db/placeholders.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { RunRow } from "#features/runs/tables.ts";
import { branchCheck } from "#features/runs/types.ts";
import type { WorkflowServices } from "#features/workflows/index.ts";
import { hasEnded } from "#features/workflows/progress.ts";
import type { StepState } from "#features/workflows/steps.ts";
import type { StepRow, WorkflowRunRow } from "#features/workflows/tables.ts";
import { Listeners } from "#lib/listeners.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import { failing } from "./tables.ts";

type Ended =
  | { kind: "job"; run: RunRow }
  | {
      kind: "workflow";
      run: WorkflowRunRow;
      /** A nested workflow stands here as its own failed steps. Empty for a pass. */
      failedSteps: StepRow[];
    };

export type Outcome = Ended & {
  /** The same for every run of one job, whatever its arguments, or of one workflow. */
  subject: string;
  /** `failed` follows a pass or comes first of all; `recovered` is the pass that follows a failure. */
  result: "failed" | "failed-again" | "recovered" | "passed";
  /** The failures in a row that this one adds to or ends; 0 for `passed`. */
  failures: number;
  /** When the first of those was; null for `passed`. */
  failingSince: string | null;
  /** The run is a step of a workflow, whose own outcome tells of it too. */
  isStep: boolean;
};

export const jobSubject = (path: string, job: string): string => `job ${JSON.stringify([path, job])}`;
export const jobOfSubject = (subject: string): [path: string, job: string] =>
  JSON.parse(subject.slice("job ".length));
export const workflowSubject = (id: string): string => `workflow ${id}`;

/** Whoever stops a run, or refuses it approval, knows; and it says nothing of the job. */
export const isFailure = ({ state }: { state: StepState }): boolean =>
  state === "failed" || state === "interrupted";

function prepare(db: Db) {
  const isSubject = eq(failing.subject, sql.placeholder("subject"));
  return {
    addFailure: db
      .insert(failing)
      .values(placeholders(failing))
      .onConflictDoUpdate({ target: failing.subject, set: { failures: sql`${failing.failures} + 1` } })
      .returning()
      .prepare(),
    clear: db.delete(failing).where(isSubject).returning().prepare(),
  };
}

/** The one place that decides whether the end of a run is a failure, a pass or neither. */
export class Outcomes {
  private readonly listeners = new Listeners<[Outcome]>();
  private readonly statements = once(() => prepare(this.deps.db));

  constructor(private readonly deps: Base & RunServices & WorkflowServices) {
    deps.runs.onEnd((run) => {
      const subject = this.subjectOf(run);
      if (subject && (run.state === "ok" || isFailure(run))) this.record(subject, { kind: "job", run });
    });
    deps.workflowRuns.onEnd((run) => {
      const failedSteps = isFailure(run) ? this.failedSteps(run.id) : [];
      if (run.state === "ok" || failedSteps.length > 0)
        this.record(workflowSubject(run.workflowId), { kind: "workflow", run, failedSteps });
    });
  }

  /**
   * Calls `listener` inside the transaction that ends the run, so that what it writes commits with
   * the end or not at all. A listener that throws loses its own writes and no more.
   */
  listen(listener: (outcome: Outcome) => void): void {
    this.listeners.add((outcome) =>
      apart(this.deps.db, `after the outcome of ${outcome.run.id}`, () => listener(outcome)),
    );
  }

  /** Undefined for a run that does not count. */
  subjectOf({ path, job, origin }: RunRow): string | undefined {
    // Somebody's unfinished branch says nothing of the folder.
    if (origin?.kind === branchCheck) return undefined;
    if (!this.deps.runAccess.builtIns.has(job)) return jobSubject(path, job);
    // No terminal, prompt or script follows on from another, unless one schedule or trigger starts both.
    const isCommand = job === "@script" || job === "@ssh";
    const isRepeated = origin?.kind === "schedule" || origin?.kind === "trigger";
    return isCommand && isRepeated ? `${origin.kind} ${origin.id}` : undefined;
  }

  private record(subject: string, ended: Ended): void {
    const { id, state, origin } = ended.run;
    const isStep = origin?.kind === "workflow";
    if (isStep && state === "failed" && this.isRetried(id, origin.id)) return;

    const { addFailure, clear } = this.statements();
    const passed = state === "ok";
    const streak = passed ? clear.get({ subject }) : addFailure.get({ subject, failures: 1, since: now() });
    const failures = streak?.failures ?? 0;
    const ifPassed = failures > 0 ? "recovered" : "passed";
    const ifFailed = failures > 1 ? "failed-again" : "failed";
    const result = passed ? ifPassed : ifFailed;
    this.listeners.emit({ ...ended, subject, result, failures, failingSince: streak?.since ?? null, isStep });
  }

  /** Of a step's attempts only the last counts. The workflow may or may not have taken up this one's end. */
  private isRetried(attempt: string, workflowRunId: string): boolean {
    return this.deps.workflowRuns.steps(workflowRunId).some((row) => {
      const hasMore = !hasEnded(row) && row.earlierRefs.length < (row.step.retries ?? 0);
      return row.earlierRefs.includes(attempt) || (row.ref === attempt && hasMore);
    });
  }

  private failedSteps(workflowRunId: string): StepRow[] {
    const { workflowRuns } = this.deps;
    return workflowRuns
      .steps(workflowRunId)
      .filter(isFailure)
      .flatMap((row) => {
        const nested = row.step.kind === "workflow" && row.ref ? workflowRuns.byId(row.ref) : undefined;
        return nested && isFailure(nested) ? this.failedSteps(nested.id) : [row];
      });
  }
}
