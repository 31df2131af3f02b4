import { z } from "zod";
import { nameField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import { type Permission, permissions, type RolePolicies, roles } from "#core/permissions.ts";
import type { FolderServices } from "#features/folders/index.ts";
import { passwordField, userField } from "./fields.ts";
import type { UserServices } from "./index.ts";
import { listingFields, listUsers, type UserList } from "./listing.ts";
import type { UserView } from "./user-admin.ts";
import type { DirectoryEntry } from "./users.ts";

const operation = operationsOn<UserServices & FolderServices>();

export interface UserDetail extends UserView {
  /** Why the caller may not handle this user's password and tokens, even with `user/edit`. */
  beyondCaller: string | null;
}

const policyField = () =>
  z
    .record(z.string().max(100), z.boolean().nullable())
    .describe("By permission: true allows, false denies, null unsets; the others stay");

export const userOperations = [
  operation({
    name: "list_user_names",
    description: "Every user's name, for pickers and mentions.",
    route: "GET /api/user-directory",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    input: listingFields,
    handler: (listing, { users }): UserList<DirectoryEntry> =>
      listing.limit || listing.search || listing.cursor
        ? listUsers(users, listing, ({ id, name, agent }) => ({ id, name, agent }))
        : { users: users.directory(), cursor: null },
  }),

  operation({
    name: "list_users",
    description: "Users by name, with their role, flags, policy and folder limit.",
    route: "GET /api/users",
    effect: "read",
    permission: "user/view",
    credential: "agent",
    input: listingFields,
    handler: (listing, { actor, users, userAdmin }): UserList<UserView> =>
      listUsers(users, listing, (user) => userAdmin.view(actor, user)),
  }),

  operation({
    name: "get_user",
    description: "Your own user, or with `user/view` any.",
    route: "GET /api/users/:user",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    input: () => ({ user: userField() }),
    handler(input, { actor, grants, userAdmin }): UserDetail {
      const user = grants.ownOrViewed(actor, input.user);
      return { ...userAdmin.view(actor, user), beyondCaller: grants.excess(actor, user) ?? null };
    },
  }),

  operation({
    name: "create_user",
    description: "Adds a viewer, who starts within your own folder limit.",
    route: "POST /api/users",
    effect: "create",
    permission: "user/edit",
    credential: "token",
    audit: ["name"],
    input: () => ({ name: userField(), password: passwordField() }),
    handler: async ({ name, password }, { actor, userAdmin }): Promise<UserView> =>
      userAdmin.view(actor, await userAdmin.add(actor, name, password)),
  }),

  operation({
    name: "update_user",
    description: "Changes a user. Roles and flags are for admins, and you grant only what you hold.",
    route: "PATCH /api/users/:user",
    effect: "write",
    permission: "user/edit",
    credential: "token",
    audit: ["role", "mcp", "agent", "policy", "folders"],
    input: () => ({
      user: userField(),
      role: z.enum(roles).optional(),
      mcp: z.boolean().optional().describe("Whether /api/mcp takes the user's tokens"),
      agent: z.boolean().optional().describe("Whether naming the user in a note starts the Notes agent"),
      policy: policyField().optional(),
      folders: z.array(nameField()).max(200).nullish().describe("The folder limit; null for none"),
    }),
    async handler({ user, ...changes }, { actor, userAdmin, folders }): Promise<UserView> {
      await folders.ready();
      return userAdmin.view(actor, userAdmin.update(actor, user, changes, folders.visibleIds(actor)));
    },
  }),

  operation({
    name: "remove_user",
    description: "Removes a user with their password and tokens. Their work stays.",
    route: "DELETE /api/users/:user",
    effect: "destructive",
    permission: "user/delete",
    credential: "token",
    input: () => ({ user: userField() }),
    handler: ({ user }, { actor, userAdmin }): void => userAdmin.remove(actor, user),
  }),

  operation({
    name: "list_role_policies",
    description: "Every permission, and what viewers and runners hold. Admins hold all.",
    route: "GET /api/role-policies",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    handler: (_, { users }): { permissions: readonly Permission[]; policies: RolePolicies } => ({
      permissions,
      policies: users.rolePolicies.get(),
    }),
  }),

  operation({
    name: "update_role_policy",
    description: "Changes what every viewer or every runner holds.",
    route: "PATCH /api/role-policies/:role",
    effect: "write",
    permission: "admin",
    credential: "token",
    audit: ["policy"],
    input: () => ({ role: z.enum(["viewer", "runner"]), policy: policyField() }),
    handler: ({ role, policy }, { userAdmin }): { policies: RolePolicies } => ({
      policies: userAdmin.updateRolePolicy(role, policy),
    }),
  }),
] as const;
