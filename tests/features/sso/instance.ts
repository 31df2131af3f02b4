import type { Json } from "#tests/support/caller.ts";
import { startProvider, Visitor } from "#tests/support/identity-provider.ts";
import { startServer } from "#tests/support/server.ts";

const groups = { adminGroups: ["ops"], runnerGroups: ["dev"], viewerGroups: ["staff"] };

/** A server whose provider knows `ana`, who is in the runners' group. */
export async function startWithSso(rules: object = {}, options?: Parameters<typeof startProvider>[1]) {
  const server = await startServer();
  const provider = await startProvider(server.url, options);
  const configure = (changes: object, by = server.admin) =>
    by.call("set_sso_settings", { ...provider.settings, ...groups, ...rules, ...changes });
  await configure({});
  provider.accounts.ana = { preferred_username: "ana", groups: ["staff", "dev"] };

  return {
    server,
    provider,
    configure,
    visitor: () => new Visitor(server.url),
    /** Signs in from a new browser, after the provider's word on the account has become `claims`. */
    async enter(account: string, claims?: Json, purpose?: object) {
      provider.accounts[account] = { preferred_username: account, ...provider.accounts[account], ...claims };
      const visitor = new Visitor(server.url);
      await visitor.signIn(account, purpose);
      return visitor.caller;
    },
    audited: async (operation: string) =>
      (await server.admin.call("list_audit_entries", { operation })).entries,
    async [Symbol.asyncDispose]() {
      provider.stop();
      await server[Symbol.asyncDispose]();
    },
  };
}
