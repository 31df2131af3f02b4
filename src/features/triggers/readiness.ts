import { and, eq, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { AppError } from "#core/errors.ts";
import type { FolderSettingServices } from "#features/folder-settings/index.ts";
import type { JobRequest } from "#features/folders/types.ts";
import type { RunServices } from "#features/runs/index.ts";
import { liveRuns, runs } from "#features/runs/tables.ts";
import type { WorkflowServices } from "#features/workflows/index.ts";
import type { Plan } from "#features/workflows/steps.ts";
import { once } from "#lib/once.ts";
import { pullJob } from "./pull.ts";
import type { TriggerRow } from "./tables.ts";

function jobsIn({ steps }: Plan): JobRequest[] {
  return steps
    .filter(({ enabled }) => enabled)
    .flatMap((step) => (step.kind === "job" ? [step] : step.plan ? jobsIn(step.plan) : []));
}

/** Whether what a trigger runs could start now. It is asked before a pull too, which is not undone. */
export class Readiness {
  private readonly liveRunOfJob = once(() =>
    this.deps.db
      .select({ id: liveRuns.id })
      .from(liveRuns)
      .crossJoin(runs)
      .where(
        and(
          eq(runs.id, liveRuns.id),
          sql`+${runs.path} = ${sql.placeholder("path")} AND +${runs.job} = ${sql.placeholder("job")}`,
        ),
      )
      .prepare(),
  );

  constructor(private readonly deps: Base & FolderSettingServices & RunServices & WorkflowServices) {}

  /** False while it, or a job of it, has a live run. Throws if rights or hours are against it. */
  isFree(actor: Actor, { job, workflowId }: TriggerRow, toPull: string | null): boolean {
    const { runs, runAccess, workflowRuns, folderSettings } = this.deps;
    if (workflowId && workflowRuns.liveRunOf(workflowId)) return false;
    try {
      const requests = job ? [job] : jobsIn(workflowRuns.check(actor, String(workflowId)));
      return requests
        .map((request) => runs.check(actor, request))
        .every(({ path, job }) => runAccess.builtIns.has(job) || !this.liveRunOfJob().get({ path, job }));
    } catch (error) {
      if (!toPull || !(error instanceof AppError) || error.code !== "not_found") throw error;
      // One push may break the job's file, and the next mend it. Meanwhile every job's hours hold.
      folderSettings.requireOpen({ path: toPull, job: pullJob.id, declared: false });
      return true;
    }
  }
}
