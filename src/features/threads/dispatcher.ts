import { eq } from "drizzle-orm";
import { stricterMode } from "#agents/types.ts";
import type { Base } from "#core/base.ts";
import type { AuthServices } from "#features/auth/index.ts";
import type { MachineServices } from "#features/machines/index.ts";
import type { Link } from "#features/machines/link.ts";
import type { TurnOrder } from "#features/machines/protocol.ts";
import type { Machine } from "#features/machines/tables.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import { reaches } from "#features/projects/roles.ts";
import { fromNow, minute, now } from "#lib/time.ts";
import type { Budgets } from "./budgets.ts";
import type { Recorder } from "./recorder.ts";
import type { ThreadStore } from "./store.ts";
import { type Thread, type Turn, turns as turnRows } from "./tables.ts";
import { isOpen, type Turns, tokenHolder } from "./turns.ts";

/** How long a running turn stays its machine's without a heartbeat. */
const lease = 10 * minute;

type Deps = Base &
  AuthServices &
  ProjectServices &
  MachineServices & { store: ThreadStore; turns: Turns; budgets: Budgets; recorder: Recorder };

/** Hands queued turns to machines, one at a time for each thread, and accounts for those that they hold. */
export class Dispatcher {
  private readonly startedAt = now();

  constructor(private readonly deps: Deps) {}

  dispatch(machineId: string): void {
    const { db, store, turns, budgets, projects, machineLinks } = this.deps;
    const link = machineLinks.of(machineId);
    if (!link || link.turns.size >= link.hello.slots) return;
    if (!reaches(projects.roleOf(link.actor, link.machine.projectId), "member")) return;

    const busy = new Set(link.turns.values());
    const orders: TurnOrder[] = [];
    db.atomically(() => {
      for (const turn of turns.openOfMachine(machineId)) {
        if (link.turns.size + orders.length >= link.hello.slots) break;
        if (turn.state !== "queued") busy.add(turn.threadId);
        if (busy.has(turn.threadId)) continue;
        const thread = store.thread(turn.threadId);
        if (thread.queueHeldAt) continue;

        const error = budgets.overspent(thread);
        if (error) turns.end(turn, { state: "failed", error });
        else {
          busy.add(thread.id);
          orders.push(this.claim(thread, turn));
        }
      }
    });
    for (const order of orders) {
      link.turns.set(order.turnId, order.threadId);
      link.send({ type: "start", order });
    }
  }

  /** Squares the server's account with what a machine says that it holds as it connects. */
  reconcile(link: Link, keptJournal: boolean): void {
    const { turns, tokens, recorder } = this.deps;
    for (const id of link.hello.turns) {
      const turn = turns.byId(id);
      if (turn?.machineId === link.machine.id) link.turns.set(id, turn.threadId);
    }
    for (const turn of turns.openOfMachine(link.machine.id)) {
      if (turn.state === "queued" || link.turns.has(turn.id)) continue;
      if (turn.state === "running" || !keptJournal) {
        recorder.save(turn.id);
        turns.end(turn, {
          state: "failed",
          error: `${link.machine.name} came back with no record of this turn`,
        });
      } else if (turn.isStopping) turns.end(turn, { state: "interrupted" });
      else {
        tokens.revokeErrand(tokenHolder(turn));
        turns.update(turn, { state: "queued" });
      }
    }
  }

  /** Says again what the machine may have missed, and gives it work. */
  resume(link: Link): void {
    for (const turnId of link.hello.turns) {
      const turn = link.turns.has(turnId) ? this.deps.turns.byId(turnId) : undefined;
      if (!turn || !isOpen(turn) || turn.isStopping) link.send({ type: "interrupt", turnId });
      else
        for (const [id, answer] of Object.entries(turn.answers))
          link.send({ type: "answer", turnId, id, answer });
    }
    this.dispatch(link.machine.id);
  }

  /** Fails the turns whose machine has been away for a whole lease. Time that the server was down does not count. */
  expireLeases(before: string = fromNow(-lease)): void {
    const { db, turns, machines, machineLinks } = this.deps;
    if (this.startedAt > before) return;
    for (const turn of db.select().from(turnRows).where(eq(turnRows.state, "running")).all()) {
      const { name, lastHeartbeatAt } = machines.label(turn.machineId);
      if (machineLinks.of(turn.machineId) || lastHeartbeatAt > before) continue;
      const error = `${name} went offline during the turn, and did not come back in ${lease / minute} minutes`;
      db.atomically(() => turns.end(turn, { state: "failed", error }));
    }
  }

  abandon(machine: Machine): void {
    for (const turn of this.deps.turns.openOfMachine(machine.id)) {
      this.deps.turns.end(turn, { state: "failed", error: `${machine.name} was removed` });
    }
  }

  private claim(thread: Thread, turn: Turn): TurnOrder {
    const { store, turns, tokens, machines } = this.deps;
    const { id: threadId, projectId } = thread;
    turns.update(turn, { state: "claimed" });
    return {
      turnId: turn.id,
      threadId,
      projectId,
      path: machines.path(thread.pathId).path,
      worktree: thread.worktree ?? undefined,
      cliType: thread.cliType,
      prompt: turn.sentById && !turn.runtimeCommand ? attributed(turn.content, turn.sentById) : turn.content,
      runtimeCommand: turn.runtimeCommand,
      instructions: store.brief(threadId).instructions,
      sessionId: thread.sessionId ?? undefined,
      spentUsd: thread.costUsd,
      model: thread.model ?? undefined,
      effort: thread.effort ?? undefined,
      mode: stricterMode(thread.mode, turn.maxMode ?? thread.mode),
      token: tokens.createForErrand(thread.userId, tokenHolder(turn), { threadId }, [projectId]),
    };
  }
}

/** An agent should not take another agent's words for its owner's. */
function attributed(content: string, senderId: string): string {
  return `${content}\n\n(Sent by the agent of thread ${senderId}.)`;
}
