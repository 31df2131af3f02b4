import { Gauge } from "lucide-react";
import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";

const path = "/settings/monitoring";

export const metrics: Feature = {
  routes: [{ path, page: onDemand(() => import("./page.tsx"), "MonitoringPage"), needs: "admin" }],
  settings: [{ label: "Monitoring", href: path, icon: Gauge, needs: "admin" }],
};
