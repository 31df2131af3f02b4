import { z } from "zod";
import type { Base } from "#core/base.ts";
import { cursorField, limitField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import type { Page } from "#core/page.ts";
import { announceInbox } from "./announce.ts";
import type { InboxServices } from "./index.ts";
import { dismissibleNames, type InboxItem, mostDismissed, type SectionName, sectionNames } from "./items.ts";

const operation = operationsOn<Base & InboxServices>();

export type Inbox = Record<SectionName, Page<InboxItem>>;

const own = { permission: "signed-in", narrowable: true } as const;

export const inboxOperations = [
  operation({
    ...own,
    name: "get_inbox",
    description:
      "What needs you: the first page each of `approvals`, `threads`, `mentions`, `failures` and `tasks`.",
    route: "GET /api/inbox",
    effect: "read",
    credential: "agent",
    input: () => ({ limit: limitField(10, 20).describe("For each section") }),
    handler: ({ limit }, { actor, inbox }): Inbox =>
      Object.fromEntries(sectionNames.map((name) => [name, inbox[name].page(actor, limit)])) as Inbox,
  }),

  operation({
    ...own,
    name: "list_inbox_items",
    description: "One section of your inbox, page by page.",
    route: "GET /api/inbox/:section",
    effect: "read",
    credential: "agent",
    input: () => ({ section: z.enum(sectionNames), limit: limitField(50, 100), cursor: cursorField() }),
    handler: ({ section, limit, cursor }, { actor, inbox }): Page<InboxItem> =>
      inbox[section].page(actor, limit, cursor),
  }),

  operation({
    ...own,
    name: "dismiss_inbox_items",
    description:
      "Takes mentions or failures out of your inbox, or with `dismissed: false` puts them back. Answers with the `ids` that changed.",
    route: "PATCH /api/inbox/:section",
    effect: "write",
    credential: "token",
    input: () => ({
      section: z.enum(dismissibleNames),
      ids: z
        .array(z.string().regex(/^\d{1,15}$/, "not the ID of an item"))
        .max(mostDismissed)
        .optional()
        .describe(`By default the newest ${mostDismissed}`),
      dismissed: z.boolean().default(true),
    }),
    handler({ section, ids, dismissed }, { actor, events, inbox }): { ids: string[] } {
      const changed = inbox[section].setDismissed(actor, dismissed, ids?.map(Number));
      announceInbox(events, actor.userId);
      return { ids: changed.map(String) };
    },
  }),
] as const;
