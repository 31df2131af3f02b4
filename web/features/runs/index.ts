import { Activity, SquareTerminal } from "lucide-react";
import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";
import { RunningCount } from "./running-count.tsx";

export const runs: Feature = {
  routes: [
    { path: "/runs", page: onDemand(() => import("./history-page.tsx"), "HistoryPage") },
    { path: "/runs/:id", page: onDemand(() => import("./run-page.tsx"), "RunPage") },
  ],
  nav: [{ label: "Runs", href: "/runs", icon: Activity, group: "Jobs", badge: RunningCount }],
  commands: [
    { label: "Failed runs", icon: Activity, href: "/runs?state=failed" },
    {
      label: "Enter Shell",
      icon: SquareTerminal,
      needs: "admin",
      run: async () => (await import("./start.tsx")).startRun({ folder: "_", job: "@shell" }),
    },
  ],
};
