import { AppError } from "#core/errors.ts";
import { cursorField, limitField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import { userField } from "#features/users/fields.ts";
import type { UserServices } from "#features/users/index.ts";
import type { IdentityPage, IdentityView } from "./identities.ts";
import type { SsoServices } from "./index.ts";
import { type SsoStatus, settingFields } from "./settings.ts";

const operation = operationsOn<SsoServices & UserServices>();

export const ssoOperations = [
  operation({
    name: "get_sso_settings",
    description: "The identity provider and who it lets in, without the client secret.",
    route: "GET /api/sso/settings",
    effect: "read",
    permission: "admin",
    credential: "agent",
    handler: (_, { ssoSettings }): SsoStatus => ssoSettings.status(),
  }),

  operation({
    name: "set_sso_settings",
    description: "Sets up single sign-on by OpenID Connect. A field left out takes its default.",
    route: "PUT /api/sso/settings",
    effect: "write",
    permission: "admin",
    credential: "token",
    audit: [
      "issuer",
      "clientId",
      "groupsClaim",
      "adminGroups",
      "runnerGroups",
      "viewerGroups",
      "domains",
      "letInAnyone",
      "sessionHours",
      "lapseDays",
    ],
    input: settingFields,
    handler(request, { ssoSettings }): SsoStatus {
      ssoSettings.save(request);
      return ssoSettings.status();
    },
  }),

  operation({
    name: "check_sso",
    description: "Asks the provider for its discovery document, and names the `problem` if there is one.",
    route: "GET /api/sso/check",
    effect: "read",
    permission: "admin",
    credential: "agent",
    async handler(_, { ssoSettings, ssoProvider }): Promise<{ problem: string | null }> {
      try {
        await ssoProvider.discover(ssoSettings.require());
        return { problem: null };
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        return { problem: error.message };
      }
    },
  }),

  operation({
    name: "disable_sso",
    description: "Forgets the provider and ends its sign-ins. Users and their links stay.",
    route: "DELETE /api/sso/settings",
    effect: "destructive",
    permission: "admin",
    credential: "token",
    handler: (_, { ssoSettings }): void => ssoSettings.replace(null),
  }),

  operation({
    name: "list_sso_identities",
    description: "The users who are linked to an account at the provider, removed ones included.",
    route: "GET /api/sso/identities",
    effect: "read",
    permission: "admin",
    credential: "agent",
    input: () => ({ limit: limitField(100, 500), cursor: cursorField() }),
    handler: ({ limit, cursor }, { ssoIdentities }): IdentityPage => ssoIdentities.list(limit, cursor),
  }),

  operation({
    name: "get_sso_identity",
    description: "Your own link to the provider, or with `user/view` another's.",
    route: "GET /api/users/:user/sso",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    input: () => ({ user: userField() }),
    handler: ({ user }, { actor, grants, ssoIdentities }): { identity: IdentityView | null } => ({
      identity: ssoIdentities.of(grants.ownOrViewed(actor, user).id) ?? null,
    }),
  }),

  operation({
    name: "unlink_sso",
    description:
      "Ends your link to the provider, or as an admin another's. A removed user may then come in anew.",
    route: "DELETE /api/users/:user/sso",
    effect: "destructive",
    permission: "signed-in",
    credential: "token",
    input: () => ({ user: userField().describe("A name or an ID") }),
    handler: ({ user }, { actor, ssoIdentities }): void => ssoIdentities.unlink(actor, user),
  }),

  operation({
    name: "remove_password",
    description: "Leaves a linked user to single sign-on alone: yourself, or as an admin another.",
    route: "DELETE /api/users/:user/password",
    effect: "destructive",
    permission: "signed-in",
    credential: "token",
    input: () => ({ user: userField() }),
    handler: ({ user }, { actor, ssoIdentities }): void => ssoIdentities.removePassword(actor, user),
  }),
] as const;
