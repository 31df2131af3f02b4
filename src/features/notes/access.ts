import { type Actor, can, isAdmin, requirePermission, seesOwn } from "#core/actor.ts";
import { forbidden } from "#core/errors.ts";
import { seesFolder } from "#core/folder-scope.ts";
import type { Thread } from "./tables.ts";

export function seesThread(actor: Actor, { path, authorId }: Thread): boolean {
  if (actor.projects) return false;
  if (path === null) return can(actor, "note/view");
  const isOwn = authorId === actor.userId && seesOwn(actor, "prompt/view");
  return seesFolder(actor, path) && (isOwn || can(actor, "prompt/view"));
}

/** The kinds of which the actor may see any thread. */
export function seenKinds(actor: Actor): Array<Thread["kind"]> {
  if (actor.projects) return [];
  return can(actor, "note/view") ? ["board", "prompt"] : ["prompt"];
}

/** A run's token speaks for Claude, and so is held to the run's own thread. */
export function isRun(actor: Actor): boolean {
  return actor.errand?.runId !== undefined;
}

export function requireMayReply(actor: Actor, thread: Thread, isNamed: boolean): void {
  if (thread.kind === "prompt") requirePermission(actor, "prompt/edit");
  else if (!isNamed) requirePermission(actor, "note/edit");
}

export function requireMaySetState(actor: Actor, thread: Thread, isNamed: boolean): void {
  if (isNamed || thread.authorId === actor.userId || isAdmin(actor)) return;
  throw forbidden("the state is for the users that the note names, its author and admins");
}
