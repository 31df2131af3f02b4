import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { seesFolder } from "#core/folder-scope.ts";
import type { RunServices } from "#features/runs/index.ts";
import { isLive, type Run } from "#features/runs/types.ts";
import type { Check } from "#features/tasks/fields.ts";
import type { Task } from "#features/tasks/tables.ts";
import type { TaskAccess } from "#features/tasks/tasks.ts";
import type { Sighting, Sightings } from "./sightings.ts";
import type { Attempt, CheckStore, PlacedCheck } from "./store.ts";
import type { Proof, TaskCheck } from "./tables.ts";

export type CheckState =
  | "passed"
  | "failed"
  | "not_run"
  | "running"
  | "awaiting_approval"
  | "stale"
  | "dirty"
  | "unavailable"
  | "overridden";

export interface Standing {
  state: CheckState;
  /** What is in the way; null for a check that holds nothing back. */
  why: string | null;
  attempt?: Pick<Attempt, "runId" | "commitId">;
}

export interface CheckView extends PlacedCheck, Omit<Standing, "attempt"> {
  /** The commit that `run` ran on. */
  commit: string | null;
  run: Pick<Run, "id" | "state" | "user" | "endedAt" | "url"> | null;
}

export interface CheckViews {
  checks?: CheckView[];
  /** How many more there are, in folders that the caller does not see. */
  hiddenChecks?: number;
}

declare module "#features/tasks/details.ts" {
  interface TaskDetail extends CheckViews {}
}

type Deps = Base & RunServices & { store: CheckStore; sightings: Sightings };

/** The names in a task's branch links. Its checks run on the first. */
export function branchesOf({ links }: Pick<Task, "links">): string[] {
  const names = links.flatMap((link) =>
    link.kind === "branch" ? link.name.replace(/^refs\/heads\//, "") : [],
  );
  return [...new Set(names)];
}

export function placed(task: Pick<Task, "links"> | undefined, { folder, job }: Check): PlacedCheck {
  return { folder, job, branch: (task && branchesOf(task)[0]) ?? null };
}

const short = (commit: string | null): string => commit?.slice(0, 8) ?? "";

/** Works out how checks stand, from their runs and from what git says. */
export class Standings {
  constructor(private readonly deps: Deps) {}

  /**
   * A branch that passed and was then deleted, as after a merge, hands its check back to the folder.
   * One that did not pass cannot be got rid of that way.
   */
  follow(check: PlacedCheck, sighting: Sighting | undefined): PlacedCheck {
    const isGone = sighting && "obstacle" in sighting && sighting.isBranchGone;
    return isGone && this.hasPassed(check) ? { ...check, branch: null } : check;
  }

  hasPassed(check: PlacedCheck): boolean {
    return this.deps.store.latest(check)?.state === "ok";
  }

  of(actor: Actor, check: PlacedCheck, sighting: Sighting): Standing {
    const { store, sightings } = this.deps;
    const latest = store.latest(check);
    if ("obstacle" in sighting) return { state: "unavailable", why: sighting.obstacle, attempt: latest };

    const { commit, changed } = sighting;
    const result = store.resultAt(check, commit);
    if (changed.length > 0) {
      const why = `the tree has ${sightings.describeChanges(actor, changed)}; commit or discard them`;
      return { state: "dirty", why, attempt: result ?? latest };
    }
    if (result?.state === "ok") return { state: "passed", why: null, attempt: result };
    if (latest && isLive(latest.state) && (latest.commitId ?? commit) === commit) {
      return latest.state === "awaiting_approval"
        ? { state: latest.state, why: "its run awaits a person's approval", attempt: latest }
        : { state: "running", why: "its run has not ended yet", attempt: latest };
    }
    if (result) return { state: "failed", why: `it failed at ${short(commit)}`, attempt: result };
    if (!latest) return { state: "not_run", why: `it has not run at ${short(commit)}` };
    if (latest.commitId && latest.commitId !== commit) {
      const why = `it last ran at ${short(latest.commitId)}, and the commit is now ${short(commit)}`;
      return { state: "stale", why, attempt: latest };
    }
    const cause = latest.state === "ok" || latest.state === "failed" ? latest.flaw : `it was ${latest.state}`;
    return { state: "not_run", why: `its last run does not count: ${cause}`, attempt: latest };
  }

  /** What `get_task` adds. Nothing for a task without checks. */
  async views({ actor, task }: TaskAccess): Promise<CheckViews> {
    const all = this.deps.store.ofTask(task.id);
    if (all.length === 0) return {};
    const seen = all.filter(({ folder }) => seesFolder(actor, folder));
    const checks = await Promise.all(seen.map((check) => this.view(actor, task, check)));
    return { checks, ...(seen.length < all.length && { hiddenChecks: all.length - seen.length }) };
  }

  private async view(actor: Actor, task: Task, row: TaskCheck): Promise<CheckView> {
    const { runs } = this.deps;
    const { proof } = row;
    const linked = placed(task, row);
    const { attempt, ...check } = proof ? settled(linked, proof) : await this.current(actor, linked);
    const found = attempt && runs.byId(attempt.runId);
    const run = found && runs.view(found);
    return {
      ...check,
      commit: attempt?.commitId ?? null,
      run: run ? { id: run.id, state: run.state, user: run.user, endedAt: run.endedAt, url: run.url } : null,
    };
  }

  private async current(actor: Actor, linked: PlacedCheck): Promise<PlacedCheck & Standing> {
    const { sightings } = this.deps;
    const first = await sightings.glance(linked);
    const check = this.follow(linked, first);
    const sighting = check === linked ? first : await sightings.glance(check);
    return {
      ...check,
      ...this.of(actor, check, sighting ?? { obstacle: "the remote has not answered yet" }),
    };
  }
}

function settled(check: PlacedCheck, proof: Proof): PlacedCheck & Standing {
  if ("overridden" in proof) return { ...check, state: "overridden", why: null };
  const { runId, commit: commitId, branch } = proof;
  return { ...check, branch, state: "passed", why: null, attempt: { runId, commitId } };
}
