import { eq } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { rootFolder, seesFolder } from "#core/folder-scope.ts";
import type { ClaudeServices } from "#features/claude/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import { isLive, type RunState } from "#features/runs/types.ts";
import { type Inventory, stateOf } from "./inventory.ts";
import { type HostRow, hostSummaries } from "./tables.ts";

export interface InventorySummary {
  runId: string;
  /** The run's. */
  state: RunState;
  createdAt: string;
  answer: string | null;
  error: string | null;
}

const prompt =
  "Summarise this inventory of hosts for the team that runs them: what there is, by tag and system, and then what " +
  "needs attention, such as hosts that cannot be reached, host keys that are unconfirmed or have changed, full disks, " +
  "high load, old systems and stale checks. Be brief, and name the hosts. Sizes are in bytes, uptime in seconds.";

const longestData = 100_000;

/** Claude's summaries. Each user has their own, as they see different hosts. */
export class Summaries {
  constructor(private readonly deps: Base & RunServices & ClaudeServices & { inventory: Inventory }) {}

  /** While one is being written, asking again gives that one. */
  ask(actor: Actor): string {
    const { db, claude, inventory } = this.deps;
    const latest = this.latest(actor);
    if (latest && isLive(latest.state)) return latest.runId;

    const folder = (seesFolder(actor, rootFolder) ? undefined : actor.folders?.[0]) ?? rootFolder;
    const question = { folder, prompt, data: describe(inventory.rows(actor, {})), summary: true };
    return db.atomically(() => {
      const { id: runId } = claude.start(actor, question, {
        origin: { kind: "inventory", id: "", page: "/hosts" },
      });
      db.insert(hostSummaries)
        .values({ userId: actor.userId, runId })
        .onConflictDoUpdate({ target: hostSummaries.userId, set: { runId } })
        .run();
      return runId;
    });
  }

  latest(actor: Actor): InventorySummary | null {
    const { db, runs, claudeTurns } = this.deps;
    const row = db.select().from(hostSummaries).where(eq(hostSummaries.userId, actor.userId)).get();
    const run = row && runs.byId(row.runId);
    if (!run || !runs.sees(actor, run)) return null;
    const { answer = null, error = null } = claudeTurns.byId(run.id) ?? {};
    return { runId: run.id, state: run.state, createdAt: run.createdAt, answer, error };
  }
}

/** A line of JSON for each host that fits, those in trouble first. */
function describe(hosts: HostRow[]): string {
  const byState = Map.groupBy(hosts, stateOf);
  const counts = Object.fromEntries(Array.from(byState, ([state, { length }]) => [state, length]));
  const troubled = hosts.filter((host) => stateOf(host) !== "reachable");
  const lines: string[] = [];
  let room = longestData;
  for (const host of [...troubled, ...(byState.get("reachable") ?? [])]) {
    const { name, address, tags, checkedAt, problem, facts } = host;
    const line = JSON.stringify({ name, address, tags, state: stateOf(host), checkedAt, problem, facts });
    room -= line.length;
    if (room < 0) break;
    lines.push(line);
  }
  return [JSON.stringify({ hosts: hosts.length, byState: counts, listedBelow: lines.length }), ...lines].join(
    "\n",
  );
}
