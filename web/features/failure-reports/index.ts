import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";

export const failureReports: Feature = {
  folderPanels: [onDemand(() => import("./reports.tsx"), "FolderReports")],
  runNotices: [onDemand(() => import("./reports.tsx"), "JobRunReports")],
};
