import { z } from "zod";
import { version } from "#config/version.ts";
import type { Base } from "#core/base.ts";
import { everyone } from "#core/events.ts";
import { cursorField, nameField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import { day, second } from "#lib/time.ts";
import type { FolderRulesView } from "./editor.ts";
import type { FolderSettingServices } from "./index.ts";
import { reportingFields } from "./reporting.ts";

const operation = operationsOn<Base & FolderSettingServices>();

export interface InstanceSettings {
  /** The base link. */
  url: string;
  version: string;
  timeZone: string;
}

const linesField = () =>
  z
    .union([z.array(z.string()), z.string()])
    .refine((lines) => String(lines).length <= 10_000, "at most 10,000 characters")
    .nullish();

const ruleFields = () => ({
  allow: linesField().describe("Users and roles; empty is open to all"),
  hours: linesField().describe("Lines such as `mon-fri 9-17`; empty is always open"),
  approval: z.boolean().nullish().describe("Whether a second person approves each run but an admin's"),
  timeout: z
    .int()
    .min(0)
    .max((365 * day) / second)
    .nullish()
    .describe("Seconds after which a run is stopped"),
  ...reportingFields(),
});

export const folderSettingOperations = [
  operation({
    name: "list_folder_settings",
    description: "The rules of each folder that has any, and of its jobs. With `limit` it pages.",
    route: "GET /api/folder-settings",
    effect: "read",
    permission: "folder/view",
    credential: "agent",
    input: () => ({
      folder: nameField().optional().describe("Only this folder's own"),
      limit: z.int().min(1).max(1000).optional(),
      cursor: cursorField(),
    }),
    handler(input, { actor, folderRuleEditor }): { folders: FolderRulesView[]; cursor?: string } {
      const { items, cursor } = folderRuleEditor.list(actor, input);
      return { folders: items, cursor: cursor ?? undefined };
    },
  }),

  operation({
    name: "update_folder_settings",
    description: "Changes the rules of a folder and of its jobs. What is left out stays, and null clears.",
    route: "PATCH /api/folder-settings",
    effect: "write",
    permission: "folder/edit",
    credential: "token",
    audit: ["folder", "allow", "hours", "approval", "timeout", "reportTo", "delegateTo", "jobs"],
    input: () => ({
      folder: nameField(),
      ...ruleFields(),
      jobs: z
        .record(nameField(), z.strictObject(ruleFields()).nullable())
        .refine((jobs) => Object.keys(jobs).length <= 1000, "at most 1,000 at once")
        .optional(),
    }),
    handler: (input, { actor, folderRuleEditor }): FolderRulesView => folderRuleEditor.update(actor, input),
  }),

  operation({
    name: "get_instance_settings",
    description: "The base link, the version, and the time zone that hours are in.",
    route: "GET /api/instance-settings",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    handler: (_, { config, instanceZone }): InstanceSettings => ({
      url: config.url,
      version,
      timeZone: instanceZone.get(),
    }),
  }),

  operation({
    name: "update_instance_settings",
    description: "Sets the instance's time zone; null follows the server's.",
    route: "PATCH /api/instance-settings",
    effect: "write",
    permission: "admin",
    credential: "token",
    audit: ["timeZone"],
    input: () => ({ timeZone: z.string().max(100).nullable() }),
    handler: ({ timeZone }, { instanceZone, events }): { timeZone: string } => {
      instanceZone.set(timeZone);
      events.publish({ topic: "instance-settings" }, everyone);
      return { timeZone: instanceZone.get() };
    },
  }),
] as const;
