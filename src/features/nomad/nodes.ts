import type { NomadApi } from "./api.ts";
import { drivers } from "./tables.ts";

export interface NomadNode {
  id: string;
  name: string;
  pool: string;
  class: string;
  /** Nomad's own word, such as `ready` or `down`; `draining` and `ineligible` take no runs either. */
  status: string;
  /** Those of ours that work there. */
  drivers: string[];
}

interface Stub {
  ID: string;
  Name: string;
  NodePool: string;
  NodeClass: string;
  Status: string;
  Drain: boolean;
  SchedulingEligibility: string;
  Drivers: Record<string, { Healthy: boolean }> | null;
}

export async function listNodes(api: NomadApi, limit: number): Promise<NomadNode[]> {
  const stubs = await api.call<Stub[]>("GET", `nodes?per_page=${limit}`);
  return stubs
    .map((stub) => ({
      id: stub.ID,
      name: stub.Name,
      pool: stub.NodePool,
      class: stub.NodeClass,
      status: statusOf(stub),
      drivers: drivers.filter((driver) => stub.Drivers?.[driver]?.Healthy),
    }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

function statusOf({ Status, Drain, SchedulingEligibility }: Stub): string {
  if (Status !== "ready") return Status;
  if (Drain) return "draining";
  return SchedulingEligibility === "eligible" ? Status : SchedulingEligibility;
}
