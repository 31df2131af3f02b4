import type { WorkflowName } from "#features/workflows/store.ts";
import { useApi } from "#web/api/hooks.ts";
import { useCan } from "#web/api/me.ts";

export const allWorkflows = { label: "Workflows", href: "/workflows" };

/** For pickers; none while they load. */
export function useWorkflowNames(): WorkflowName[] {
  const enabled = useCan()("workflow/view");
  return useApi("GET /api/workflow-names", {}, { live: ["workflows"], enabled }).data?.workflows ?? [];
}
