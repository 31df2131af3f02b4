import { z } from "zod";
import { cursorField, nameField, wholeField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import { fitted, pageOf } from "#core/page.ts";
import { projectField } from "#features/projects/fields.ts";
import { trackerRead, trackerTool, trackerWrite } from "#features/projects/gates.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import { scopeFields } from "#features/projects/scopes.ts";
import type { SavedPromptServices } from "./index.ts";
import { mostPrompts } from "./saved-prompts.ts";
import type { SavedPrompt } from "./tables.ts";

const operation = operationsOn<ProjectServices & SavedPromptServices>();

const promptTool = { ...trackerTool, tool: { toolset: "skills" } } as const;

export type SavedPromptView = Omit<SavedPrompt, "id" | "scopeId"> & { promptId: string };

function promptView({ id, scopeId: _, ...prompt }: SavedPrompt): SavedPromptView {
  return { promptId: id, ...prompt };
}

const keyField = () =>
  z
    .string()
    .regex(/^[a-z\d:-]{2,40}$/, "use 2 to 40 lowercase letters, digits, hyphens and colons")
    .describe("The command, without the slash: 2-40 of a-z 0-9 - :");

const contentField = () => z.string().max(40_000).regex(/\S/, "must not be blank");

const labelFields = () => ({
  description: z.string().max(500).nullish(),
  category: z.string().max(80).nullish(),
});

export const savedPromptOperations = [
  operation({
    name: "list_prompts",
    description: "List the saved prompts (slash commands) of a project or organization, with their content.",
    route: "GET /api/saved-prompts",
    effect: "read",
    ...promptTool,
    input: () => ({ ...scopeFields(), cursor: cursorField(), whole: wholeField() }),
    handler(
      input,
      { actor, isTool, scopes, savedPrompts },
    ): { prompts: SavedPromptView[]; cursor: string | null } {
      const rows = savedPrompts.list(scopes.require(actor, input, "viewer").scopeId, input.cursor ?? "");
      const { items, cursor } = pageOf(rows.map(promptView), mostPrompts, ({ key }) => key);
      return { prompts: fitted(items, isTool && !input.whole), cursor };
    },
  }),
  operation({
    name: "list_offered_prompts",
    description:
      "The saved prompts that `/` offers in a project, in a folder or elsewhere: one for each key.",
    route: "GET /api/saved-prompts/offered",
    ...trackerRead,
    input: () => ({ projectId: projectField().optional(), folder: nameField().optional() }),
    handler: (place, { actor, savedPrompts }): { prompts: SavedPromptView[] } => ({
      prompts: savedPrompts.offered(actor, place).map(promptView),
    }),
  }),
  operation({
    name: "create_prompt",
    description: "Create a saved prompt (slash command) in a project or organization.",
    route: "POST /api/saved-prompts",
    effect: "create",
    ...promptTool,
    audit: ["scope", "key"],
    input: () => ({
      ...scopeFields(),
      key: keyField(),
      content: contentField(),
      ...labelFields(),
      autoExpand: z.boolean().default(false).describe("Picking it inserts its text"),
      autoSubmit: z.boolean().default(false).describe("Picking it sends it"),
    }),
    handler({ scope, projectId, organization, ...fields }, context): { promptId: string } {
      const place = context.scopes.require(context.actor, { scope, projectId, organization }, "member");
      return { promptId: context.savedPrompts.create(place, fields) };
    },
  }),
  operation({
    name: "update_prompt",
    description: "Change the given fields of a saved prompt; null clears. Deleting one is left to people.",
    route: "PATCH /api/saved-prompts/:promptId",
    effect: "write",
    ...promptTool,
    input: () => ({
      promptId: nameField(),
      key: keyField().optional(),
      content: contentField().optional(),
      ...labelFields(),
      autoExpand: z.boolean().optional(),
      autoSubmit: z.boolean().optional(),
    }),
    handler: ({ promptId, ...changes }, { actor, savedPrompts }): void =>
      savedPrompts.update(actor, promptId, changes),
  }),
  operation({
    name: "delete_saved_prompt",
    description: "Delete a saved prompt.",
    route: "DELETE /api/saved-prompts/:promptId",
    effect: "destructive",
    ...trackerWrite,
    input: () => ({ promptId: nameField() }),
    handler: ({ promptId }, { actor, savedPrompts }): void => savedPrompts.delete(actor, promptId),
  }),
] as const;
