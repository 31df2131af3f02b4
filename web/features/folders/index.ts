import { Folders } from "lucide-react";
import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";
import { FolderLinks } from "./folder-links.tsx";

export const folders: Feature = {
  routes: [
    { path: "/folders", page: onDemand(() => import("./folders-page.tsx"), "FoldersPage") },
    { path: "/folders/*", page: onDemand(() => import("./folder-page.tsx"), "FolderPage") },
  ],
  nav: [{ label: "Folders", href: "/folders", icon: Folders, group: "Jobs", exact: true }],
  sidebarSection: FolderLinks,
};
