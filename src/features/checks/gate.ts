import { type Actor, hasCredential } from "#core/actor.ts";
import { AppError, conflict, forbidden } from "#core/errors.ts";
import { seesFolder } from "#core/folder-scope.ts";
import type { TaskInput } from "#features/tasks/fields.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import type { Task } from "#features/tasks/tables.ts";
import { type ProjectAccess, refOf, type TaskAccess } from "#features/tasks/tasks.ts";
import { second } from "#lib/time.ts";
import { type CheckLists, nameOf, requirePerson } from "./check-lists.ts";
import { keyOf, type Sighting, type Sightings } from "./sightings.ts";
import { branchesOf, placed, type Standing, type Standings } from "./standing.ts";
import type { CheckStore, PlacedCheck } from "./store.ts";
import type { TaskCheck } from "./tables.ts";

interface Deps extends TaskServices {
  store: CheckStore;
  checkLists: CheckLists;
  sightings: Sightings;
  standings: Standings;
}

type Unmet = PlacedCheck & Standing;

const shelfLife = 5 * second;

const unseen: Sighting = { obstacle: "the task changed while its checks were looked at; try again" };

/** Lets a task into Done only with proof. It sits in every write of a task, so no path goes around it. */
export class Gate {
  /** What git has just said, for the write that follows. A write without it is refused. */
  private readonly fresh = new Map<string, Sighting>();
  private overriding: { taskId: string; reason: string } | undefined;

  constructor(private readonly deps: Deps) {}

  /** Asks git, which the write's transaction cannot wait for. `tasks` is empty for a new one. */
  async prepare({ actor, project }: ProjectAccess, tasks: Task[], input: TaskInput): Promise<void> {
    const { store, checkLists, standings } = this.deps;
    const checks = (tasks.length > 0 ? tasks : [undefined])
      .filter((task) => (input.status ?? task?.status) === "Done")
      .flatMap((task) => {
        const own = task ? store.ofTask(task.id) : store.defaultsOf(project.id);
        const given = input.checks?.map((check) => checkLists.resolve(actor, check, own)) ?? [];
        const unproven = own.filter((check) => !("proof" in check && check.proof));
        return [...unproven, ...given].map((check) => placed(task, check));
      });
    const visible = checks.filter(({ folder }) => seesFolder(actor, folder));
    const seen = await this.lookAt(visible);
    const followed = visible.map((check) => standings.follow(check, seen.get(keyOf(check))));
    const more = await this.lookAt(followed.filter((check) => !seen.has(keyOf(check))));
    for (const [key, sighting] of [...seen, ...more]) {
      this.fresh.set(key, sighting);
      // A caller may prepare several writes, one after the other, before it makes them.
      setTimeout(() => this.fresh.get(key) === sighting && this.fresh.delete(key), shelfLife).unref();
    }
  }

  /** After a task's row was written. */
  saved(access: TaskAccess, before: Task | undefined): void {
    const { store, checkLists } = this.deps;
    const { actor, task } = access;
    if (!before) checkLists.addDefaults(access);
    else if (task.links !== before.links) this.guardBranch(actor, before, task);

    if (task.status === before?.status) return;
    if (task.status === "Done") this.admit(access, before);
    else if (before?.status === "Done")
      for (const check of store.ofTask(task.id)) store.setProof(check, null);
  }

  /** Proves the checks that a Done task has no proof for, or refuses the write. */
  admit(access: TaskAccess, before: Task | undefined): void {
    const { store, standings, taskHistory } = this.deps;
    const { actor, project, task } = access;
    const open = store.ofTask(task.id).filter(({ proof }) => !proof);
    if (open.length === 0) return;
    const subject = before ? refOf(project, task) : "a new task";
    // Either answer would tell how the folder's runs went.
    if (open.some(({ folder }) => !seesFolder(actor, folder)))
      throw forbidden(
        `${subject} has a check in a folder that you do not see; someone who does has to close it`,
      );

    const excuse = this.excuseFor(access, before);
    const unmet: Unmet[] = [];
    for (const row of open) {
      const linked = placed(task, row);
      const check = standings.follow(linked, this.fresh.get(keyOf(linked)));
      const standing = standings.of(actor, check, this.fresh.get(keyOf(check)) ?? unseen);
      if (standing.state !== "passed") unmet.push({ ...check, ...standing });
      this.settle(row, check, standing);
    }
    if (unmet.length === 0) return;
    if (excuse === undefined) throw refusal(subject, unmet, before);
    taskHistory.record(access, "override", null, excuse);
  }

  /** Moves a task to Done whatever its checks say. */
  async override(found: TaskAccess, reason: string): Promise<Task> {
    const { tasks, taskEdits } = this.deps;
    await this.prepare(found, [found.task], { status: "Done" });
    const access = tasks.current(found);
    if (access.task.status === "Done")
      throw conflict(`${refOf(access.project, access.task)} is already Done`);
    this.overriding = { taskId: access.task.id, reason };
    try {
      return taskEdits.update(access, { status: "Done" });
    } finally {
      this.overriding = undefined;
    }
  }

  /** Before an import with Done tasks, so that it is refused whole. */
  requireMayImportDone({ actor, project }: ProjectAccess): void {
    const defaults = this.deps.store.defaultsOf(project.id);
    if (defaults.length === 0) return;
    requirePerson(actor, `import Done tasks into ${project.key}, as that overrides its default checks`);
    if (defaults.some(({ folder }) => !seesFolder(actor, folder)))
      throw forbidden(
        `${project.key} has a default check in a folder that you do not see, so no task can come in as Done`,
      );
  }

  private async lookAt(checks: PlacedCheck[]): Promise<Map<string, Sighting>> {
    const sources = new Map(checks.map((check) => [keyOf(check), check]));
    const looks = Array.from(
      sources,
      async ([key, source]) => [key, await this.deps.sightings.look(source)] as const,
    );
    return new Map(await Promise.all(looks));
  }

  private excuseFor({ actor, task }: TaskAccess, before: Task | undefined): string | undefined {
    if (!hasCredential(actor, "browser")) return undefined;
    if (!before && task.importKey) return "Imported as Done";
    return this.overriding?.taskId === task.id ? this.overriding.reason : undefined;
  }

  /** A refusal takes it back with the rest of the transaction. */
  private settle(row: TaskCheck, { branch }: PlacedCheck, { state, attempt }: Standing): void {
    const commit = state === "passed" && attempt?.commitId;
    this.deps.store.setProof(row, commit ? { runId: attempt.runId, commit, branch } : { overridden: true });
  }

  /** Anyone may link the first branch, which is how an agent hands in its work. */
  private guardBranch(actor: Actor, before: Task, task: Task): void {
    const old = branchesOf(before);
    if (old.length === 0 || Bun.deepEquals(old, branchesOf(task))) return;
    if (this.deps.store.ofTask(task.id).length > 0)
      requirePerson(actor, `change the branch of a task with checks; this one's is "${old[0]}"`);
  }
}

function refusal(subject: string, unmet: Unmet[], before: Task | undefined): AppError {
  const causes = unmet
    .map((check) => `${nameOf(check)}${check.branch === null ? "" : ` on ${check.branch}`}: ${check.why}`)
    .join(". ");
  if (before?.status === "Done")
    return conflict(`${subject} is Done, so it takes only checks that pass. ${causes}. Reopen it first`);
  const held = `${subject} cannot go to Done until its checks pass. ${causes}`;
  if (!before) return conflict(`${held}. Create it in another status first`);

  const calls = unmet.map(({ folder, job, state, attempt }) =>
    state === "running" || state === "awaiting_approval"
      ? `get_run ${JSON.stringify({ id: attempt?.runId, wait: 300 })}`
      : `run_job ${JSON.stringify({ folder, job, task: subject, wait: 300 })}`,
  );
  return new AppError("conflict", `${held}. To prove it: ${calls.join(", ")}`, { unprovenTask: before.id });
}
