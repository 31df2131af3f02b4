import { z } from "zod";
import { cliTypes, modes } from "#agents/types.ts";
import { nameField } from "#core/fields.ts";
import { projectField, titleField } from "#features/projects/fields.ts";
import { isRefName } from "#lib/ref-name.ts";

export const contentField = () => z.string().max(200_000).regex(/\S/, "must not be blank");

export const runtimeCommandField = () =>
  z.boolean().optional().describe("Run content as the runtime's own slash command, such as /compact");

/** These reach a CLI's arguments. */
export const settingField = () =>
  z.string().regex(/^\w[\w.:/@+=,[\] -]{0,199}$/, "is not a model's or an effort's name");

const refField = () => z.string().max(200).refine(isRefName, "is not a valid git ref name");

/** Where a new thread runs and what it is first told. */
export const newThreadFields = () => ({
  content: contentField(),
  profileId: nameField().optional(),
  pathId: nameField().optional(),
  cliType: z.enum(cliTypes).optional(),
  title: titleField(200).optional(),
  taskId: nameField().optional(),
  projectId: projectField().optional(),
  cliModel: settingField().optional(),
  cliEffort: settingField().optional(),
  cliMode: z.enum(modes).optional().describe("Default ask; never freer than the source's"),
  runtimeCommand: runtimeCommandField(),
  projectAgentId: nameField().optional(),
  worktree: z
    .object({
      parentPathId: nameField().describe("Must equal pathId, given or inherited"),
      branch: refField().refine((branch) => branch !== "HEAD", "is not a valid branch name"),
      baseRef: refField().optional(),
      startFromOrigin: z.boolean().optional(),
    })
    .optional(),
});

export type NewThread = z.infer<z.ZodObject<ReturnType<typeof newThreadFields>>> & {
  sourceThreadId?: string;
};
