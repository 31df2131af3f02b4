import { FolderKanban, Plus } from "lucide-react";
import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";

export const tracker: Feature = {
  routes: [
    { path: "/projects", page: onDemand(() => import("./projects/projects-page.tsx"), "ProjectsPage") },
    { path: "/o/:org/:key", page: onDemand(() => import("./board/tasks-page.tsx"), "TasksPage") },
    {
      path: "/o/:org/:key/documents/:id",
      page: onDemand(() => import("./document/document-page.tsx"), "DocumentPage"),
    },
    {
      path: "/o/:org/:key/settings/:section?",
      page: onDemand(() => import("./settings/settings-page.tsx"), "SettingsPage"),
    },
  ],
  nav: [{ label: "Projects", href: "/projects", icon: FolderKanban, group: "Tracker" }],
  sidebarSection: onDemand(() => import("./projects/sidebar.tsx"), "ProjectLinks"),
  commands: [{ label: "New project", icon: Plus, href: "/projects?new=project", needs: "project/edit" }],
};
