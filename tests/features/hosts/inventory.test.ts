import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { hostname, totalmem } from "node:os";
import { scratchPath } from "#config/data-dir.ts";
import { ended } from "#tests/support/runs.ts";
import { startServer } from "#tests/support/server.ts";
import { addHost, startSsh, startSshd } from "#tests/support/sshd.ts";
import { lacks } from "#tests/support/tools.ts";
import { until } from "#tests/support/until.ts";

const files = { "red/Makefile": "all:\n", "blue/Makefile": "all:\n" };
const fields = { name: "web", address: "127.0.0.1", user: "deploy" };
const withSshd = test.skipIf(lacks("sshd"));

test("hosts are added, found, paged, changed and deleted, and pages hear of it", async () => {
  await using server = await startServer();
  const { admin } = server;
  const viewer = server.user("viewer");
  const events = await viewer.socket("watch_events");
  const host = await admin.call("create_host", { ...fields, address: " [::1] ", tags: ["B", "a", "b"] });
  expect(host).toMatchObject({
    address: "::1",
    port: 22,
    tags: ["a", "b"],
    state: "unconfirmed",
    hostKey: null,
  });
  await until(() => events.messages.some(({ topic }) => topic === "hosts"));
  await admin.call("create_host", { ...fields, name: "Db", tags: ["ab", "a"] });
  expect(await admin.refusal("create_host", { ...fields, name: "WEB" })).toBe(
    '409 there is a host "WEB" already',
  );

  const names = async (filter) => (await viewer.call("list_hosts", filter)).hosts.map(({ name }) => name);
  const { cursor } = await viewer.call("list_hosts", { limit: 1 });
  const found = [{}, { cursor }, { tag: "B" }, { search: "127.0" }, { search: "%" }].map(names);
  expect(await Promise.all(found)).toEqual([["Db", "web"], ["web"], ["web"], ["Db"], []]);
  expect((await viewer.call("get_inventory")).tags[0]).toEqual({ name: "a", hosts: 2 });
  expect(await viewer.refusal("update_host", { host: "web", port: 1 })).toContain("inventory/edit");

  await admin.call("update_host", { host: "web", name: "www" });
  expect((await viewer.call("get_host", { host: host.id })).name).toBe("www");
  await admin.call("delete_host", { host: "www" });
  expect(await names({})).toEqual(["Db"]);
});

test("a name, address or user that could be an option is refused by name", async () => {
  await using server = await startServer();
  await server.admin.call("create_host", { ...fields, name: "kept" });
  for (const [field, kind] of Object.entries({ name: "host name", address: "address", user: "user" })) {
    const why = `400 the ${kind} "-oProxyCommand=true" is refused: it starts with "-", like an option`;
    const change = { [field]: "-oProxyCommand=true" };
    expect(await server.admin.refusal("create_host", { ...fields, ...change })).toBe(why);
    expect(await server.admin.refusal("update_host", { host: "kept", ...change })).toBe(why);
    for (const text of ["a b", "a\nb", "a;b", "$(a)"])
      expect(await server.admin.refusal("create_host", { ...fields, [field]: text })).toStartWith("400");
  }
});

withSshd("only an admin pins a host key, by its fingerprint, and a new address drops the pin", async () => {
  await using server = await startServer();
  await using sshd = await startSshd();
  const { admin } = server;
  const editor = server.user("editor", { role: "runner", policy: { "inventory/edit": true, hosts: true } });
  sshd.authorize((await admin.call("create_key", { name: "login", allFolders: true })).publicKey);
  await editor.call("create_host", { ...fields, port: sshd.port, user: sshd.user, key: "login" });
  const [host, fingerprint] = ["web", sshd.fingerprint()];
  const unconfirmed = "409 the host key of web is not confirmed";
  const request = { folder: "_", job: "@ssh", args: [host, "true"] };

  expect(await admin.call("scan_host", { host })).toEqual({
    hostKeys: [{ type: "ssh-ed25519", fingerprint }],
  });
  expect(await editor.refusal("confirm_host_key", { host, fingerprint })).toStartWith("403");
  expect(await admin.refusal("confirm_host_key", { host, fingerprint: "SHA256:other" })).toBe(
    "409 web shows no host key with the fingerprint SHA256:other",
  );
  expect(await editor.refusal("start_run", request)).toStartWith(unconfirmed);
  expect(await editor.refusal("check_host", { host })).toStartWith(unconfirmed);
  expect(sshd.logins()).toBe(0);

  const confirmed = await admin.call("confirm_host_key", { host, fingerprint });
  expect(confirmed).toMatchObject({ state: "unchecked", hostKey: { fingerprint, confirmedBy: "admin" } });
  expect(JSON.stringify(await admin.call("list_audit_entries", { operation: "confirm_host_key" }))).toContain(
    fingerprint,
  );
  expect((await ended(editor, await editor.call("start_run", request))).state).toBe("ok");
  expect((await editor.call("update_host", { host, tags: ["a"] })).state).toBe("reachable");
  await editor.call("update_host", { host, address: "localhost" });
  expect(await editor.refusal("start_run", request)).toStartWith(unconfirmed);
});

withSshd(
  "a check reads the facts, keeps them when the host goes down, and leaves nothing behind",
  async () => {
    await using server = await startServer();
    await using sshd = await startSshd();
    const { admin } = server;
    const { name: host } = await addHost(admin, sshd, "web");
    const { state, facts } = await admin.call("check_host", { host });
    expect([state, facts.hostname, facts.memory]).toEqual(["reachable", hostname(), totalmem()]);
    expect(Object.keys(facts).filter((name) => facts[name] === null)).toEqual([]);
    expect(readdirSync(scratchPath(server.dataDir))).toEqual([]);

    await sshd.stop();
    const problem = `the connection to web (127.0.0.1, port ${sshd.port}) failed: Connection refused`;
    expect(await admin.call("check_host", { host })).toMatchObject({ state: "unreachable", problem, facts });
    expect(await admin.refusal("scan_host", { host })).toStartWith("409 no SSH server answers for web");
  },
);

withSshd("a host is used only from the folders that have its key", async () => {
  await using server = await startServer({ files });
  await using sshd = await startSshd();
  const { admin } = server;
  const key = await admin.call("create_key", { name: "red", folders: ["red"] });
  await addHost(admin, sshd, "web", { key: "red" });
  const policy = { hosts: true, "inventory/edit": true };
  const [red, blue, both] = [["red"], ["blue"], null].map((folders, index) =>
    server.user(`user${index}`, { role: "runner", policy, folders }),
  );
  const from = (folder: string) => ({ folder, job: "@ssh", args: ["web", "true"] });

  const run = await ended(red, await red.call("start_run", from("red")));
  expect(run.state).toBe("ok");
  expect(await both.refusal("start_run", from("blue"))).toBe(
    "403 the key red is not granted to the folder blue; run it from red",
  );
  expect((await blue.call("list_hosts")).hosts).toEqual([]);
  expect(await blue.refusal("start_run", from("blue"))).toBe("404 there is no host web");
  expect(await blue.refusal("create_host", { ...fields, name: "copy", key: key.id })).toStartWith(
    "404 there is no key",
  );

  await admin.call("update_folder_settings", { folder: "red", allow: ["admin"] });
  expect(await both.refusal("start_run", from("red"))).toContain("allow list");
  for (const name of ["check_host", "update_host"])
    expect(await both.refusal(name, { host: "web" })).toStartWith("403 you cannot use the key red");

  await admin.call("delete_key", { id: key.id });
  expect(await admin.refusal("start_run", from("red"))).toStartWith("409 the host web has no SSH key");
  await admin.call("delete_host", { host: "web" });
  expect((await ended(admin, run)).state).toBe("ok");
});

withSshd("starting and ending a run take hosts; others' runs show only with the inventory", async () => {
  await using server = await startServer();
  await using sshd = await startSshd();
  await addHost(server.admin, sshd, "web");
  const runner = server.user("runner", { role: "runner", policy: { shell: true } });
  const run = await startSsh(server.admin, ["web", "sleep 300"]);
  expect(await runner.refusal("start_run", { folder: "_", job: "@ssh", args: run.args })).toBe(
    "403 you need the hosts permission",
  );
  expect(await runner.refusal("stop_run", { id: run.id })).toStartWith("403");
  server.user("runner", { policy: { "inventory/view": false } });
  expect(await runner.refusal("get_run", { id: run.id })).toStartWith("404");
  await server.admin.call("kill_run", { id: run.id });
  expect((await ended(server.admin, run)).state).toBe("killed");
});

test("only admins send secrets to a host, or change one that gets some", async () => {
  await using server = await startServer();
  const editor = server.user("editor", { policy: { "inventory/edit": true } });
  expect(await editor.refusal("create_host", { ...fields, secrets: ["TOKEN"] })).toContain("admin role");
  await server.admin.call("create_host", { ...fields, secrets: ["TOKEN"] });
  expect(await editor.refusal("update_host", { host: "web", secrets: [], user: "root" })).toContain(
    "admin role",
  );
  expect((await editor.call("get_host", { host: "web" })).secrets).toBeUndefined();
});
