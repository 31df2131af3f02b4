import type { Actor } from "#core/actor.ts";
import type { Listeners } from "#lib/listeners.ts";
import type { Controls } from "./controls.ts";
import type { Creation } from "./creation.ts";
import type { NewThread } from "./fields.ts";
import type { WorkflowRunRef } from "./groups.ts";
import { isOpen, type Turns } from "./turns.ts";

export interface StepOutcome {
  state: "ok" | "failed" | "stopped";
  reply: string;
  errorMessage: string | null;
}

/** Threads that a workflow or a failure starts, and whose first turn it follows. Every method can share the caller's transaction. */
export class ThreadSteps {
  /** Fires inside the transaction that ends any turn of any thread. */
  readonly turnEnded: Listeners<[threadId: string]>;

  constructor(private readonly deps: { creation: Creation; controls: Controls; turns: Turns }) {
    this.turnEnded = deps.turns.ended;
  }

  /** Throws what `create` would. */
  check(actor: Actor, request: NewThread): void {
    this.deps.creation.plan(actor, request);
  }

  /** Returns the thread's ID. It stands under the run's container. */
  create(actor: Actor, request: NewThread, run: WorkflowRunRef): string {
    return this.deps.creation.create(actor, request, run).id;
  }

  /** How the thread's first turn ended; undefined until it has. */
  outcome(threadId: string): StepOutcome | undefined {
    const turn = this.deps.turns.first(threadId);
    if (!turn) return { state: "stopped", reply: "", errorMessage: "the thread was deleted" };
    if (isOpen(turn)) return undefined;
    const state = turn.state === "done" ? "ok" : turn.state === "failed" ? "failed" : "stopped";
    return { state, reply: turn.reply ?? "", errorMessage: turn.errorMessage };
  }

  /** Whether the thread's first turn has yet to be sent to its machine. */
  isWaiting(threadId: string): boolean {
    return this.deps.turns.first(threadId)?.state === "queued";
  }

  /** A turn that a machine is running ends a moment later; any other ends now. */
  interrupt(threadId: string): void {
    this.deps.controls.interrupt(threadId);
  }
}
