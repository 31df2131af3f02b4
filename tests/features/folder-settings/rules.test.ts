import { afterEach, expect, setSystemTime, test } from "bun:test";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ended } from "#tests/support/runs.ts";
import { startServer } from "#tests/support/server.ts";

const script = "#!/bin/sh\n";
const files = {
  "api/scripts/build": script,
  "api/scripts/deploy": script,
  "api/tool.sh": script,
  "api/docs/scripts/build": script,
  "apis/scripts/build": script,
  "web/package.json": '{"scripts":{"lint":"true"}}',
};
const deploy = { folder: "api", job: "deploy" };

afterEach(() => setSystemTime());

async function setUp() {
  const server = await startServer({ files });
  const rules = (changes: object) => server.admin.call("update_folder_settings", changes);
  const ana = server.user("ana", { role: "runner" });
  const ben = server.user("ben", { role: "runner" });
  const runs = async (caller, request) =>
    (await ended(caller, await caller.call("start_run", request))).state;
  return Object.assign(server, { rules, ana, ben, runs });
}

test("the list of rules comes in pages, or for one folder", async () => {
  const names = ["a", "b", "c"];
  await using server = await startServer({
    files: Object.fromEntries(names.map((name) => [`${name}/Makefile`, "all:\n"])),
  });
  for (const folder of names) await server.admin.call("update_folder_settings", { folder, timeout: 60 });
  const list = (input: object) => server.admin.call("list_folder_settings", input);
  const first = await list({ limit: 2 });
  expect(first.folders).toMatchObject([{ folder: "a" }, { folder: "b" }]);
  expect(await list({ limit: 2, cursor: first.cursor })).toEqual({
    folders: [expect.objectContaining({ folder: "c" })],
  });
  expect((await list({ folder: "b" })).folders).toMatchObject([{ folder: "b" }]);
});

test("a folder's allow list takes users and roles, and holds inside it by any way in", async () => {
  await using server = await setUp();
  const { ana, ben, admin, rules, runs } = server;
  symlinkSync("api", join(server.workspace, "alias"));
  await rules({ folder: "api", allow: ["ana"] });

  for (const request of [
    deploy,
    { folder: "api", dir: "docs", job: "build" },
    { folder: "api/docs", job: "build" },
    { folder: "alias", job: "deploy" },
    { folder: "_", dir: "api", job: "deploy" },
    { folder: "_", job: "./api/tool.sh" },
  ]) {
    expect(await ben.refusal("start_run", request)).toBe(
      "403 you are not on the allow list of the folder api",
    );
  }
  expect(await runs(ben, { folder: "apis", job: "build" })).toBe("ok");
  expect(await runs(ana, deploy)).toBe("ok");
  expect(await runs(admin, deploy)).toBe("ok");

  await rules({ folder: "api", allow: "runner" });
  expect(await runs(ben, deploy)).toBe("ok");
  await rules({ folder: "_", allow: ["admin"] });
  expect(await ben.refusal("start_run", deploy)).toContain("allow list of the root folder");
});

test("a job's allow list also closes the paths that could do its work", async () => {
  await using server = await setUp();
  const { ana, ben, rules, runs } = server;
  await rules({ folder: "api", jobs: { deploy: { allow: ["ana"] } } });

  for (const job of ["deploy", "./scripts/deploy", "./tool.sh"]) {
    expect(await ben.refusal("start_run", { folder: "api", job })).toContain("allow list of the job deploy");
  }
  expect(await ben.refusal("start_run", { folder: "api", dir: "scripts", job: "./deploy" })).toStartWith(
    "403",
  );
  expect(await runs(ben, { folder: "api", job: "build" })).toBe("ok");
  expect(await runs(ana, { folder: "api", job: "./tool.sh" })).toBe("ok");
  const [{ jobs }] = (await ben.call("list_jobs", { folder: "api" })).folders;
  expect(jobs.map(({ id, canRun }) => [id, canRun])).toEqual([
    ["build", true],
    ["deploy", false],
  ]);
});

test("an actor limited by a second user needs both on the list, each under their own role", async () => {
  await using server = await setUp();
  const { auth, folderSettings } = server.services;
  const viewer = server.user("vic", { policy: { run: true } });
  const actor = auth.actorFor(
    { userId: server.ana.id, projects: null, errand: { limitUserId: viewer.id } },
    "note",
  );
  const target = { path: "api", job: "deploy", declared: true };

  await server.rules({ folder: "api", allow: ["runner"] });
  expect(() => folderSettings.requireRun(actor, target)).toThrow("vic is not on the allow list");
  await server.rules({ folder: "api", allow: ["viewer"] });
  expect(folderSettings.mayRun(actor, target)).toBe(false);
  await server.rules({ folder: "api", allow: ["runner", "vic"] });
  expect(folderSettings.mayRun(actor, target)).toBe(true);
});

test("a removed user leaves the list closed, and a namesake does not take their place", async () => {
  await using server = await setUp();
  await server.rules({ folder: "api", allow: ["ana"] });
  await server.admin.call("remove_user", { user: "ana" });
  for (const caller of [server.ben, server.user("ana", { role: "runner" })]) {
    expect(await caller.refusal("start_run", deploy)).toStartWith("403");
  }
});

test("closed hours say when they open, and force with a reason passes them but no allow list", async () => {
  await using server = await setUp();
  const { ana, ben, admin, rules } = server;
  setSystemTime(new Date("2027-01-08T16:30Z"));
  await admin.call("update_instance_settings", { timeZone: "europe/berlin" });
  await rules({ folder: "api", hours: ["mon-fri 9-17"], allow: ["ana"] });

  const closed =
    "403 outside the hours of the folder api (mon-fri 9-17, Europe/Berlin): it opens Monday at 09:00; " +
    "to run it now, give force with a reason";
  expect(await ana.refusal("start_run", deploy)).toBe(closed);
  expect(await admin.refusal("start_run", deploy)).toBe(closed);
  expect(await ana.refusal("start_run", { ...deploy, force: true, reason: " " })).toStartWith("400");
  const forced = { ...deploy, force: true, reason: "hotfix" };
  expect(await ben.refusal("start_run", forced)).toContain("allow list");
  expect(await ended(ana, await ana.call("start_run", forced))).toMatchObject({
    state: "ok",
    reason: "hotfix",
  });

  await admin.call("update_instance_settings", { timeZone: "UTC" });
  expect(await server.runs(ana, deploy)).toBe("ok");
  expect(await admin.refusal("update_instance_settings", { timeZone: "Europe/Berln" })).toContain(
    'Europe/Berlin"?',
  );
});

test("a job's hours replace its folder's, but not those of a folder around it", async () => {
  await using server = await setUp();
  const { ana, rules } = server;
  setSystemTime(new Date("2027-01-09T23:00Z"));
  await server.admin.call("update_instance_settings", { timeZone: "UTC" });
  await rules({ folder: "api", hours: "mon-fri 9-17", jobs: { deploy: { hours: "daily 22-06" } } });

  expect(await server.runs(ana, deploy)).toBe("ok");
  expect(await ana.refusal("start_run", { folder: "api", job: "build" })).toContain("opens Monday at 09:00");
  expect(await ana.refusal("start_run", { folder: "api", job: "./tool.sh" })).toContain("never overlap");
  await rules({ folder: "_", hours: "mon-fri 0-24" });
  expect(await ana.refusal("start_run", deploy)).toMatch(/the root folder.*opens Monday at 00:00/);
});

test("a timeout is the job's, or else the nearest folder's", async () => {
  await using server = await setUp();
  await server.rules({ folder: "_", timeout: 300 });
  await server.rules({ folder: "api", timeout: 60, jobs: { deploy: { timeout: 5 } } });
  const of = (path, job, declared = true) =>
    server.services.folderSettings.timeoutOf({ path, job, declared });
  expect([
    of("api", "deploy"),
    of("api", "./tool.sh", false),
    of("api/docs", "deploy"),
    of("web", "lint"),
  ]).toEqual([5, 60, 60, 300]);
});

test("rules are read as people type them, merge, clear, and outlive a restart and their folder", async () => {
  await using server = await setUp();
  const { rules, admin } = server;
  await rules({
    folder: "web/",
    allow: "\uFEFFana, @admin\r\n\r\n runner;ana \r\n",
    hours: "Sat 9-12\r\nsun 9-12",
  });
  const saved = await rules({ folder: "web", jobs: { "npm:lint": { timeout: 9 } } });
  expect(saved).toEqual({
    approval: false,
    folder: "web",
    allow: ["ana", "@admin", "runner"],
    hours: ["Sat 9-12", "sun 9-12"],
    timeout: null,
    jobs: { lint: { allow: [], hours: [], approval: false, timeout: 9 } },
  });

  await server.restart(() => rmSync(join(server.workspace, "web"), { recursive: true }));
  expect(await admin.call("list_folder_settings")).toEqual({ folders: [saved] });
  await rules({ folder: "web", allow: [], hours: null, jobs: { lint: null } });
  expect(await admin.call("list_folder_settings")).toEqual({ folders: [] });
});

test("a rule that would not do what it says is refused, and nothing of the request is kept", async () => {
  await using server = await setUp();
  const refusal = (changes) =>
    server.admin.refusal("update_folder_settings", { folder: "api", timeout: 1, ...changes });
  expect(await refusal({ allow: ["ana", "ben, anna"] })).toBe(
    '400 the allow list\'s line "ben, anna" names nobody: there is no user or role "anna"; did you mean "ana"?',
  );
  expect(await refusal({ allow: [","] })).toContain('line "," names nobody');
  expect(await refusal({ jobs: { deploy: { hours: "weekly 9-17" } } })).toContain('hours "weekly 9-17"');
  expect(await refusal({ jobs: { deplyo: { allow: "ana" } } })).toMatch(/^404 .*did you mean "deploy"/);
  expect(await refusal({ jobs: { deploy: { alow: "ana" } } })).toMatch(/^400 .*alow/);
  expect(await refusal({ hours: "daily 1-2\n".repeat(100) })).toContain("the limit is 500");
  expect(await refusal({ folder: "../api" })).toStartWith("404");
  expect(await server.admin.call("list_folder_settings")).toEqual({ folders: [] });
});

test("an editor keeps to their folders, and cannot put themselves on a list", async () => {
  await using server = await setUp();
  const editor = server.user("eve", {
    folders: ["api"],
    policy: { "folder/view": true, "folder/edit": true },
  });
  await server.rules({ folder: "web", allow: ["ana"] });
  await server.rules({ folder: "api", allow: ["ana"] });

  expect((await editor.call("list_folder_settings")).folders.map(({ folder }) => folder)).toEqual(["api"]);
  for (const folder of ["web", "_"]) {
    expect(await editor.refusal("update_folder_settings", { folder, allow: [] })).toStartWith("404");
  }
  for (const allow of [[], ["ana", "eve"]]) {
    expect(await editor.refusal("update_folder_settings", { folder: "api", allow })).toStartWith("403");
  }
  const saved = await editor.call("update_folder_settings", { folder: "api", allow: ["ana"], timeout: 5 });
  expect(saved.timeout).toBe(5);
});
