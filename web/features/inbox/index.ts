import { Inbox } from "lucide-react";
import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";

export const inbox: Feature = {
  routes: [{ path: "/inbox/:section?", page: onDemand(() => import("./inbox-page.tsx"), "InboxPage") }],
  nav: [
    {
      label: "Inbox",
      href: "/inbox",
      icon: Inbox,
      group: "Jobs",
      badge: onDemand(
        () => import("./inbox-count.tsx"),
        "InboxCount",
        () => null,
      ),
    },
  ],
};
