import { MessageSquare } from "lucide-react";
import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";

export const notes: Feature = {
  routes: [
    { path: "/notes", page: onDemand(() => import("./board-page.tsx"), "BoardPage"), needs: "note/view" },
  ],
  nav: [
    {
      label: "Notes",
      href: "/notes",
      icon: MessageSquare,
      group: "Team",
      needs: "note/view",
      badge: onDemand(
        () => import("./open-count.tsx"),
        "OpenCount",
        () => null,
      ),
    },
  ],
  commands: [
    {
      label: "Open notes that name me",
      icon: MessageSquare,
      needs: "note/view",
      href: "/notes?show=mine&state=open",
    },
  ],
};
