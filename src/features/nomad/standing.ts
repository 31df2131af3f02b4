import type { NomadApi } from "./api.ts";
import { taskName } from "./job-spec.ts";

interface Allocation {
  ID: string;
  NodeName: string;
  CreateIndex: number;
  DesiredStatus: string;
  DesiredDescription: string;
  ClientStatus: string;
  TaskStates: Record<string, { Events: Array<{ Type: string; DisplayMessage: string }> | null }> | null;
}

interface Evaluation {
  CreateIndex: number;
  TriggeredBy: string;
  FailedTGAllocs: Record<string, Refusals> | null;
}

/** Each reason, with the number of nodes that it ruled out. */
interface Refusals {
  ConstraintFiltered: Record<string, number> | null;
  DimensionExhausted: Record<string, number> | null;
  QuotaExhausted: string[] | null;
}

export type Standing =
  | { is: "placed"; allocationId: string; node: string }
  /** No reason yet while Nomad is still deciding. */
  | { is: "waiting"; reason?: string }
  /** The place is gone, with its node or because nobody came. Nothing has run, so another will do. */
  | { is: "void" }
  | { is: "over"; reason: string };

function newest<T extends { CreateIndex: number }>(all: T[]): T | undefined {
  return all.toSorted((a, b) => a.CreateIndex - b.CreateIndex).at(-1);
}

/** What has become of a registered job. */
export async function standingOf(api: NomadApi, jobId: string, signal: AbortSignal): Promise<Standing> {
  const allocation = newest(await api.call<Allocation[]>("GET", `job/${jobId}/allocations`, { signal }));
  if (allocation) return ofAllocation(allocation);

  const evaluations = await api.call<Evaluation[]>("GET", `job/${jobId}/evaluations`, { signal });
  // They outlive a purge, so those of a job that was registered again are all there.
  const lastOrder = newest(evaluations.filter(({ TriggeredBy }) => /^job-(de)?register$/.test(TriggeredBy)));
  if (evaluations.length === 0 || lastOrder?.TriggeredBy === "job-deregister")
    return { is: "over", reason: "its job was stopped in Nomad" };
  const refusals = newest(evaluations.filter(({ FailedTGAllocs }) => FailedTGAllocs))?.FailedTGAllocs?.[
    taskName
  ];
  return { is: "waiting", reason: refusals && `Nomad cannot place it yet: ${explain(refusals)}` };
}

/** Undefined if Nomad has not ended it, or cannot be asked. */
export async function whyEnded(api: NomadApi, allocationId: string): Promise<string | undefined> {
  const standing = await api
    .call<Allocation>("GET", `allocation/${allocationId}`)
    .then(ofAllocation, () => {});
  return standing?.is === "over" ? standing.reason : undefined;
}

function ofAllocation(allocation: Allocation): Standing {
  const { ID, NodeName: node, DesiredStatus, DesiredDescription, ClientStatus, TaskStates } = allocation;
  const events = TaskStates?.[taskName]?.Events ?? [];
  if (["lost", "unknown"].includes(ClientStatus)) return { is: "void" };
  if (ClientStatus === "failed") {
    const cause =
      events.findLast(({ Type }) => /fail|terminated/i.test(Type))?.DisplayMessage ?? "no reason given";
    return { is: "over", reason: `its allocation failed on the Nomad node ${node}: ${cause}` };
  }
  if (DesiredStatus !== "run")
    return { is: "over", reason: `Nomad stopped its allocation on the node ${node}: ${DesiredDescription}` };
  if (ClientStatus === "complete") return { is: "void" };
  if (ClientStatus === "running") return { is: "placed", allocationId: ID, node };
  const step = events.at(-1)?.DisplayMessage ?? "it has not answered yet";
  return { is: "waiting", reason: `Starting on the Nomad node ${node}: ${step}` };
}

function explain({ ConstraintFiltered, DimensionExhausted, QuotaExhausted }: Refusals): string {
  const nodes = (count: number): string => (count === 1 ? "1 node" : `${count} nodes`);
  const reasons = [
    ...Object.entries(DimensionExhausted ?? {}).map(
      ([what, count]) => `too little ${what} on ${nodes(count)}`,
    ),
    ...Object.entries(ConstraintFiltered ?? {}).map(
      ([rule, count]) => `${nodes(count)} ruled out by ${rule}`,
    ),
    ...(QuotaExhausted ?? []).map((quota) => `quota ${quota}`),
  ];
  return reasons.join("; ") || "no node is ready in its pool";
}
