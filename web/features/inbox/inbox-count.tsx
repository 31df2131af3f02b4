import type { ReactNode } from "react";
import { useApi } from "#web/api/hooks.ts";
import { Badge } from "#web/ui/badge.tsx";
import { live } from "./live.ts";

/** Leaves out tasks: people always have some, and a count that never reaches zero says nothing. */
export function InboxCount(): ReactNode {
  // Every open tab asks, whenever anything runs.
  const { data } = useApi("GET /api/inbox", { limit: 20 }, { live, rest: 2000 });
  const pages = data ? [data.approvals, data.threads, data.mentions, data.failures] : [];
  const { length } = pages.flatMap(({ items }) => items);
  return (
    length > 0 && (
      <Badge tone="warning" title="Approvals, threads, mentions and failed runs that need you">
        {length}
        {pages.some(({ cursor }) => cursor) && "+"}
      </Badge>
    )
  );
}
