import { z } from "zod";
import { cursorField } from "#core/fields.ts";
import { pageOf } from "#core/page.ts";
import type { User } from "./tables.ts";
import type { Users } from "./users.ts";

export const listingFields = () => ({
  search: z.string().trim().max(100).optional().describe("Part of a name, in any letter case"),
  limit: z.int().min(1).max(500).optional().describe("Without it, all of them"),
  cursor: cursorField(),
});

type Listing = z.output<z.ZodObject<ReturnType<typeof listingFields>>>;

export interface UserList<View> {
  users: View[];
  cursor: string | null;
}

export function listUsers<View extends { name: string }>(
  users: Users,
  { search, limit, cursor }: Listing,
  view: (user: User) => View,
): UserList<View> {
  const views = users.after(cursor ?? "", search).map(view);
  if (!limit) return { users: views.toArray(), cursor: null };
  const page = pageOf(views, limit, ({ name }) => name);
  return { users: page.items, cursor: page.cursor };
}
