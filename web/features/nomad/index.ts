import { Boxes } from "lucide-react";
import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";

const path = "/settings/nomad";

export const nomad: Feature = {
  routes: [{ path, page: onDemand(() => import("./page.tsx"), "NomadPage"), needs: "admin" }],
  settings: [{ label: "Nomad", href: path, icon: Boxes, needs: "admin" }],
  folderPanels: [onDemand(() => import("./panels.tsx"), "FolderPlacements")],
  runPanels: [onDemand(() => import("./panels.tsx"), "RunPlacement")],
};
