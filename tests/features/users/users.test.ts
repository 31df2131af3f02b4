import { expect, test } from "bun:test";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import { password } from "#tests/support/people.ts";
import { startServer } from "#tests/support/server.ts";
import { lacks, tool } from "#tests/support/tools.ts";

function removeLine(dataDir: string, name: string) {
  const path = join(dataDir, ".htpasswd");
  writeFileSync(path, readFileSync(path, "utf8").replace(new RegExp(`^${name}:.*\n`, "m"), ""));
}

test("claude exists from the start, and anyone may read the names but no more", async () => {
  await using server = await startServer();
  expect(await server.admin.call("get_user", { user: "claude" })).toMatchObject({
    role: "viewer",
    agent: true,
    mcp: false,
    hasPassword: false,
    policy: { "note/edit": true, "prompt/edit": true },
  });
  const viewer = server.user("vic");
  const { users } = await viewer.call("list_user_names");
  expect(users.map(({ name }) => name)).toEqual(["admin", "claude", "vic"]);
  expect(users[0]).toContainAllKeys(["id", "name", "agent"]);
  expect((await viewer.call("get_user", { user: "vic" })).name).toBe("vic");
  expect(await viewer.refusal("get_user", { user: "admin" })).toBe("403 you need the user/view permission");
});

test("a new user is a viewer who can sign in, under a name that nobody has", async () => {
  await using server = await startServer();
  expect(await server.admin.call("create_user", { name: "ana", password })).toMatchObject({ role: "viewer" });
  expect((await (await server.signIn("ana")).call("whoami")).role).toBe("viewer");
  expect(statSync(join(server.dataDir, ".htpasswd")).mode & 0o777).toBe(0o600);

  const refusal = (name, password = "x") => server.admin.refusal("create_user", { name, password });
  expect(await refusal("Ana")).toBe('409 there is already a user "ana"');
  expect(await refusal("ben", "")).toBe("400 the password is empty");
  for (const name of ["a:b", "a\nb", "-a", "a b"])
    expect(await refusal(name)).toContain("is not a user name");
});

test("the user's own entry decides, then the role's", async () => {
  await using server = await startServer();
  const ana = server.user("ana", { role: "runner" });
  const holds = async (permission) => (await ana.call("whoami")).permissions.includes(permission);
  const own = (policy) => server.admin.call("update_user", { user: "ana", policy });

  await own({ run: false, shell: true });
  expect([await holds("run"), await holds("shell")]).toEqual([false, true]);
  expect((await own({ run: null })).policy).toEqual({ shell: true });
  await server.admin.call("update_role_policy", {
    role: "runner",
    policy: { shell: false, "key/view": true, "note/edit": null },
  });
  expect(await Promise.all(["run", "shell", "key/view", "note/edit"].map(holds))).toEqual([
    true,
    true,
    true,
    false,
  ]);
  expect(await server.admin.refusal("update_user", { user: "ana", policy: { "notes/edit": true } })).toBe(
    '400 there is no permission "notes/edit"; did you mean "note/edit"?',
  );
});

test("a folder limit names folders that exist, and null lifts it", async () => {
  await using server = await startServer({ files: { "team/api/Makefile": "a:\n", "web/Makefile": "a:\n" } });
  const ana = server.user("ana");
  const limit = (folders) => server.admin.call("update_user", { user: "ana", folders });
  await limit(["team/"]);
  expect((await ana.call("whoami")).folders).toEqual(["team/api"]);
  await expect(limit(["wep"])).rejects.toThrow('404 there is no folder "wep"; did you mean "web"?');
  await limit([]);
  expect((await ana.call("whoami")).folders).toEqual([]);
  await limit(null);
  expect((await ana.call("whoami")).folders).toEqual(["team/api", "web"]);
});

test("the last admin who can sign in stays", async () => {
  await using server = await startServer();
  await server.admin.call("update_user", { user: "claude", role: "admin" });
  const stays = "409 admin is the last admin; make another user an admin first";
  expect(await server.admin.refusal("remove_user", { user: "admin" })).toBe(stays);
  expect(await server.admin.refusal("update_user", { user: "admin", role: "runner" })).toBe(stays);
  await server.signIn("admin");
  server.user("ana", { role: "admin" });
  await server.admin.call("remove_user", { user: "admin" });
  expect(await server.admin.refusal("whoami")).toStartWith("401");
});

test("a line taken out by hand shuts the user out until it is back, and a namesake inherits nothing", async () => {
  await using server = await startServer();
  const ana = server.user("ana", { role: "admin" });
  const browser = await server.signIn("ana");
  const path = join(server.dataDir, ".htpasswd");
  const whole = readFileSync(path, "utf8");

  await ana.call("whoami");
  removeLine(server.dataDir, "ana");
  for (const caller of [ana, browser]) expect(await caller.refusal("whoami")).toStartWith("401");
  writeFileSync(path, `\uFEFF# people\r\n\r\n${whole.replaceAll("\n", "\r\n")}`);
  expect((await ana.call("whoami")).role).toBe("admin");

  writeFileSync(path, whole);
  removeLine(server.dataDir, "ana");
  const namesake = await server.admin.call("create_user", { name: "ana", password });
  expect(namesake.role).toBe("viewer");
  expect(namesake.id).not.toBe(ana.id);
  expect(await ana.refusal("whoami")).toStartWith("401");
});

test("once claude has a line, taking it out ends claude's tokens too", async () => {
  await using server = await startServer();
  const claude = server.user("claude");
  await server.admin.call("set_password", { user: "claude", password });
  await claude.call("whoami");
  removeLine(server.dataDir, "claude");
  expect(await claude.refusal("whoami")).toStartWith("401");
});

test.skipIf(lacks("htpasswd"))("htpasswd and the server read each other's lines", async () => {
  await using server = await startServer();
  const path = join(server.dataDir, ".htpasswd");
  await $`${tool("htpasswd")} -bB ${path} ana ${password}`.quiet();
  expect((await (await server.signIn("ana")).call("whoami")).role).toBe("viewer");

  const long = "é".repeat(50);
  await server.admin.call("create_user", { name: "ben", password: long });
  expect((await $`${tool("htpasswd")} -vb ${path} ben ${long}`.quiet().nothrow()).exitCode).toBe(0);
});

test("users come in pages and by a part of their name, or all at once", async () => {
  await using server = await startServer();
  const { users, db } = server.services;
  const names = Array.from({ length: 450 }, (_, index) => `Team_${1000 + index}`);
  db.atomically(() => names.map((name) => users.add(name, null)));
  server.user("team-1");

  for (const operation of ["list_users", "list_user_names"]) {
    const found = [];
    let cursor: string;
    do {
      const page = await server.admin.call(operation, { search: "tEAM_", limit: 100, cursor });
      expect(page.users.length).toBeLessThanOrEqual(100);
      found.push(...page.users.map(({ name }) => name));
      cursor = page.cursor;
    } while (cursor);
    expect(found).toEqual(names);
    expect((await server.admin.call(operation)).users).toHaveLength(453);
  }
});
