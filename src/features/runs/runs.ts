import type { Config } from "#config/config.ts";
import type { Actor } from "#core/actor.ts";
import { AppError, conflict, fail, notFound, rateLimited } from "#core/errors.ts";
import type { Setting } from "#core/settings.ts";
import { apart } from "#db/apart.ts";
import type { Db } from "#db/database.ts";
import { delegationOf } from "#features/auth/authenticator.ts";
import type { FolderSettings } from "#features/folder-settings/folder-settings.ts";
import type { ResolvedJob } from "#features/folders/types.ts";
import type { Users } from "#features/users/users.ts";
import { newId } from "#lib/ids.ts";
import { randomSecret } from "#lib/secret.ts";
import { now } from "#lib/time.ts";
import type { RunAccess } from "./access.ts";
import type { Executor } from "./executor.ts";
import type { Launcher } from "./launcher.ts";
import type { RunSettings } from "./settings.ts";
import type { RunStore } from "./store.ts";
import type { Switchboard } from "./switchboard.ts";
import type { RunRow } from "./tables.ts";
import {
  type BuiltInJob,
  isLive,
  type Run,
  type RunExtension,
  type RunRequest,
  type RunSite,
  type StartOptions,
} from "./types.ts";

interface Deps {
  config: Config;
  db: Db;
  users: Users;
  folderSettings: FolderSettings;
  runSettings: Setting<RunSettings>;
  access: RunAccess;
  store: RunStore;
  launcher: Launcher;
  executor: Executor;
  switchboard: Switchboard;
}

/** Starting, finding and ending runs: what operations and other features call. */
export class Runs {
  /** Starts a job as one of a task's checks. The feature that knows of checks replaces it. */
  startForTask: (actor: Actor, request: RunRequest, task: string) => Promise<RunRow> = () =>
    fail(notFound("no task has checks"));

  constructor(private readonly deps: Deps) {}

  defineJob(job: BuiltInJob): void {
    this.deps.access.builtIns.set(job.id, job);
  }

  extend(extension: RunExtension): void {
    this.deps.launcher.extensions.push(extension);
  }

  setSite(site: RunSite): void {
    this.deps.launcher.site = site;
  }

  /**
   * Calls `listener` inside the transaction that stores a run's end, so that what follows from it
   * commits with it. A listener that throws loses its own writes and no more.
   */
  onEnd(listener: (run: RunRow) => void): void {
    this.deps.executor.ended.add((run) => apart(this.deps.db, `after run ${run.id}`, () => listener(run)));
  }

  /** Throws unless the job exists and the actor may run it, hours aside. */
  resolve(actor: Actor, request: RunRequest, data?: unknown): ResolvedJob {
    const target = this.deps.access.resolve(actor, request, data);
    for (const extension of this.deps.launcher.extensions) extension.admit?.(actor, target);
    return target;
  }

  /** Throws unless the actor may start the job now. `forced` says that `force` was needed. */
  check(actor: Actor, request: RunRequest, data?: unknown): ResolvedJob & { forced: boolean } {
    const target = this.resolve(actor, request, data);
    const { access, folderSettings } = this.deps;
    const ignoresHours =
      access.builtIns.get(target.job)?.ignoresHours || access.kinOf(request, data) === "child";
    return { ...target, forced: !ignoresHours && folderSettings.requireOpen(target, request) };
  }

  /** Stores the run, which starts once the outermost transaction has committed. */
  start(actor: Actor, request: RunRequest, options: StartOptions = {}): RunRow {
    const { db, access, store, executor, folderSettings } = this.deps;
    const target = this.check(actor, request, options.data);
    const { path, job, declared, forced } = target;
    const builtIn = access.builtIns.get(job);
    const id = options.id ?? newId();
    const lane = builtIn ? null : JSON.stringify([path, job, ...(options.lane ? [options.lane] : [])]);
    const elsewhere = !builtIn && this.deps.launcher.site?.takes(target, options) === true;
    const kin = access.kinOf(request, options.data);
    const isSlotless = builtIn?.slotless || kin === "parent";
    const takesSlot = !isSlotless && !elsewhere;
    const ownTimeout = isSlotless ? undefined : folderSettings.timeoutOf(target);
    const timeouts = [options.timeout, ownTimeout].filter((seconds) => seconds !== undefined);

    const holder = this.deps.launcher.extensions.find(
      (extension) => kin !== "child" && extension.holds?.(actor, target, options),
    );

    return db.atomically(() => {
      this.makeWay(actor, lane, takesSlot, options.whenBusy ?? "refuse");
      store.add(
        {
          id,
          ...placeName(request, path),
          path,
          job,
          args: target.args ?? request.args ?? [],
          declared,
          state: holder ? "awaiting_approval" : "queued",
          exitCode: null,
          error: null,
          notices: null,
          userId: actor.userId,
          via: actor.via,
          forced,
          reason: request.reason?.trim() || null,
          origin: options.origin ?? null,
          data: options.data ?? null,
          createdAt: now(),
          startedAt: null,
          endedAt: null,
          recordingBytes: null,
        },
        {
          id,
          lane,
          takesSlot,
          elsewhere,
          held: holder !== undefined,
          delegation: delegationOf(actor),
          timeout: timeouts.length > 0 ? Math.ceil(Math.min(...timeouts)) : null,
          size: options.size ?? null,
          key: randomSecret(),
          bootId: null,
          ending: null,
        },
      );
      if (elsewhere) this.deps.launcher.site?.taken(id, target);
      holder?.held?.(actor, this.require(id));
      executor.advance();
      return this.require(id);
    });
  }

  configure(changes: Partial<RunSettings>): RunSettings {
    const { db, runSettings, executor } = this.deps;
    return db.atomically(() => {
      runSettings.update(changes);
      executor.advance();
      return runSettings.get();
    });
  }

  /** With no check of who asks. */
  byId(id: string): RunRow | undefined {
    return this.deps.store.byId(id);
  }

  sees(actor: Actor, run: RunRow): boolean {
    return this.deps.access.sees(actor, run);
  }

  get(actor: Actor, id: string): RunRow {
    const run = this.require(id);
    return this.sees(actor, run) ? run : fail(missing(id));
  }

  /** Stops or kills a run with no check of who asks. */
  end(id: string, ending: "stopped" | "killed"): void {
    this.deps.db.atomically(() => this.deps.executor.end(id, ending));
  }

  /** Starts the queued runs that an extension no longer `delays`. */
  advance(): void {
    this.deps.db.atomically(() => this.deps.executor.advance());
  }

  /** Lets a run that awaits approval into the queue. */
  release(id: string): void {
    this.deps.db.atomically(() => {
      this.deps.store.markReleased(id);
      this.deps.executor.advance();
    });
  }

  /** Ends a run that awaits approval. */
  turnDown(id: string, why: string): void {
    this.deps.db.atomically(() => this.deps.executor.end(id, "stopped", why));
  }

  /** Whether a run is in the way of the next. One that is held and can never be released is ended instead. */
  stillBlocks(actor: Actor, id: string): boolean {
    const run = this.byId(id);
    if (run?.state !== "awaiting_approval") return run !== undefined && isLive(run.state);
    const [why] = this.deps.launcher.extensions.flatMap((extension) => extension.voids?.(actor, run) ?? []);
    if (why) this.turnDown(id, why);
    return !why;
  }

  endAs(actor: Actor, id: string, ending: "stopped" | "killed"): RunRow {
    const run = this.get(actor, id);
    this.deps.access.requireEnd(actor, run);
    if (!isLive(run.state)) throw conflict(`the run has already ended (${run.state})`);
    this.end(id, ending);
    return this.require(id);
  }

  /** Also resolves when `signal` aborts. */
  untilEnded(id: string, signal?: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      if (!this.deps.store.live(id) || signal?.aborted) return resolve();
      const unwatch = this.deps.switchboard.watch(id, () => {
        if (!this.deps.store.live(id)) done();
      });
      function done(): void {
        unwatch();
        resolve();
      }
      signal?.addEventListener("abort", done);
    });
  }

  view(run: RunRow): Run {
    const { id, folder, dir, job, args, state, exitCode, error, notices, via, forced, reason, origin } = run;
    return {
      id,
      name: [folder, dir, job].filter(Boolean).join("/"),
      folder,
      dir,
      job,
      args,
      state,
      exitCode,
      ...(error && { error }),
      ...(notices && { notices }),
      user: this.deps.users.nameOf(run.userId),
      via,
      ...(forced && { forced }),
      ...(reason && { reason }),
      ...(origin && { origin }),
      createdAt: run.createdAt,
      startedAt: run.startedAt,
      endedAt: run.endedAt,
      url: `${this.deps.config.url}/runs/${id}`,
    };
  }

  private require(id: string): RunRow {
    return this.byId(id) ?? fail(missing(id));
  }

  private makeWay(
    actor: Actor,
    lane: string | null,
    takesSlot: boolean,
    whenBusy: StartOptions["whenBusy"],
  ): void {
    const { store, executor, runSettings } = this.deps;
    const tickets = store.tickets();
    const rivals = lane ? tickets.filter((ticket) => ticket.lane === lane) : [];
    for (const { id } of whenBusy === "refuse" ? rivals : []) {
      if (!this.stillBlocks(actor, id)) continue;
      const { name } = this.view(this.require(id));
      throw new AppError("conflict", `${name} already has a live run, ${id}`, { liveRun: id });
    }
    // The last first, so that ending one does not start the next.
    if (whenBusy === "replace") for (const { id } of rivals.toReversed()) executor.end(id, "stopped");

    const { slots, queueSize } = runSettings.get();
    const ahead = tickets.filter((ticket) => ticket.takesSlot === takesSlot);
    // Runs without a slot wait for none here, so the same figure bounds how many there are.
    if (ahead.length >= slots + queueSize) {
      throw rateLimited(`the queue is full, with ${ahead.length} live runs; try again when some have ended`);
    }
  }
}

/** The place as it was asked for, unless links or dots made that a roundabout name for it. */
function placeName({ folder, dir }: RunRequest, path: string): Pick<RunRow, "folder" | "dir"> {
  return dir && `${folder}/${dir}` === path ? { folder, dir } : { folder: path, dir: null };
}

function missing(id: string): AppError {
  return notFound(`there is no run ${id.slice(0, 100)}`);
}
