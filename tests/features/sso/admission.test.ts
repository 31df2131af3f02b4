import { afterEach, expect, setSystemTime, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { day, hour } from "#lib/time.ts";
import { Caller } from "#tests/support/caller.ts";
import { startProvider } from "#tests/support/identity-provider.ts";
import { password } from "#tests/support/people.ts";
import { startWithSso } from "./instance.ts";

afterEach(() => setSystemTime());

const who = async (caller: Caller | Promise<Caller>) => {
  const { name, role } = await (await caller).call("whoami");
  return `${name} ${role}`;
};

async function tokenOf(browser: Caller, user: string) {
  return Caller.bearer(browser.url, (await browser.call("create_token", { user, name: "ci" })).token);
}

test("the highest mapped group sets the role at every sign-in, for tokens and other browsers too", async () => {
  await using sso = await startWithSso();
  const first = await sso.enter("ana");
  const token = await tokenOf(first, "ana");
  expect(await who(sso.enter("ana", { groups: ["ops", "staff"] }))).toBe("ana admin");
  expect(await who(sso.enter("ana", { groups: "staff" }))).toBe("ana viewer");
  expect([await who(first), await who(token)]).toEqual(["ana viewer", "ana viewer"]);

  await sso.server.admin.call("update_user", { user: "ana", role: "admin" });
  expect(await who(sso.enter("ana", { preferred_username: "renamed" }))).toBe("ana viewer");
  const changes = (await sso.audited("update_user")).filter(({ via }) => via === "single sign-on");
  expect(changes.map(({ details }) => details.role)).toEqual(["viewer", "viewer", "admin"]);
});

test("someone in no mapped group is refused and makes no user; one who left the groups is shut out", async () => {
  await using sso = await startWithSso();
  await expect(sso.enter("bo", { groups: ["Ops", "devs"] })).rejects.toThrow(
    "403 you are not let in: none of",
  );
  await expect(sso.enter("cy")).rejects.toThrow('the provider sent no "groups" claim');
  expect(sso.server.services.users.list().map(({ name }) => name)).toEqual(["admin", "claude"]);
  expect((await sso.audited("refuse_sign_in")).map(({ details }) => details.name)).toEqual(["cy", "bo"]);

  const ana = await sso.enter("ana");
  const token = await tokenOf(ana, "ana");
  await expect(sso.enter("ana", { groups: [] })).rejects.toThrow("403 you are not let in");
  expect(await ana.refusal("whoami")).toStartWith("401");
  expect(await token.refusal("whoami")).toContain("has to sign in through the identity provider again");
  await sso.enter("ana", { groups: ["dev"] });
  expect(await who(token)).toBe("ana runner");
});

test("verified addresses at a domain, or anyone, may be let in as viewers; by default nobody is", async () => {
  await using sso = await startWithSso({ domains: ["example.com"] });
  const address = (email: string, verified = true) => ({ email, email_verified: verified });
  expect(await who(sso.enter("bo", address("Bo@Example.com")))).toBe("bo viewer");
  for (const claims of [address("cy@example.com", false), address("cy@example.com.invalid")]) {
    await expect(sso.enter("cy", claims)).rejects.toThrow("no verified e-mail address");
  }

  const unmapped = { adminGroups: [], runnerGroups: [], viewerGroups: [], domains: [] };
  await sso.configure(unmapped);
  await expect(sso.enter("cy")).rejects.toThrow("only users who have linked their account");
  await sso.configure({ ...unmapped, letInAnyone: true });
  expect(await who(sso.enter("cy"))).toBe("cy viewer");
  // With no group mapped, roles are the admins' to set.
  await sso.server.admin.call("update_user", { user: "cy", role: "runner" });
  expect(await who(sso.enter("cy"))).toBe("cy runner");
});

test("groups may lie at a path, and any name becomes a user name", async () => {
  await using sso = await startWithSso({ groupsClaim: "realm_access.roles" });
  const dev = { realm_access: { roles: ["dev"] } };
  const named = (account: string, claims: object) => who(sso.enter(account, { ...dev, ...claims }));
  expect(await named("1", { preferred_username: "Zoë de Vries" })).toBe("Zoe-de-Vries runner");
  expect(await named("2", { preferred_username: "-x:y\nroot" })).toBe("x-y-root runner");
  expect(await named("3", { preferred_username: "李", email: "li@example.com" })).toBe(
    "li@example.com runner",
  );
  expect(await named("4", { preferred_username: undefined })).toBe("4 runner");
});

test("neither a name nor an address leads to a local user, or to another of the provider's", async () => {
  await using sso = await startWithSso();
  sso.server.user("root@example.com", { role: "admin" });
  await sso.enter("ana");
  const claimed = [
    ["ADMIN", { preferred_username: "ADMIN" }],
    ["claude", { preferred_username: "claude" }],
    ["ana", { preferred_username: "ana" }],
    ["root@example.com", { email: "root@example.com", email_verified: true }],
  ] as const;
  for (const [index, [name, claims]] of claimed.entries()) {
    sso.provider.accounts[index] = { groups: ["staff"], ...claims };
    const visitor = sso.visitor();
    expect((await visitor.signIn(`${index}`)).taken).toEqual({ name, otherName: `${name}-2` });
    expect(await visitor.caller.refusal("whoami")).toStartWith("401");
    await visitor.signIn(`${index}`, { otherName: true });
    expect(await who(visitor.caller)).toBe(`${name}-2 viewer`);
  }
});

test("the same subject at another provider is someone else", async () => {
  await using sso = await startWithSso();
  const ana = await sso.enter("ana");
  using other = await startProvider(sso.server.url);
  other.accounts.ana = sso.provider.accounts.ana;
  await sso.configure(other.settings);
  expect(await ana.refusal("whoami")).toStartWith("401");
  expect((await sso.visitor().signIn("ana")).taken.name).toBe("ana");
});

test("a local user links their account with their password, and may then give the password up", async () => {
  await using sso = await startWithSso();
  const { server } = sso;
  const local = server.user("anna");
  const standing = async () => (await server.admin.call("get_user", { user: "anna" })).sso;
  const link = { name: "anna", password };
  await expect(sso.enter("ana", {}, { link: { ...link, password: "a wrong one" } })).rejects.toThrow(
    "401 wrong",
  );
  expect(await local.refusal("remove_password", { user: "anna" })).toContain("is not linked");

  expect(await who(sso.enter("ana", {}, { link }))).toBe("anna runner");
  expect(await standing()).toBe("linked");
  await expect(sso.enter("ana", {}, { link: { name: "admin", password } })).rejects.toThrow("already linked");
  expect(await server.user("bo").refusal("unlink_sso", { user: "anna" })).toStartWith("403");
  const browser = await sso.enter("ana");
  await local.call("unlink_sso", { user: "anna" });
  expect(await standing()).toBeUndefined();
  expect(await browser.refusal("whoami")).toStartWith("401");

  await sso.enter("ana", {}, { link });
  await local.call("remove_password", { user: "anna" });
  expect(await standing()).toBe("only");
  await expect(server.signIn("anna")).rejects.toThrow("wrong user name or password");
  expect(await who(sso.enter("ana"))).toBe("anna runner");
  expect(await local.refusal("unlink_sso", { user: "anna" })).toContain("no other way in");
});

test("a user of the provider cannot give themselves a password, which would outlast their account there", async () => {
  await using sso = await startWithSso();
  const ana = await sso.enter("ana");
  const set = { user: "ana", password };
  expect(await ana.refusal("set_password", set)).toStartWith("403");
  await sso.server.admin.call("update_user", { user: "ana", policy: { "user/edit": true } });
  expect(await ana.refusal("set_password", set)).toStartWith("403 only an admin gives a password");
  await sso.server.admin.call("set_password", set);
  expect(await who(sso.server.signIn("ana"))).toBe("ana runner");
});

test("the last admin with a password keeps the role and the password, whatever the provider says", async () => {
  await using sso = await startWithSso();
  const boss = await sso.enter("boss", { groups: ["ops"] });
  expect(await who(sso.enter("ana", { groups: [] }, { link: { name: "admin", password } }))).toBe(
    "admin admin",
  );
  expect((await sso.audited("sign_in"))[0].details.keptAsLastAdmin).toBe(true);
  const attempts = { update_user: { role: "viewer" }, remove_user: {}, remove_password: {} };
  for (const [name, input] of Object.entries(attempts)) {
    expect(await boss.refusal(name, { user: "admin", ...input })).toContain("last admin who has a password");
  }

  sso.server.user("spare", { role: "admin" });
  expect(await who(sso.enter("ana"))).toBe("admin viewer");
});

test("where the password file has lost every admin, the provider's last one stays", async () => {
  await using sso = await startWithSso();
  await sso.enter("boss", { groups: ["ops"] });
  writeFileSync(join(sso.server.dataDir, ".htpasswd"), "");
  expect(await who(sso.enter("boss", { groups: ["staff"] }))).toBe("boss admin");
  await sso.enter("ana", { groups: ["ops"] });
  expect(await who(sso.enter("boss"))).toBe("boss viewer");
});

test("a sign-in lasts a day, and tokens a month beyond the last one", async () => {
  await using sso = await startWithSso();
  const ana = await sso.enter("ana");
  const token = await tokenOf(ana, "ana");
  setSystemTime(Date.now() + 25 * hour);
  expect(await ana.refusal("whoami")).toStartWith("401");
  await token.call("whoami");
  setSystemTime(Date.now() + 29 * day);
  expect(await token.refusal("whoami")).toStartWith("401");
  expect((await sso.server.admin.call("get_user", { user: "ana" })).sso).toBe("lapsed");
});

test("a removed user stays out until an admin lets them in anew", async () => {
  await using sso = await startWithSso();
  const { admin } = sso.server;
  const { id } = await (await sso.enter("ana")).call("whoami");
  await admin.call("remove_user", { user: "ana" });
  await expect(sso.enter("ana")).rejects.toThrow("403 the user ana has been removed here");
  expect((await admin.call("list_sso_identities")).identities).toMatchObject([
    { userId: id, state: "shut_out" },
  ]);

  await admin.call("unlink_sso", { user: id });
  expect((await (await sso.enter("ana")).call("whoami")).id).not.toBe(id);
});
