import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";

export const checks: Feature = {
  runPanels: [onDemand(() => import("./run-check.tsx"), "RunCheck")],
};
