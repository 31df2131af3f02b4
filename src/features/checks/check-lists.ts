import { type Actor, hasCredential } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { forbidden, invalid } from "#core/errors.ts";
import { seesFolder } from "#core/folder-scope.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import type { Check } from "#features/tasks/fields.ts";
import type { HistoryEntry } from "#features/tasks/history.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import type { ProjectAccess, TaskAccess } from "#features/tasks/tasks.ts";
import { limits } from "#features/tasks/values.ts";
import type { CheckStore } from "./store.ts";

type Deps = Base & FolderServices & ProjectServices & TaskServices & { store: CheckStore };

export interface SeenChecks {
  checks: Check[];
  /** How many more there are, in folders that the caller does not see. */
  hiddenChecks: number;
}

/** Parts the folder from the job in a task's history. No real path has it. */
const divider = "//";

export function nameOf({ folder, job }: Check): string {
  return `${folder}/${job}`;
}

export function isAmong(checks: readonly Check[], { folder, job }: Check): boolean {
  return checks.some((other) => other.folder === folder && other.job === job);
}

export function requirePerson(actor: Actor, deed: string): void {
  if (!hasCredential(actor, "browser")) throw forbidden(`only a person in the browser can ${deed}`);
}

export function censor(actor: Actor, entry: HistoryEntry): HistoryEntry {
  if (entry.field !== "check") return entry;
  const show = (text: string | null): string | null => {
    if (text === null) return null;
    const at = text.indexOf(divider);
    return at > 0 && seesFolder(actor, text.slice(0, at)) ? text.replace(divider, "/") : "in another folder";
  };
  return { ...entry, from: show(entry.from), to: show(entry.to) };
}

/** Keeps the checks of tasks, and the defaults of projects. */
export class CheckLists {
  constructor(private readonly deps: Deps) {}

  /** By its real directory and its job's own ID, whichever link or alias named it. */
  resolve(actor: Actor, given: Check, known: readonly Check[]): Check {
    // Sending back what is there always passes, also when its job has gone.
    if (isAmong(known, given) && seesFolder(actor, given.folder))
      return { folder: given.folder, job: given.job };
    const { path, job, args } = this.deps.folders.resolve(actor, { folder: given.folder, job: given.job });
    // The name of a job with a wildcard holds its value.
    return { folder: path, job: args?.length ? given.job : job };
  }

  /** Replaces those that the actor sees. */
  set(access: TaskAccess, given: Check[]): void {
    const { store, taskHistory } = this.deps;
    const { added, removed } = this.difference(access.actor, store.ofTask(access.task.id), given);
    for (const check of removed) {
      store.remove(check);
      taskHistory.record(access, "check", check.folder + divider + check.job, null);
    }
    for (const check of added) this.add(access, check);
  }

  /** A new task has its project's defaults whatever else it is given, or an agent could leave them out. */
  addDefaults(access: TaskAccess): void {
    const { store } = this.deps;
    const defaults = store.defaultsOf(access.project.id);
    const own = defaults.length > 0 ? store.ofTask(access.task.id) : [];
    const missing = defaults.filter((check) => !isAmong(own, check));
    requireRoom(own.length + missing.length);
    for (const check of missing) this.add(access, check);
  }

  /** Without their standing, which takes git. */
  ofTask({ actor, task }: TaskAccess): SeenChecks {
    return seenOf(actor, this.deps.store.ofTask(task.id));
  }

  defaults({ actor, project }: ProjectAccess): SeenChecks {
    return seenOf(actor, this.deps.store.defaultsOf(project.id));
  }

  /** Tasks that exist keep the checks that they have. */
  setDefaults({ actor, project }: ProjectAccess, given: Check[]): void {
    const { db, events, projects, store } = this.deps;
    db.atomically(() => {
      const old = store.defaultsOf(project.id);
      const { added, removed } = this.difference(actor, old, given);
      store.setDefaults(project.id, [...old.filter((check) => !removed.includes(check)), ...added]);
      events.publish({ topic: "tasks", id: project.id }, projects.audience(project.id));
    });
  }

  private add(access: TaskAccess, check: Check): void {
    this.deps.store.add(access.task.id, check);
    this.deps.taskHistory.record(access, "check", null, check.folder + divider + check.job);
  }

  private difference<Old extends Check>(
    actor: Actor,
    old: Old[],
    given: Check[],
  ): { added: Check[]; removed: Old[] } {
    const wanted = given.map((check) => this.resolve(actor, check, old));
    const added = wanted.filter((check, index) => !isAmong([...old, ...wanted.slice(0, index)], check));
    const removed = old.filter((check) => seesFolder(actor, check.folder) && !isAmong(wanted, check));
    if (removed[0]) requirePerson(actor, `remove a check; keep ${removed.map(nameOf).join(", ")} in checks`);
    requireRoom(old.length - removed.length + added.length);
    return { added, removed };
  }
}

function seenOf(actor: Actor, all: readonly Check[]): SeenChecks {
  const checks = all.flatMap(({ folder, job }) => (seesFolder(actor, folder) ? { folder, job } : []));
  return { checks, hiddenChecks: all.length - checks.length };
}

function requireRoom(count: number): void {
  if (count > limits.checks)
    throw invalid(`a task has at most ${limits.checks} checks, its project's included`);
}
