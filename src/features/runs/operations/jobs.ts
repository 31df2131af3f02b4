import { cursorField, nameField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { Folder } from "#features/folders/types.ts";
import type { RunServices } from "../index.ts";
import type { FolderDetail, JobPage } from "../job-list.ts";

const operation = operationsOn<RunServices & FolderServices>();

export interface FolderOutline {
  id: string;
  /** Their IDs. */
  jobs: string[];
  errors: number;
}

export const jobOperations = [
  operation({
    name: "list_jobs",
    description:
      "The folders and their jobs, `default` first: whether you may run each, and how it last went.",
    route: "GET /api/folders",
    effect: "read",
    permission: "signed-in",
    credential: "run",
    narrowable: true,
    tool: { toolset: "jobs" },
    input: () => ({
      folder: nameField().optional().describe("Only this folder and those inside it"),
      cursor: cursorField(),
    }),
    handler: ({ folder, cursor }, { actor, jobList }): Promise<JobPage> =>
      jobList.page(actor, folder, cursor),
  }),

  operation({
    name: "outline_folders",
    description: "Every folder with the names of its jobs, in one answer, for navigation and pickers.",
    route: "GET /api/folder-outline",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    narrowable: true,
    async handler(_, { actor, folders }): Promise<{ folders: FolderOutline[] }> {
      await folders.ready();
      const outline = ({ id, jobs, errors }: Folder): FolderOutline => ({
        id,
        jobs: jobs.map((job) => job.id),
        errors: errors.length,
      });
      return { folders: folders.visible(actor).map(outline) };
    },
  }),

  operation({
    name: "get_folder",
    description: "The jobs of a folder, or of a directory inside it, with their parameters and recent runs.",
    route: "GET /api/folder",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    narrowable: true,
    input: () => ({ folder: nameField(), dir: nameField().optional() }),
    handler: (place, { actor, jobList }): Promise<FolderDetail> => jobList.detail(actor, place),
  }),
] as const;
