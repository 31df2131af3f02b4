import { and, count, eq, isNotNull, ne } from "drizzle-orm";
import type { Base } from "#core/base.ts";
import { conflict, fail } from "#core/errors.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { ResolvedJob } from "#features/folders/types.ts";
import type { RunServices } from "#features/runs/index.ts";
import { liveRuns, type RunRow } from "#features/runs/tables.ts";
import {
  branchCheck,
  type Launch,
  type RunEnding,
  type RunSite,
  type StartOptions,
} from "#features/runs/types.ts";
import { killedCode } from "#supervisor/protocol.ts";
import { type NomadApi, Setback } from "./api.ts";
import { Changes } from "./changes.ts";
import { jobIdOf, jobSpec, taskName } from "./job-spec.ts";
import type { Placements } from "./placements.ts";
import { relocate } from "./relocate.ts";
import type { NomadSettings } from "./settings.ts";
import { sourceOf } from "./source.ts";
import { standingOf, whyEnded } from "./standing.ts";
import type { Sweeper } from "./sweeper.ts";
import { type NomadRun, nomadRuns } from "./tables.ts";

type Deps = Base &
  FolderServices &
  RunServices & { api: NomadApi; settings: NomadSettings; placements: Placements; sweeper: Sweeper };

/** Makes a batch job of a run, waits until Nomad has placed it, and shows its supervisor the way there. */
export class NomadSite implements RunSite {
  private readonly changes: Changes;
  /** The runs that this server has told Nomad of. Telling it again, as after a restart, changes nothing. */
  private readonly registered = new Set<string>();
  /** Placed runs that wait until fewer than `runsAtOnce` go, in order. */
  private readonly inLine = new Set<string>();

  constructor(private readonly deps: Deps) {
    this.changes = new Changes(deps.api);
    deps.settings.changed.add(() => {
      this.registered.clear();
      this.changes.restart();
    });
    deps.runs.onEnd(() => this.wakeFirstInLine());
  }

  takes(target: ResolvedJob, { origin }: StartOptions): boolean {
    // Nothing on a node would confine a branch that nobody has reviewed, and @git is about this checkout.
    if (origin?.kind === branchCheck || target.job.startsWith("@git:")) return false;
    return this.deps.placements.needsOf(target) !== null;
  }

  taken(runId: string, target: ResolvedJob): void {
    const needs = this.deps.placements.needsOf(target);
    if (needs) this.deps.db.insert(nomadRuns).values({ runId, needs }).run();
  }

  async reserve(run: RunRow, signal: AbortSignal, report: (reason: string) => void): Promise<void> {
    using watch = this.changes.watch(jobIdOf(run.id), signal);
    try {
      for (; !signal.aborted; await watch.next()) {
        try {
          if (await this.tryFor(run, signal, report)) return;
        } catch (error) {
          if (!(error instanceof Setback)) throw error;
          if (!signal.aborted) report(error.message);
        }
      }
    } finally {
      this.registered.delete(run.id);
      this.leaveLine(run.id);
    }
  }

  async prepare(launch: Launch): Promise<void> {
    const { run } = launch;
    const { allocationId, node } = this.require(run.id);
    const { source, ...found } = await sourceOf(this.deps, launch);
    Object.assign(launch, relocate(launch, source));
    this.update(run.id, found);

    const { url, token, tls } = this.deps.settings.connection();
    const exec = url(`client/allocation/${allocationId}/exec?task=${taskName}`);
    launch.far = { line: { kind: "nomad", url: exec, token, tls, node: String(node) }, source };
  }

  async finish({ run, notice }: RunEnding): Promise<void> {
    const { allocationId, needs, hasLocalChanges, commitId, isRegistered } = this.require(run.id);
    // All that the supervisor sees of Nomad's doing is that its processes have gone.
    const wasKilled = run.state === "failed" && run.exitCode === killedCode && !run.error;
    if (allocationId && (wasKilled || run.state === "interrupted")) {
      const reason = await whyEnded(this.deps.api, allocationId);
      if (reason) notice(reason);
      else if (wasKilled)
        notice(`It was killed, perhaps for taking more than its ${needs.memory} MiB of memory.`);
    }
    if (isRegistered) void this.deps.sweeper.release(run.id);
    if (hasLocalChanges)
      notice(`This ran commit ${commitId?.slice(0, 12)} on Nomad, without the folder's uncommitted changes.`);
  }

  find(runId: string): NomadRun | undefined {
    return this.deps.db.select().from(nomadRuns).where(eq(nomadRuns.runId, runId)).get();
  }

  /** One look at the run's job. True once the run may begin. */
  private async tryFor(run: RunRow, signal: AbortSignal, report: (reason: string) => void): Promise<boolean> {
    const { api, settings, sweeper } = this.deps;
    const jobId = jobIdOf(run.id);
    if (!this.registered.has(run.id)) {
      await api.call("POST", "jobs", { body: { Job: jobSpec(run, this.require(run.id).needs) }, signal });
      this.registered.add(run.id);
    }
    const standing = await standingOf(api, jobId, signal);
    if (standing.is !== "placed") this.leaveLine(run.id);
    if (standing.is === "over") throw conflict(`the run never began: ${standing.reason}`);
    if (standing.is === "waiting" && standing.reason) report(standing.reason);
    if (standing.is === "void") {
      await sweeper.purge(run.id);
      this.registered.delete(run.id);
    }
    if (standing.is !== "placed") return false;

    const { runsAtOnce } = settings.view();
    const ahead = [...this.inLine.add(run.id)].indexOf(run.id);
    if (this.goingBeside(run.id) + ahead >= runsAtOnce) {
      report(`It has its place on Nomad, and waits because ${runsAtOnce} runs already go there at once`);
      return false;
    }
    this.update(run.id, { allocationId: standing.allocationId, node: standing.node });
    this.leaveLine(run.id);
    return true;
  }

  private leaveLine(runId: string): void {
    if (this.inLine.delete(runId)) this.wakeFirstInLine();
  }

  private wakeFirstInLine(): void {
    const [first] = this.inLine;
    if (first) this.changes.wake(jobIdOf(first));
  }

  private goingBeside(runId: string): number {
    const going = and(
      eq(liveRuns.id, nomadRuns.runId),
      isNotNull(nomadRuns.allocationId),
      ne(liveRuns.id, runId),
    );
    return (
      this.deps.db.select({ count: count() }).from(liveRuns).crossJoin(nomadRuns).where(going).get()?.count ??
      0
    );
  }

  private require(runId: string): NomadRun {
    return this.find(runId) ?? fail(conflict("the run is not one of Nomad's"));
  }

  private update(runId: string, changes: Partial<NomadRun>): void {
    const { db } = this.deps;
    db.atomically(() => {
      db.update(nomadRuns).set(changes).where(eq(nomadRuns.runId, runId)).run();
      const run = this.deps.runs.byId(runId);
      this.deps.events.publish(
        { topic: "runs", id: runId },
        (actor) => run !== undefined && this.deps.runs.sees(actor, run),
      );
    });
  }
}
