import { Plus, Workflow } from "lucide-react";
import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";
import { PinnedWorkflows } from "./pinned.tsx";

const EditorPage = onDemand(() => import("./editor/editor-page.tsx"), "EditorPage");

export const workflows: Feature = {
  routes: [
    {
      path: "/workflows",
      page: onDemand(() => import("./list-page.tsx"), "ListPage"),
      needs: "workflow/view",
    },
    { path: "/workflows/new", page: EditorPage, needs: "workflow/edit" },
    {
      path: "/workflows/:id",
      page: onDemand(() => import("./workflow-page.tsx"), "WorkflowPage"),
      needs: "workflow/view",
    },
    { path: "/workflows/:id/edit", page: EditorPage, needs: "workflow/edit" },
    {
      path: "/workflow-runs/:id",
      page: onDemand(() => import("./run-page.tsx"), "RunPage"),
      needs: "workflow/view",
    },
  ],
  nav: [{ label: "Workflows", href: "/workflows", icon: Workflow, group: "Jobs", needs: "workflow/view" }],
  sidebarSection: PinnedWorkflows,
  commands: [{ label: "New workflow", icon: Plus, href: "/workflows/new", needs: "workflow/edit" }],
};
