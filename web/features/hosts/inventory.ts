import { CircleCheck, CircleDashed, ShieldAlert, ShieldQuestion, Unplug } from "lucide-react";
import type { Endpoint } from "#features/hosts/editor.ts";
import type { HostState } from "#features/hosts/inventory.ts";
import type { OutputOf } from "#web/api/client.ts";
import { useApi } from "#web/api/hooks.ts";
import type { StateLook } from "#web/ui/badge.tsx";

export const hostTopics = ["hosts", "keys"];

export const stateLooks: Record<HostState, StateLook> = {
  unconfirmed: { label: "Unconfirmed", tone: "warning", icon: ShieldQuestion },
  unchecked: { label: "Not checked", tone: "neutral", icon: CircleDashed },
  reachable: { label: "Reachable", tone: "success", icon: CircleCheck },
  unreachable: { label: "Unreachable", tone: "danger", icon: Unplug },
  key_changed: { label: "Key changed", tone: "danger", icon: ShieldAlert },
};

/** The summary in it is a run's answer. */
export function useInventory(): OutputOf<"GET /api/inventory"> | undefined {
  return useApi("GET /api/inventory", {}, { live: [...hostTopics, "runs"], rest: 500 }).data;
}

export function loginLine({ user, address, port }: Endpoint): string {
  if (port === 22) return `${user}@${address}`;
  return `${user}@${address.includes(":") ? `[${address}]` : address}:${port}`;
}
