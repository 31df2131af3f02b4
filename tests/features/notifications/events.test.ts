import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "#tests/support/caller.ts";
import { startListener } from "#tests/support/listener.ts";
import { ended } from "#tests/support/runs.ts";
import { startServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";
import { deliver, push } from "#tests/support/webhooks.ts";
import { job, note, runToEnd, saveWorkflow, tracedJobs, untilHolding } from "#tests/support/workflows.ts";

async function start() {
  const server = await startServer({ files: tracedJobs });
  const listener = startListener();
  const { admin } = server;
  return {
    server,
    listener,
    admin,
    run: async (job: string, ...args: string[]) =>
      ended(admin, await admin.call("start_run", { folder: "app", job, args })),
    /** Adds a receiver, and gives what reads the titles in its log, oldest first. */
    async add(settings: object = {}) {
      const fields = { name: "team", kind: "webhook", address: listener.url, ...settings };
      const { id } = await admin.call("create_receiver", fields);
      return async () =>
        (await admin.call("list_notifications", { id })).notifications
          .map(({ title }: Json) => title)
          .reverse();
    },
    async [Symbol.asyncDispose]() {
      await server[Symbol.asyncDispose]();
      listener[Symbol.dispose]();
    },
  };
}

test("a failure is told, its repeats once an hour, and then its recovery", async () => {
  await using world = await start();
  const { server, listener, run } = world;
  const titles = await world.add();
  await run("note", "a");
  const first = await run("flaky", "4");
  await run("flaky", "4");
  expect(await titles()).toEqual(["app/flaky failed"]);
  server.services.db.$client.run("UPDATE notifications SET created_at = '2020-01-01T00:00:00.000Z'");
  await run("flaky", "4");
  await run("flaky", "4");
  await run("flaky", "4");
  expect(await titles()).toEqual(["app/flaky failed", "app/flaky failed", "app/flaky passes again"]);

  const [failure, repeat, recovery] = (await listener.until(3)).map(({ json }) => json);
  expect(failure).toEqual({
    type: "failure",
    timestamp: expect.any(String),
    data: {
      title: "app/flaky failed",
      text: "Exit code 1.\nStarted by admin.",
      url: first.url,
      kind: "job",
      runId: first.id,
      name: "app/flaky",
      user: "admin",
      state: "failed",
      exitCode: 1,
      failures: 1,
      failingSince: expect.any(String),
    },
  });
  expect(repeat.data.text).toContain("3 failures in a row");
  expect(recovery).toMatchObject({ type: "recovery", data: { state: "ok", failures: 3 } });
});

test("a workflow is told of once, with its failed steps", async () => {
  await using world = await start();
  const { admin, listener, run } = world;
  const titles = await world.add();
  await saveWorkflow(admin, "ship", note("a"), job("flaky", { args: ["2"] }));
  await runToEnd(admin, "ship");
  await runToEnd(admin, "ship");
  expect(await titles()).toEqual(["ship failed", "ship passes again"]);
  expect((await listener.until(1))[0]?.json.data.text).toStartWith("At the step app/flaky.");

  await run("flaky", "99");
  await runToEnd(admin, "ship");
  expect((await titles()).slice(2)).toEqual(["app/flaky failed", "app/flaky passes again"]);
});

test("a receiver hears only of its events and folders, and nothing while paused", async () => {
  await using world = await start();
  const logs = [];
  for (const settings of [
    { folders: ["app"] },
    { folders: ["ops"] },
    { events: ["approval"] },
    { paused: true },
  ])
    logs.push(await world.add(settings));
  await world.run("fail");
  await world.admin.call("update_folder_settings", { folder: "ops", approval: true });
  await world.server.user("kit", { role: "runner" }).call("start_run", { folder: "ops", job: "deploy" });
  expect(await Promise.all(logs.map((titles) => titles()))).toEqual([
    ["app/fail failed"],
    ["ops/deploy awaits approval"],
    ["ops/deploy awaits approval"],
    [],
  ]);
});

test("a schedule or a trigger that cannot start its job is a failure", async () => {
  await using world = await start();
  const { server, admin, listener } = world;
  const titles = await world.add();
  const target = { folder: "ops", job: "deploy" };
  const hook = await admin.call("create_trigger", { sender: "github", ...target });
  const { id } = await admin.call("create_schedule", { ...target, cron: "@yearly" });
  await server.restart(() => rmSync(join(server.workspace, "ops/scripts/deploy")));
  await deliver(hook, push());
  await deliver(hook, push());
  expect(await titles()).toEqual(["A trigger could not start ops/deploy"]);

  server.services.db.$client.run("UPDATE schedules SET next_at = ?", [new Date().toISOString()]);
  await admin.call("create_schedule", { folder: "app", job: "note", cron: "@yearly" });
  expect((await listener.until(2))[1]?.json.data).toMatchObject({
    title: "A schedule could not start ops/deploy",
    scheduleId: id,
  });
});

test("a schedule that its host keeps from starting is a failure, and a busy one is not", async () => {
  await using world = await start();
  const { server, admin } = world;
  const titles = await world.add();
  const sql = server.services.db.$client;
  const yearly = (target: object) => admin.call("create_schedule", { ...target, cron: "@yearly" });
  await saveWorkflow(admin, "slow", job("hold"));
  await admin.call("run_workflow", { workflow: "slow" });
  await untilHolding(server);
  await admin.call("create_host", { name: "web", address: "127.0.0.1", user: "deploy" });
  const { id } = await yearly({ folder: "app", job: "note" });
  const onHost = JSON.stringify({ folder: "app", job: "@ssh", args: ["web", "uptime"] });
  sql.run("UPDATE schedules SET job = ? WHERE id = ?", [onHost, id]);
  await yearly({ workflow: "slow" });
  await yearly({ folder: "app", job: "hold" });

  sql.run("UPDATE schedules SET next_at = ?", [new Date().toISOString()]);
  await yearly({ folder: "app", job: "note" });
  await until(() => sql.query("SELECT 1 FROM schedule_firings").all().length === 3);
  expect(await titles()).toEqual(["A schedule could not start app/@ssh"]);
});

test("a mention is quoted only where an admin asked for that", async () => {
  await using world = await start();
  const { server, admin, listener } = world;
  for (const name of ["kit", "sam"]) server.user(name, { role: "runner" });
  const usual = await world.add();
  const plain = await world.add({ events: ["mention"], address: `${listener.url}/plain` });
  const own = await world.add({ events: ["mention"], users: ["kit"], quotes: true });
  await admin.call("post_note", { body: "@kit the **merger** is off" });
  await admin.call("post_note", { body: "@sam hello" });
  expect(await usual()).toEqual([]);
  expect(await plain()).toEqual(["admin mentioned kit in a note", "admin mentioned sam in a note"]);
  expect(await own()).toEqual(["admin mentioned kit in a note"]);
  const quoting = (await listener.until(3)).filter(({ body }) => body.includes("merger"));
  expect(quoting).toMatchObject([{ path: "/", json: { data: { text: "@kit the merger is off" } } }]);
});
