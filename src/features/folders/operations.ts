import type { Base } from "#core/base.ts";
import { nameField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import type { Contents, JobSource } from "./browser.ts";
import { type GitState, readGitState } from "./git-state.ts";
import type { FolderServices } from "./index.ts";

const operation = operationsOn<Base & FolderServices>();

const placeFields = () => ({
  folder: nameField(),
  dir: nameField().nullish().describe("A directory inside the folder"),
});

const read = { effect: "read", permission: "signed-in", credential: "agent", narrowable: true } as const;

export const folderOperations = [
  operation({
    ...read,
    name: "list_directories",
    description: "The directories and the executable files in a folder, or in a directory inside it.",
    route: "GET /api/folder-directories",
    input: () => ({
      ...placeFields(),
      after: nameField().nullish().describe("The last name of the previous page"),
    }),
    handler: (input, { actor, folderBrowser }): Promise<Contents> => folderBrowser.contents(actor, input),
  }),

  operation({
    ...read,
    name: "get_folder_git",
    description: "A folder's branch, last commit and number of changed files; null outside a repository.",
    route: "GET /api/folder-git",
    input: placeFields,
    handler: async (input, { actor, folders, config }): Promise<{ git: GitState | null }> => ({
      git: await readGitState(folders.place(actor, input).cwd, config.dataDir),
    }),
  }),

  operation({
    ...read,
    name: "get_job_source",
    description: "The text of a file that defines jobs of a folder.",
    route: "GET /api/folder-source",
    input: () => ({ ...placeFields(), file: nameField().describe("The `file` of a job") }),
    async handler(input, { actor, folders, folderBrowser }): Promise<JobSource> {
      await folders.settle(input);
      return folderBrowser.source(actor, input);
    },
  }),
] as const;
