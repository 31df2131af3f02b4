import { and, type Column, eq, ne, or, type SQL } from "drizzle-orm";
import { type Actor, can, hasCredential } from "#core/actor.ts";
import { forbidden, refusalOf } from "#core/errors.ts";
import { inSeenFolder, seesFolder } from "#core/folder-scope.ts";
import type { FolderSettings } from "#features/folder-settings/folder-settings.ts";
import type { Folders, JobRequest, ResolvedJob } from "#features/folders/types.ts";
import { type RunRow, runs } from "./tables.ts";
import type { BuiltInJob, Kin } from "./types.ts";

/** Who may start, see, end and type into which run. */
export class RunAccess {
  readonly builtIns = new Map<string, BuiltInJob>();

  constructor(
    private readonly folders: Folders,
    private readonly folderSettings: FolderSettings,
  ) {}

  /** The real job behind a request, if the actor may run it. Hours are not looked at. */
  resolve(actor: Actor, request: JobRequest, data: unknown): ResolvedJob {
    const builtIn = this.builtIns.get(request.job);
    if (!builtIn) {
      const resolved = this.folders.resolve(actor, request);
      this.folderSettings.requireRun(actor, resolved);
      return resolved;
    }
    const place = this.folders.place(actor, request);
    builtIn.authorize(actor, { ...request, ...place }, data);
    const resolved = { ...place, job: builtIn.id, declared: false, command: [], twins: [] };
    this.folderSettings.requireAllowed(actor, resolved);
    return resolved;
  }

  kinOf({ job, args = [] }: Pick<JobRequest, "job" | "args">, data: unknown): Kin | undefined {
    return this.builtIns.get(job)?.kinOf?.(args, data ?? undefined);
  }

  sees(actor: Actor, run: Pick<RunRow, "path" | "job" | "userId">): boolean {
    const whose = this.builtIns.get(run.job)?.seenBy?.(actor) ?? "all";
    return (
      seesFolder(actor, run.path) && (whose === "all" || (whose === "own" && run.userId === actor.userId))
    );
  }

  /** `sees` as a condition on the runs table, or on another that copies these columns from it. */
  seen(
    actor: Actor,
    { path, job, userId }: Record<"path" | "job" | "userId", Column> = runs,
  ): SQL | undefined {
    const limits = Array.from(this.builtIns.values(), ({ id, seenBy }) => {
      const whose = seenBy?.(actor) ?? "all";
      if (whose === "all") return undefined;
      return or(ne(job, id), whose === "own" ? eq(userId, actor.userId) : undefined);
    });
    return and(inSeenFolder(actor, path), ...limits);
  }

  /** Ending a run takes the right to run it. */
  requireEnd(actor: Actor, run: RunRow): void {
    const builtIn = this.builtIns.get(run.job);
    if (builtIn && !builtIn.mayEnd(actor, run))
      throw forbidden(`ending a run of ${run.job} takes the right to start it`);
    if (builtIn) this.folderSettings.requireAllowed(actor, run);
    else this.folderSettings.requireRun(actor, run);
  }

  mayEnd(actor: Actor, run: RunRow): boolean {
    return hasCredential(actor, "token") && !refusalOf(() => this.requireEnd(actor, run));
  }

  mayType(actor: Actor, run: RunRow): boolean {
    if (run.userId === actor.userId) return this.mayEnd(actor, run);
    const isAllowed = !refusalOf(() => this.folderSettings.requireAllowed(actor, run));
    return hasCredential(actor, "token") && can(actor, "input") && isAllowed;
  }
}
