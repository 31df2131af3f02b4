import { Webhook } from "lucide-react";
import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";

export const triggers: Feature = {
  routes: [
    {
      path: "/triggers",
      page: onDemand(() => import("./list-page.tsx"), "ListPage"),
      needs: "schedule/view",
    },
    {
      path: "/triggers/:id",
      page: onDemand(() => import("./trigger-page.tsx"), "TriggerPage"),
      needs: "schedule/view",
    },
  ],
  nav: [{ label: "Triggers", href: "/triggers", icon: Webhook, group: "Jobs", needs: "schedule/view" }],
  commands: [{ label: "New trigger", icon: Webhook, href: "/triggers?new=1", needs: "schedule/edit" }],
  folderPanels: [onDemand(() => import("./trigger-section.tsx"), "FolderTriggers")],
};
