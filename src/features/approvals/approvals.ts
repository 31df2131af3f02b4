import { and, eq, isNull } from "drizzle-orm";
import { type Actor, can, isAdmin } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { conflict, fail, forbidden, notFound, refusalOf } from "#core/errors.ts";
import type { FolderSettingServices } from "#features/folder-settings/index.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { ResolvedJob } from "#features/folders/types.ts";
import type { RunServices } from "#features/runs/index.ts";
import { type RunRow, runs as runsTable } from "#features/runs/tables.ts";
import {
  type Launch,
  type RunExtension,
  type RunRequest,
  type StartOptions,
  Voided,
} from "#features/runs/types.ts";
import type { UserServices } from "#features/users/index.ts";
import { Listeners } from "#lib/listeners.ts";
import { now } from "#lib/time.ts";
import { type Comparison, JobStates } from "./job-states.ts";
import type { Subject, Version } from "./subject.ts";
import { type ApprovalRequest, approvalRequests } from "./tables.ts";

type Deps = Base & UserServices & FolderServices & FolderSettingServices & RunServices;

/** It compares files only while the run waits. */
export interface ApprovalView extends Comparison {
  /** Set when the run is a branch's check. `changes` are then the job's files that differ from the folder's. */
  branch: string | null;
  commit: string | null;
  /** Null until someone has decided. */
  decision: { approved: boolean; by: string; at: string } | null;
  /** While it waits: why the caller may not decide, and why it can no longer be approved. */
  refusal: string | null;
  voided: string | null;
}

/** Holds the runs of jobs that take approval, until a second person lets exactly that run go. */
export class Approvals implements RunExtension {
  /** Fires inside the transaction that stores a run which awaits approval. */
  readonly asked = new Listeners<[RunRow]>();

  private readonly jobStates: JobStates;
  private subjectOf: (run: RunRow) => Subject | undefined = () => undefined;

  constructor(private readonly deps: Deps) {
    this.jobStates = new JobStates(deps);
  }

  /** For a later feature whose runs execute something other than their folder. */
  registerSubjects(subjectOf: (run: RunRow) => Subject | undefined): void {
    this.subjectOf = subjectOf;
  }

  holds(actor: Actor, target: ResolvedJob, { hold }: StartOptions = {}): boolean {
    const { folderSettings, runAccess } = this.deps;
    const builtIn = runAccess.builtIns.get(target.job);
    // Without a shell, Claude can do a job's work only by asking for a run of it.
    const isHarmless =
      builtIn?.takesNoApproval || (builtIn?.id.startsWith("@claude") && !can(actor, "shell"));
    return hold || (!isAdmin(actor) && !isHarmless && folderSettings.needsApproval(target));
  }

  /** Whether a run that the actor started now would wait for approval. */
  wouldHold(actor: Actor, request: RunRequest): boolean {
    return this.holds(actor, this.deps.runs.resolve(actor, request));
  }

  held(actor: Actor, run: RunRow): void {
    const request = {
      runId: run.id,
      secondAskerId: actor.limitedBy?.userId,
      ...this.versionOf(actor, run),
    };
    this.deps.db.insert(approvalRequests).values(request).run();
    this.asked.emit(run);
  }

  voids(actor: Actor, run: RunRow): string | null {
    const request = this.requestOf(run.id);
    return request ? this.change(actor, run, request) : null;
  }

  /** Names someone else whose wish a held run is, and who therefore cannot decide it either. */
  addAsker(runId: string, { userId }: Actor): void {
    const { runId: id, secondAskerId } = approvalRequests;
    const isFree = and(eq(id, runId), isNull(secondAskerId));
    this.deps.db.update(approvalRequests).set({ secondAskerId: userId }).where(isFree).run();
  }

  /** An approved run may have waited in the queue, and the rule may be newer than the run. */
  prepare({ run, actor, target }: Launch): void {
    // The runs on a tag's hosts were approved together, as the run that started them.
    if (run.origin?.kind === "tag") return;
    const request = this.requestOf(run.id);
    const voided = request
      ? this.change(actor, run, request)
      : this.holds(actor, target) && "the job now takes approval; ask again";
    if (voided) throw new Voided(voided);
    if (target.declared && !this.subjectOf(run)) this.jobStates.record(actor, run);
  }

  /** Await this before `view` or `decide`, to have them go by the job as it is now. */
  async refresh(actor: Actor, id: string): Promise<void> {
    const run = this.deps.runs.get(actor, id);
    if (run.state !== "awaiting_approval") return;
    await (this.subjectOf(run)?.refresh() ?? this.deps.folders.settle({ folder: run.path }));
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
    const subject = this.subjectOf(run);
    const facts = { branch: subject?.branch ?? null, commit, decision, source: null, changes: [] };
    if (run.state !== "awaiting_approval") return { ...facts, refusal: null, voided: null };

    const refusal = refusalOf(() => this.requireDecider(actor, run, request));
    const voided = this.change(actor, run, request);
    if (voided) return { ...facts, refusal, voided };
    const compared = subject ? { changes: subject.changes(actor) } : this.jobStates.compare(actor, run);
    return { ...facts, ...compared, refusal, voided };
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
    // An admin's run waits only for what someone else wrote, and they may be the only person there is.
    const isAsker = actor.userId === secondAskerId || (actor.userId === run.userId && !isAdmin(actor));
    if (isAsker) throw forbidden("someone other than the asker has to decide");
    this.deps.runAccess.requireEnd(actor, run);
  }

  /** Why the run would no longer be the one that was asked for. */
  private change(actor: Actor, run: RunRow, asked: ApprovalRequest): string | null {
    return refusalOf(() => {
      if (!this.deps.users.actorFor(run.userId, run.via)) throw conflict("the asker no longer exists");
      const { commitId, stamp } = this.versionOf(actor, run);
      if (commitId !== asked.commitId)
        throw conflict("the commit has changed since the run was asked for; ask again");
      if (stamp !== asked.stamp)
        throw conflict("the job's file has changed since the run was asked for; ask again");
    });
  }

  private requestOf(runId: string): ApprovalRequest | undefined {
    return this.deps.db.select().from(approvalRequests).where(eq(approvalRequests.runId, runId)).get();
  }

  private versionOf(actor: Actor, run: RunRow): Version {
    return this.subjectOf(run)?.version() ?? this.jobStates.version(actor, run);
  }
}
