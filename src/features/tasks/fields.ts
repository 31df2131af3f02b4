import { z } from "zod";
import { nameField } from "#core/fields.ts";
import { titleField } from "#features/projects/fields.ts";
import { builtInTypeKeys, limits, priorities, statuses } from "./values.ts";

export const taskField = () => nameField().describe("ID or ref (ABC-5)");

export const listField = () => nameField().describe("ID or ref");

export const tagsField = () => z.array(titleField(limits.tagLength)).max(limits.tags);

export const commentField = () =>
  z.string().max(20_000).regex(/\S/, "must not be blank").describe("Markdown");

export const baseVersionField = () =>
  z.int().min(1).optional().describe("The version you read; refuses to overwrite newer changes");

/** Advertised as the built-in keys; the service also knows the organization's own. */
const typeField = () => z.union([z.enum(builtInTypeKeys), z.string().max(40)]);

const dueDateField = () =>
  z
    .union([z.string().max(40), z.number()])
    .transform((given, context) => {
      const date = isoDateOf(given);
      if (!date) context.addIssue("must be a date such as 2027-03-31, or a Unix time");
      return date ?? z.NEVER;
    })
    .describe("YYYY-MM-DD");

/** A time of day is dropped, so the date stays the one that was written. */
export function isoDateOf(given: string | number): string | undefined {
  const unix = typeof given === "number" || /^\d+$/.test(given) ? Number(given) : undefined;
  // Below 1973 a number is more likely a mistake, such as 20270331; past the year 5000 it is milliseconds.
  if (unix !== undefined && unix < 1e8) return undefined;
  const text = unix === undefined ? String(given) : new Date(unix < 1e11 ? unix * 1000 : unix).toJSON();
  const date = /^\d{4}-\d\d-\d\d(?=$|[T ])/.exec(text ?? "")?.[0];
  return date && new Date(date).toJSON()?.startsWith(date) ? date : undefined;
}

/** What can be set on one task or on many. */
export const propertyFields = () => ({
  taskTypeKey: typeField().nullish(),
  priority: z.enum(priorities).optional(),
  status: z.enum(statuses).optional(),
  dueDate: dueDateField().nullish(),
  assigneeId: nameField().nullish().describe('Human owner: ID, name or "me"'),
  delegatedToAgentId: nameField().nullish().describe("Executing Project agent"),
  label: nameField().nullish().describe("ID or name"),
});

export const checksField = () =>
  z.array(z.object({ folder: nameField(), job: nameField() })).max(limits.checks);

export type Check = z.output<ReturnType<typeof checksField>>[number];

export const contentFields = () => ({
  name: titleField(limits.nameLength),
  description: z.string().max(limits.descriptionLength).nullish().describe("Markdown"),
  tags: tagsField().optional(),
  blockedBy: z
    .array(nameField())
    .max(limits.blockers)
    .nullish()
    .describe("IDs or refs of tasks to finish first; replaces all"),
  checks: checksField().optional().describe("Jobs that must pass before Done; replaces all"),
});

export type TaskInput = Partial<
  z.output<z.ZodObject<ReturnType<typeof propertyFields> & ReturnType<typeof contentFields>>>
>;

export const oldAssignee = {
  assignee: "assignee is no longer supported; use assigneeId (user) and/or delegatedToAgentId (agent)",
};

export const linkField = () => {
  const url = z.url({ protocol: /^https?$/, error: "must be an http(s) URL" }).max(2000);
  const text = z.string().min(1).max(300);
  const [title, repo, branch, identifier] = [
    text.optional(),
    text.optional(),
    text.optional(),
    text.optional(),
  ];
  const sha = z.string().regex(/^[\da-f]{7,64}$/i, "must be 7 to 64 hex digits");
  return z.discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("commit"), sha, title, repo, branch, url: url.optional() }),
    z.strictObject({ kind: z.literal("branch"), name: text, repo, url: url.optional() }),
    z.strictObject({ kind: z.literal("pull_request"), url, title, identifier, repo, branch }),
    z.strictObject({ kind: z.literal("url"), url, title }),
  ]);
};

export type Link = z.output<ReturnType<typeof linkField>>;
