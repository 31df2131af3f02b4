import { expect, test } from "bun:test";
import type { Caller } from "#tests/support/caller.ts";
import { writeFiles } from "#tests/support/files.ts";
import { git } from "#tests/support/git.ts";
import { ended, startScript } from "#tests/support/runs.ts";
import { startServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";

const script = (word: string) => `#!/bin/sh\necho ${word}\n`;
const deploy = { folder: "app", job: "deploy" };

const untilHeld = (caller: Caller) =>
  until(async () => (await caller.call("list_runs", { state: "awaiting_approval" })).runs[0]);

async function start() {
  const server = await startServer({
    files: {
      "app/scripts/deploy": script("old"),
      "app/scripts/lint": script("lint"),
      "app/Makefile": "include vars.mk\nship:\n\t@echo $(WHERE)\n",
      "app/vars.mk": "WHERE = staging\n",
      "app/tool": script("tool"),
    },
  });
  const commit = () => git(server.workspace, "commit", "--allow-empty", "-m", "next");
  git(server.workspace, "init");
  commit();
  await server.admin.call("update_folder_settings", { folder: "app", jobs: { deploy: { approval: true } } });
  const asker = server.user("asker", { role: "runner", policy: { shell: true, "folder/edit": true } });
  server.user("approver", { role: "runner" });
  return Object.assign(server, { commit, asker, approver: await server.signIn("approver") });
}

test("a waiting run_job carries on once a second person approves what they were shown", async () => {
  await using server = await start();
  const { admin, approver } = server;
  expect((await admin.call("run_job", { ...deploy, wait: 30 })).output).toBe("old");
  writeFiles(server.workspace, { "app/scripts/deploy": script("new") });

  const { tool } = await server.user("agent", { role: "runner", mcp: true }).mcp();
  const waiting = tool("run_job", { ...deploy, reason: "release", wait: 50 });
  const { id } = await untilHeld(admin);
  expect((await approver.call("get_approval", { id })).approval).toMatchObject({
    commit: expect.stringMatching(/^[0-9a-f]{40}$/),
    refusal: null,
    source: { file: "scripts/deploy", before: script("old"), text: script("new") },
  });

  await approver.call("approve_run", { id });
  expect(await waiting).toMatchObject({ state: "ok", output: "new" });
  expect((await admin.call("get_approval", { id })).approval.decision).toMatchObject({
    approved: true,
    by: "approver",
  });
  expect(await approver.refusal("approve_run", { id })).toStartWith("409");
});

test("neither the asker, a token, nor someone who may not run the job decides, and a restart decides nothing", async () => {
  await using server = await start();
  const { id } = await server.asker.call("run_job", deploy);
  await server.restart();
  expect(await (await server.signIn("asker")).refusal("approve_run", { id })).toBe(
    "403 someone other than the asker has to decide",
  );
  expect(await server.admin.refusal("approve_run", { id })).toContain("no token can do it");
  await server.admin.call("update_folder_settings", { folder: "app", allow: ["asker"] });
  expect(await server.approver.refusal("approve_run", { id })).toContain("allow list");
  expect(
    await server.asker.refusal("update_folder_settings", { folder: "app", jobs: { deploy: null } }),
  ).toContain("only an admin");

  const refused = await (await server.signIn("admin")).call("refuse_run", { id, reason: "not today" });
  expect(refused).toMatchObject({ state: "stopped", error: "admin refused it: not today", startedAt: null });
});

test("a new commit or a changed file voids a request, also while it is queued", async () => {
  await using server = await start();
  const { admin, asker, approver } = server;
  const first = await asker.call("run_job", deploy);
  server.commit();
  expect(await approver.refusal("approve_run", { id: first.id })).toStartWith("409 the commit has changed");
  expect((await ended(admin, first)).state).toBe("stopped");

  // Asking again is all that it takes, as an agent cannot stop its old request.
  const old = await asker.call("run_job", deploy);
  expect(await asker.refusal("run_job", deploy)).toContain("already has a live run");
  server.commit();
  const renewed = await asker.call("run_job", deploy);
  expect(await ended(admin, old)).toMatchObject({
    state: "stopped",
    error: expect.stringContaining("commit"),
  });
  await approver.call("refuse_run", { id: renewed.id });

  await admin.call("update_run_settings", { slots: 1 });
  const holder = await startScript(admin, "sleep 300");
  const second = await asker.call("run_job", deploy);
  expect((await approver.call("approve_run", { id: second.id })).state).toBe("queued");
  writeFiles(server.workspace, { "app/scripts/deploy": script("bad") });
  await admin.call("kill_run", { id: holder.id });
  expect(await ended(admin, second)).toMatchObject({
    state: "stopped",
    output: "",
    error: expect.stringContaining("file has changed"),
  });
});

test("there is no side door, and other jobs are free", async () => {
  await using server = await start();
  const { asker } = server;
  for (const request of [
    { job: "./scripts/deploy" },
    { job: "./tool" },
    { job: "@script", args: ["scripts/deploy"] },
    { folder: "_", job: "./app/scripts/deploy" },
  ]) {
    const { id, state } = await asker.call("start_run", { folder: "app", ...request });
    expect(state).toBe("awaiting_approval");
    await asker.call("stop_run", { id });
  }
  expect((await asker.call("run_job", { folder: "app", job: "lint", wait: 30 })).state).toBe("ok");

  await asker.call("create_workflow", { name: "ship", steps: [{ kind: "job", ...deploy }] });
  const waiting = asker.call("run_workflow", { workflow: "ship", wait: 50 });
  const { id } = await untilHeld(asker);
  await server.approver.call("approve_run", { id });
  expect((await waiting).state).toBe("ok");
});

test("the approver sees who, why and the arguments, beside a last run from before approval was on", async () => {
  await using server = await start();
  const { admin, asker, approver } = server;
  const ship = { folder: "app", job: "ship" };
  await asker.call("run_job", { ...ship, wait: 30 });
  await admin.call("update_folder_settings", { folder: "app", jobs: { ship: { approval: true } } });
  writeFiles(server.workspace, { "app/vars.mk": "WHERE = production\n" });
  const previews = [ship, { ...ship, job: "lint" }].flatMap((job) =>
    [asker, admin].map(async (caller) => (await caller.call("preview_approval", job)).takesApproval),
  );
  expect(await Promise.all(previews)).toEqual([true, false, false, false]);

  const { id } = await asker.call("start_run", { ...ship, args: ["FAST=1"], reason: "release" });
  expect(await approver.call("get_run", { id })).toMatchObject({
    user: "asker",
    reason: "release",
    args: ["FAST=1"],
  });
  const { source, changes } = (await approver.call("get_approval", { id })).approval;
  expect(source.before).toBe(source.text);
  expect(source.text).toStartWith("include");
  expect(changes).toEqual([{ hidden: "vars.mk, which the job reads too, has changed since its last run" }]);

  writeFiles(server.workspace, { "app/vars.mk": "WHERE = elsewhere\n" });
  expect((await approver.call("get_approval", { id })).approval.voided).toContain("file has changed");
  expect(await approver.refusal("approve_run", { id })).toStartWith("409 the job's file has changed");
});

test("a schedule's run waits too, and an approval is for that one run", async () => {
  await using server = await start();
  const { admin, asker, approver } = server;
  await asker.call("create_schedule", { ...deploy, cron: "* * * * * *" });
  const first = await untilHeld(admin);
  expect(first).toMatchObject({ user: "asker", origin: { kind: "schedule" } });
  expect(await (await server.signIn("asker")).refusal("approve_run", { id: first.id })).toContain(
    "other than",
  );
  await approver.call("approve_run", { id: first.id });
  expect(await ended(admin, first)).toMatchObject({ state: "ok", output: "old" });
  expect((await untilHeld(admin)).id).not.toBe(first.id);
});

test("a schedule asks again once a commit has voided its request", async () => {
  await using server = await start();
  const { admin, asker, approver } = server;
  await asker.call("create_schedule", { ...deploy, cron: "* * * * * *" });
  const first = await untilHeld(admin);
  server.commit();
  expect(await ended(admin, first)).toMatchObject({
    state: "stopped",
    error: expect.stringContaining("the commit has changed"),
  });
  const second = await untilHeld(admin);
  await approver.call("approve_run", { id: second.id });
  expect(await ended(admin, second)).toMatchObject({ state: "ok" });
});

test("a refusal ends a waiting run_job and a workflow", async () => {
  await using server = await start();
  const { admin, asker, approver } = server;
  const refuse = async () => approver.call("refuse_run", { id: (await untilHeld(admin)).id, reason: "no" });
  const [run] = await Promise.all([asker.call("run_job", { ...deploy, wait: 50 }), refuse()]);
  expect(run).toMatchObject({ state: "stopped", error: "approver refused it: no", output: "" });

  await asker.call("create_workflow", { name: "ship", steps: [{ kind: "job", ...deploy }] });
  const [flow] = await Promise.all([asker.call("run_workflow", { workflow: "ship", wait: 50 }), refuse()]);
  expect(flow.state).toBe("failed");
});

test("nobody gets past it by editing a workflow that an admin has scheduled", async () => {
  await using server = await start();
  const { admin, asker } = server;
  await admin.call("create_workflow", { name: "inner", steps: [{ kind: "job", ...deploy }] });
  await asker.call("create_workflow", {
    name: "nightly",
    steps: [{ kind: "job", folder: "app", job: "lint" }],
  });
  const { id: schedule } = await admin.call("create_schedule", { workflow: "nightly", cron: "* * * * * *" });
  await asker.call("update_workflow", {
    workflow: "nightly",
    steps: [{ kind: "workflow", workflow: "inner" }],
  });

  const { id, user } = await untilHeld(admin);
  await admin.call("delete_schedule", { id: schedule });
  expect(user).toBe("admin");
  expect(await (await server.signIn("asker")).refusal("approve_run", { id })).toContain(
    "other than the asker",
  );
  await (await server.signIn("admin")).call("approve_run", { id });
  expect((await ended(admin, { id })).state).toBe("ok");
  // An admin who presses Run has decided already.
  await until(
    async () => (await admin.call("run_workflow", { workflow: "nightly", wait: 30 })).state === "ok",
  );
});

test("no kind of token decides", async () => {
  await using server = await start();
  const { id } = await server.asker.call("run_job", deploy);
  const tokens = [server.admin, server.user("approver"), server.user("robot", { role: "admin", mcp: true })];
  for (const token of tokens) {
    for (const verb of ["approve_run", "refuse_run"])
      expect(await token.refusal(verb, { id })).toStartWith("403");
  }
  expect((await server.admin.call("get_run", { id })).state).toBe("awaiting_approval");
});

test("the request of a user who has been removed is void", async () => {
  await using server = await start();
  const { id } = await server.asker.call("run_job", deploy);
  await server.admin.call("remove_user", { user: "asker" });
  expect(await server.approver.refusal("approve_run", { id })).toBe("409 the asker no longer exists");
  expect((await ended(server.admin, { id })).state).toBe("stopped");
});

test("a run that was queued before approval was turned on does not slip through", async () => {
  await using server = await start();
  const { admin, asker } = server;
  await admin.call("update_run_settings", { slots: 1 });
  const holder = await startScript(admin, "sleep 300");
  const queued = await asker.call("run_job", { folder: "app", job: "lint" });
  await admin.call("update_folder_settings", { folder: "app", approval: true });
  await admin.call("kill_run", { id: holder.id });
  expect(await ended(admin, queued)).toMatchObject({
    state: "stopped",
    error: expect.stringContaining("ask again"),
  });
});

test("a built-in job takes approval, with or without a shell, unless it does no job's work", async () => {
  await using server = await start();
  const { runs } = server.services;
  const prepare = (launch) => Object.assign(launch, { command: ["true"] });
  const builtIn = { authorize() {}, mayEnd: () => true, prepare };
  runs.defineJob({ ...builtIn, id: "@work" });
  runs.defineJob({ ...builtIn, id: "@look", takesNoApproval: true });
  for (const caller of [server.asker, server.user("plain", { role: "runner" })]) {
    expect((await caller.call("run_job", { folder: "app", job: "@work" })).state).toBe("awaiting_approval");
    expect((await caller.call("run_job", { folder: "app", job: "@look", wait: 30 })).state).toBe("ok");
  }
});
