import { BellRing } from "lucide-react";
import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";

export const notifications: Feature = {
  routes: [
    {
      path: "/settings/notifications",
      page: onDemand(() => import("./list-page.tsx"), "ListPage"),
      needs: "admin",
    },
    {
      path: "/settings/notifications/:id",
      page: onDemand(() => import("./receiver-page.tsx"), "ReceiverPage"),
      needs: "admin",
    },
  ],
  settings: [{ label: "Notifications", href: "/settings/notifications", icon: BellRing, needs: "admin" }],
};
