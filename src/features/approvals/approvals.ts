import { and, eq } from "drizzle-orm";
import { type Actor, can, isAdmin } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { conflict, fail, forbidden, notFound, refusalOf } from "#core/errors.ts";
import type { FolderSettingServices } from "#features/folder-settings/index.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { ResolvedJob } from "#features/folders/types.ts";
import type { RunServices } from "#features/runs/index.ts";
import { type RunRow, runs as runsTable } from "#features/runs/tables.ts";
import type { Launch, RunExtension } from "#features/runs/types.ts";
import type { UserServices } from "#features/users/index.ts";
import { Listeners } from "#lib/listeners.ts";
import { now } from "#lib/time.ts";
import { type Source, sourceOf, versionOf } from "./job-state.ts";
import { type ApprovalRequest, approvalRequests, lastRunSources } from "./tables.ts";

type Deps = Base & UserServices & FolderServices & FolderSettingServices & RunServices;

export interface ApprovalView {
  commit: string | null;
  /** Null until someone has decided. */
  decision: { approved: boolean; by: string; at: string } | null;
  /** While it waits: why the caller may not decide, and why it can no longer be approved. */
  refusal: string | null;
  voided: string | null;
  /** While it waits: the job's file now, and when it last ran, if that is known. */
  source: (Source & { before: string | null }) | null;
}

/** Holds the runs of jobs that take approval, until a second person lets exactly that run go. */
export class Approvals implements RunExtension {
  /** Fires inside the transaction that stores a run which awaits approval. */
  readonly asked = new Listeners<[RunRow]>();

  constructor(private readonly deps: Deps) {}

  holds(actor: Actor, target: ResolvedJob): boolean {
    const { folderSettings, runAccess } = this.deps;
    // Without a shell, a built-in job can do another's work only by asking for a run of it.
    const isHarmless = runAccess.builtIns.has(target.job) && !can(actor, "shell");
    return !isAdmin(actor) && !isHarmless && folderSettings.needsApproval(target);
  }

  held(actor: Actor, run: RunRow): void {
    const request = {
      runId: run.id,
      secondAskerId: actor.limitedBy?.userId,
      ...versionOf(this.deps, actor, run),
    };
    this.deps.db.insert(approvalRequests).values(request).run();
    this.asked.emit(run);
  }

  /** An approved run may have waited in the queue, and the rule may be newer than the run. */
  prepare({ run, actor, target }: Launch): void {
    if (!this.deps.folderSettings.needsApproval(target)) return;
    const request = this.requestOf(run.id);
    const voided = request
      ? this.change(actor, run, request)
      : this.holds(actor, target) && "the job now takes approval; ask again";
    if (voided) throw conflict(voided);

    const source = sourceOf(this.deps, actor, run);
    if (!source || "hidden" in source) return;
    this.deps.db
      .insert(lastRunSources)
      .values({ path: run.path, job: run.job, text: source.text })
      .onConflictDoUpdate({ target: [lastRunSources.path, lastRunSources.job], set: { text: source.text } })
      .run();
  }

  /** The waiting runs that the actor's user may decide, oldest first. The queue's size bounds them. */
  waitingFor(actor: Actor): RunRow[] {
    const waiting = this.deps.db.select().from(runsTable).where(eq(runsTable.state, "awaiting_approval"));
    return waiting
      .orderBy(runsTable.seq)
      .all()
      .filter((run) => this.mayDecide(actor, run));
  }

  mayDecide(actor: Actor, run: RunRow): boolean {
    const request = this.deps.runs.sees(actor, run) ? this.requestOf(run.id) : undefined;
    return request !== undefined && !refusalOf(() => this.requireDecider(actor, run, request));
  }

  /** Null for a run that needed none. */
  view(actor: Actor, id: string): ApprovalView | null {
    const run = this.deps.runs.get(actor, id);
    const request = this.requestOf(id);
    if (!request) return null;
    const { commitId: commit, deciderId, decidedAt, approved } = request;
    const decision =
      deciderId && decidedAt
        ? { approved: approved === true, by: this.deps.users.nameOf(deciderId), at: decidedAt }
        : null;
    if (run.state !== "awaiting_approval")
      return { commit, decision, refusal: null, voided: null, source: null };

    const refusal = refusalOf(() => this.requireDecider(actor, run, request));
    const voided = this.change(actor, run, request);
    const source = voided ? undefined : sourceOf(this.deps, actor, run);
    return {
      commit,
      decision,
      refusal,
      voided,
      source: source ? { ...source, before: this.lastSource(run) } : null,
    };
  }

  decide(actor: Actor, id: string, approved: boolean, reason?: string): RunRow {
    const { db, runs } = this.deps;
    const run = runs.get(actor, id);
    const request = this.requestOf(id) ?? fail(notFound("that run takes no approval"));
    this.requireDecider(actor, run, request);
    if (run.state !== "awaiting_approval")
      throw conflict(`the run no longer awaits approval; it is ${run.state}`);

    const voided = approved && this.change(actor, run, request);
    if (voided) {
      runs.turnDown(id, voided);
      throw conflict(voided);
    }
    db.atomically(() => {
      db.update(approvalRequests)
        .set({ approved, deciderId: actor.userId, decidedAt: now() })
        .where(eq(approvalRequests.runId, id))
        .run();
      if (approved) runs.release(id);
      else runs.turnDown(id, `${actor.name} refused it${reason ? `: ${reason}` : ""}`);
    });
    return runs.get(actor, id);
  }

  private requireDecider(actor: Actor, run: RunRow, { secondAskerId }: ApprovalRequest): void {
    if (actor.userId === run.userId || actor.userId === secondAskerId) {
      throw forbidden("someone other than the asker has to decide");
    }
    this.deps.runAccess.requireEnd(actor, run);
  }

  /** Why the run would no longer be the one that was asked for. */
  private change(actor: Actor, run: RunRow, asked: ApprovalRequest): string | null {
    return refusalOf(() => {
      const { commitId, stamp } = versionOf(this.deps, actor, run);
      if (commitId !== asked.commitId)
        throw conflict("the commit has changed since the run was asked for; ask again");
      if (stamp !== asked.stamp)
        throw conflict("the job's file has changed since the run was asked for; ask again");
    });
  }

  private requestOf(runId: string): ApprovalRequest | undefined {
    return this.deps.db.select().from(approvalRequests).where(eq(approvalRequests.runId, runId)).get();
  }

  private lastSource({ path, job }: RunRow): string | null {
    const ofJob = and(eq(lastRunSources.path, path), eq(lastRunSources.job, job));
    return this.deps.db.select().from(lastRunSources).where(ofJob).get()?.text ?? null;
  }
}
