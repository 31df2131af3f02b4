import { z } from "zod";
import { cursorField, limitField, nameField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import type { FolderSettingServices } from "#features/folder-settings/index.ts";
import type { ScheduleServices } from "./index.ts";
import { outcomes } from "./tables.ts";
import { targetFields, targetFilterFields } from "./targets.ts";
import { type Preview, preview, readTimetable } from "./timetable.ts";
import type { FiringList, Schedule, ScheduleList } from "./views.ts";

const operation = operationsOn<ScheduleServices & FolderSettingServices>();

const cronField = () =>
  z.string().max(200).describe('Such as "30 9 * * mon-fri"; a sixth field in front is seconds');
const zoneField = () =>
  z.string().max(100).optional().describe("Such as Europe/Berlin; by default the instance's");

function scheduleFields() {
  return {
    ...targetFields(),
    timezone: zoneField(),
    catchUp: z.boolean().optional().describe("Runs once after downtime in which it was due"),
    paused: z.boolean().optional(),
  };
}

const audit = ["folder", "dir", "job", "workflow", "cron", "timezone", "paused"] as const;

export const scheduleOperations = [
  operation({
    name: "list_schedules",
    description: "The schedules, oldest first, each with its next time and last firing.",
    route: "GET /api/schedules",
    effect: "read",
    permission: "schedule/view",
    credential: "agent",
    input: () => ({ ...targetFilterFields(), limit: limitField(50, 200), cursor: cursorField() }),
    handler: (filter, { actor, scheduleViews }): ScheduleList => scheduleViews.list(actor, filter),
  }),

  operation({
    name: "preview_schedule",
    description: "The next times of a cron line, and the line in plain words.",
    route: "GET /api/schedules/preview",
    effect: "read",
    permission: "schedule/view",
    credential: "agent",
    input: () => ({
      cron: cronField(),
      timezone: zoneField(),
      after: z
        .string()
        .max(100)
        .optional()
        .describe("ISO 8601, in the zone unless it has an offset; by default now"),
      count: limitField(5, 200),
    }),
    handler: ({ cron, timezone, after, count }, { folderSettings }): Preview =>
      preview(readTimetable(cron, timezone ?? folderSettings.timeZone()), after, count),
  }),

  operation({
    name: "get_schedule",
    description: "One schedule.",
    route: "GET /api/schedules/:id",
    effect: "read",
    permission: "schedule/view",
    credential: "agent",
    input: () => ({ id: nameField() }),
    handler: ({ id }, { actor, scheduleViews }): Schedule => scheduleViews.get(actor, id),
  }),

  operation({
    name: "list_schedule_firings",
    description: "A schedule's history of fired, skipped and missed times, newest first.",
    route: "GET /api/schedules/:id/firings",
    effect: "read",
    permission: "schedule/view",
    credential: "agent",
    input: () => ({
      id: nameField(),
      outcome: z.enum(outcomes).optional(),
      limit: limitField(50, 200),
      cursor: cursorField(),
    }),
    handler: ({ id, ...filter }, { actor, scheduleViews }): FiringList =>
      scheduleViews.history(actor, id, filter),
  }),

  operation({
    name: "create_schedule",
    description:
      "Schedules a job or a workflow that you may run. It runs as whoever last edited the schedule.",
    route: "POST /api/schedules",
    effect: "create",
    permission: "schedule/edit",
    credential: "token",
    audit,
    input: () => ({ cron: cronField(), ...scheduleFields() }),
    handler: (fields, { actor, scheduleEditor, scheduleViews }): Schedule =>
      scheduleViews.view(scheduleEditor.create(actor, fields)),
  }),

  operation({
    name: "update_schedule",
    description: "Changes, pauses or resumes a schedule. After any change but a pause it runs as you.",
    route: "PATCH /api/schedules/:id",
    effect: "write",
    permission: "schedule/edit",
    credential: "token",
    audit,
    input: () => ({ id: nameField(), cron: cronField().optional(), ...scheduleFields() }),
    handler: ({ id, ...changes }, { actor, scheduleEditor, scheduleViews }): Schedule =>
      scheduleViews.view(scheduleEditor.update(actor, id, changes)),
  }),

  operation({
    name: "delete_schedule",
    description: "Deletes a schedule and its history. The runs that it started stay.",
    route: "DELETE /api/schedules/:id",
    effect: "destructive",
    permission: "schedule/delete",
    credential: "token",
    input: () => ({ id: nameField() }),
    handler: ({ id }, { actor, scheduleEditor }): void => scheduleEditor.remove(actor, id),
  }),
] as const;
