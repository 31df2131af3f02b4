import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { databasePath } from "#config/data-dir.ts";
import type { Caller } from "#tests/support/caller.ts";
import { startServer, type TestServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";
import { deploy, note, release, saveWorkflow, tracedJobs, traceOf } from "#tests/support/workflows.ts";

const start = () => startServer({ files: tracedJobs });
const everySecond = "* * * * * *";
const noteJob = { folder: "app", job: "note", args: ["tick"] };

async function history(caller: Caller, { id }: { id: string }, outcome?: string) {
  return (await caller.call("list_schedule_firings", { id, outcome })).firings;
}

const firstWith = (caller: Caller, schedule: { id: string }, outcome: string) =>
  until(async () => (await history(caller, schedule, outcome)).at(-1));

/** Restarts as if the server had been down since before `time`. */
function downSince(server: TestServer, time: string) {
  return server.restart(() => {
    using db = new Database(databasePath(server.dataDir));
    db.run("UPDATE schedules SET next_at = ? WHERE next_at IS NOT NULL", [time]);
  });
}

test("a schedule runs its job as its editor, once for each time, until it is paused", async () => {
  await using server = await start();
  const kit = server.user("kit", { role: "runner" });
  const schedule = await kit.call("create_schedule", {
    ...noteJob,
    cron: everySecond,
    timezone: "asia/tokyo",
  });
  expect(schedule).toMatchObject({
    name: "app/note",
    timezone: "Asia/Tokyo",
    reading: "Every second",
    paused: false,
  });
  await until(() => traceOf(server).length >= 2);

  const paused = await server.admin.call("update_schedule", { id: schedule.id, paused: true });
  expect(paused).toMatchObject({ paused: true, nextAt: null, user: "kit" });
  const firings = (await history(kit, schedule)).reverse();
  const seconds = firings.map(({ dueAt }) => (Date.parse(dueAt) - Date.parse(schedule.nextAt)) / 1000);
  expect(seconds).toEqual([...firings.keys()]);
  expect(await kit.call("get_run", { id: firings[0].runId })).toMatchObject({
    user: "kit",
    args: ["tick"],
    origin: { kind: "schedule", id: schedule.id },
  });

  const resumed = await server.admin.call("update_schedule", { id: schedule.id, paused: false });
  expect(resumed).toMatchObject({ paused: false, user: "admin" });
  await until(async () => (await history(kit, schedule)).length > firings.length);
  expect(await history(kit, schedule, "missed")).toEqual([]);
});

test("a workflow is fired with its input", async () => {
  await using server = await start();
  await saveWorkflow(server.admin, "w", note("a"));
  const schedule = await server.admin.call("create_schedule", {
    workflow: "W",
    input: "nightly",
    cron: everySecond,
  });
  const { runId } = await firstWith(server.admin, schedule, "fired");
  expect(await server.admin.call("get_workflow_run", { id: runId, wait: 50 })).toMatchObject({
    state: "ok",
    input: "nightly",
    origin: { kind: "schedule", id: schedule.id },
  });
  expect(await firstWith(server.admin, schedule, "fired")).toMatchObject({
    runKind: "workflow",
    runState: "ok",
  });
});

test("a busy job, script or workflow is skipped, and the history says so", async () => {
  await using server = await start();
  const { admin } = server;
  const waiting = { folder: "app", job: "@script", args: ["until [ -e released ]; do sleep 0.1; done"] };
  await saveWorkflow(admin, "w", { kind: "job", ...waiting });
  await admin.call("start_run", { folder: "app", job: "hold" });
  const schedules = [];
  for (const target of [{ folder: "app", job: "hold" }, waiting, { workflow: "w" }]) {
    schedules.push(await admin.call("create_schedule", { ...target, cron: everySecond }));
  }
  for (const schedule of schedules)
    expect((await firstWith(admin, schedule, "skipped")).reason).toContain("live");
  expect((await admin.call("list_runs")).runs).toHaveLength(3);
  release(server);
  await firstWith(admin, schedules[0], "fired");
});

test("the editor's rights are checked at each firing", async () => {
  await using server = await start();
  const kit = server.user("kit", { role: "runner" });
  const schedule = await kit.call("create_schedule", { folder: "ops", job: "deploy", cron: everySecond });
  const skippedFor = (cause: string) =>
    until(async () => (await history(server.admin, schedule, "skipped"))[0].reason.includes(cause));
  await server.admin.call("update_folder_settings", { folder: "ops", allow: ["admin"] });
  await skippedFor("allow list");
  server.services.users.remove("kit");
  await skippedFor("kit, who last edited it, no longer exists");
});

test("downtime is recorded as missed, and only a schedule that asks catches up, once", async () => {
  await using server = await start();
  const { admin } = server;
  const yearly = { cron: "@yearly", timezone: "UTC" };
  const plain = await admin.call("create_schedule", { folder: "ops", job: "deploy", ...yearly });
  const eager = await admin.call("create_schedule", { ...noteJob, ...yearly, catchUp: true });
  const paused = await admin.call("create_schedule", { ...noteJob, ...yearly, catchUp: true, paused: true });
  const newYear = (ago: number) => `${new Date().getUTCFullYear() - ago}-01-01T00:00:00.000Z`;
  await downSince(server, newYear(2));

  const missed = { outcome: "missed", dueAt: newYear(2), through: newYear(0), count: 3 };
  await until(() => traceOf(server).length > 0);
  await firstWith(admin, plain, "missed");
  await server.restart();
  expect(await history(admin, plain)).toMatchObject([missed]);
  expect(await history(admin, eager)).toMatchObject([{ outcome: "fired", reason: "catching up" }, missed]);
  expect(await history(admin, paused)).toEqual([]);
  expect(await admin.call("get_schedule", { id: eager.id })).toMatchObject({ nextAt: newYear(-1) });
  expect(traceOf(server)).toEqual(["tick"]);
});

test("years of missed seconds are one entry, and the schedule goes on", async () => {
  await using server = await start();
  const schedule = await server.admin.call("create_schedule", { ...noteJob, cron: everySecond });
  await downSince(server, "2020-01-01T00:00:00.000Z");
  const { through } = await firstWith(server.admin, schedule, "missed");
  await until(async () => (await history(server.admin, schedule, "fired"))[0].dueAt > through);
  expect(await history(server.admin, schedule, "missed")).toMatchObject([{ count: null }]);
});

test("bad targets and times are refused and change nothing", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "w", note("a"));
  const cases: Array<[object, string]> = [
    [{}, "400 give a folder and a job, or a workflow"],
    [{ ...noteJob, workflow: "w" }, "not both"],
    [{ ...noteJob, input: "x" }, "input is for a workflow"],
    [{ folder: "app", job: "nite" }, 'did you mean "note"'],
    [{ folder: "app", job: "@shell" }, "400 @shell cannot be scheduled or triggered"],
    [{ workflow: "nothing" }, '404 there is no workflow "nothing"'],
    [{ ...noteJob, cron: "0 25 * * *" }, "hour: 25"],
    [{ ...noteJob, timezone: "Mars/Olympus" }, '"Mars/Olympus" is not a time zone'],
  ];
  for (const [input, cause] of cases)
    expect(await admin.refusal("create_schedule", { cron: "@yearly", ...input })).toContain(cause);
  expect((await admin.call("list_schedules")).schedules).toEqual([]);

  const schedule = await admin.call("create_schedule", { ...noteJob, cron: "@yearly" });
  await admin.refusal("update_schedule", { id: schedule.id, cron: "never", catchUp: true });
  expect(await admin.call("get_schedule", { id: schedule.id })).toEqual(schedule);
  const switched = await admin.call("update_schedule", { id: schedule.id, workflow: "w" });
  expect(switched).toMatchObject({ name: "w", nextAt: schedule.nextAt });
  expect(switched).not.toHaveProperty("job");
});

test("a schedule is seen with its target, and touched only by those who may run that", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "open", note("a"));
  await saveWorkflow(admin, "closed", deploy());
  const make = (target: object) => admin.call("create_schedule", { ...target, cron: "@yearly" });
  const seen = [await make(noteJob), await make({ workflow: "open" })];
  const hidden = [await make({ folder: "ops", job: "deploy" }), await make({ workflow: "closed" })];
  await admin.call("update_folder_settings", { folder: "ops", allow: ["admin"] });

  const kit = server.user("kit", { role: "runner", folders: ["app"] });
  const lee = server.user("lee", { role: "runner", policy: { "schedule/delete": true } });
  expect((await kit.call("list_schedules")).schedules).toEqual(seen);
  expect((await lee.call("list_schedules", { folder: "ops" })).schedules).toEqual([hidden[0]]);
  expect((await lee.call("list_schedules", { workflow: "closed" })).schedules).toEqual([hidden[1]]);
  for (const { id } of hidden) {
    for (const name of ["get_schedule", "list_schedule_firings", "update_schedule"]) {
      expect(await kit.refusal(name, { id })).toStartWith("404 ");
    }
    expect(await lee.refusal("update_schedule", { id, paused: true })).toStartWith("403 ");
    expect(await lee.refusal("update_schedule", { id, workflow: "open" })).toStartWith("403 ");
    expect(await lee.refusal("delete_schedule", { id })).toStartWith("403 ");
  }
  expect(await lee.refusal("create_schedule", { workflow: "closed", cron: "@yearly" })).toStartWith("403 ");
});
