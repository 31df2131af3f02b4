import { Server } from "lucide-react";
import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";

export const hosts: Feature = {
  routes: [
    { path: "/hosts", page: onDemand(() => import("./list-page.tsx"), "ListPage"), needs: "inventory/view" },
    {
      path: "/hosts/:host",
      page: onDemand(() => import("./host-page.tsx"), "HostPage"),
      needs: "inventory/view",
    },
  ],
  nav: [{ label: "Hosts", href: "/hosts", icon: Server, group: "Jobs", needs: "inventory/view" }],
  commands: [
    { label: "Run a command on hosts", icon: Server, href: "/hosts?open=run", needs: "hosts" },
    { label: "Add a host", icon: Server, href: "/hosts?open=add", needs: "inventory/edit" },
  ],
  runPanels: [onDemand(() => import("./run-panel.tsx"), "RunHosts")],
};
