import { expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { resolveNeeds } from "#features/workflows/order.ts";
import { startServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";
import {
  deploy,
  job,
  nested,
  note,
  runToEnd,
  saveWorkflow,
  script,
  tracedJobs,
} from "#tests/support/workflows.ts";

const start = () => startServer({ files: tracedJobs });

test("a workflow is found by ID or by name in any case, and its steps go back in as they came out", async () => {
  await using server = await start();
  const { tool } = await server.user("kit", { role: "runner", mcp: true }).mcp();
  await tool("create_workflow", { name: "Inner", steps: [note("a")] });
  const made = await tool("create_workflow", {
    name: " Café / release ",
    description: "Ships it",
    steps: [note("a", { id: "first" }), nested("inner", { enabled: false, needs: ["first"], retries: 2 })],
  });
  expect(made).toMatchObject({ name: "Café / release", owner: "kit", sidebar: false, lastRun: null });
  expect(made.steps[1]).toEqual(nested("Inner", { enabled: false, needs: ["first"], retries: 2 }));

  expect(await tool("get_workflow", { workflow: made.id })).toEqual(made);
  expect(await server.admin.call("get_workflow", { workflow: "CAFE\u0301 / Release" })).toMatchObject({
    id: made.id,
  });
  const saved = await tool("update_workflow", { workflow: made.id, steps: made.steps, sidebar: true });
  expect(saved).toMatchObject({ description: "Ships it", steps: made.steps, sidebar: true });

  await tool("update_workflow", { workflow: "Inner", name: "Renamed" });
  const { workflows } = await tool("list_workflows", { sidebar: true });
  expect(workflows.map(({ steps }) => steps[1].workflow)).toEqual(["Renamed"]);
});

test("bad steps are refused by name and change nothing", async () => {
  await using server = await start();
  const { admin } = server;
  const before = await saveWorkflow(admin, "a", note("a"));
  await saveWorkflow(admin, "b", nested("a"));
  await saveWorkflow(admin, "c", nested("b"));

  const cases: Array<[object[], RegExp]> = [
    [[note("a"), job("nite")], /^404 step 2: .*"nite".*did you mean "note"/],
    [[job("note", { folder: "nowhere" })], /^404 step 1: .*nowhere/],
    [[job("note", { dir: "../.." })], /^40[04] step 1: /],
    [[job("@shell")], /^400 step 1: @shell cannot be a step/],
    [[job("@script")], /^400 step 1: @script takes one argument/],
    [[nested("zzz-none")], /^404 step 1: there is no workflow "zzz-none"/],
    [[nested("a")], /^400 .*cycle: a → a$/],
    [[nested("c", { enabled: false })], /^400 .*cycle: a → c → b → a$/],
    [[note("a", { id: "x" }), note("b", { id: "x" })], /^400 two steps have the id "x"/],
    [
      [note("a", { id: "build" }), note("b", { needs: ["biuld"] })],
      /^400 step 2 needs "biuld".*did you mean "build"/,
    ],
    [[note("a", { id: "x", needs: ["y"] }), note("b", { id: "y" })], /^400 .*cycle: x → y → x$/],
    [[{ kind: "dance" }], /^400 steps.0.kind/],
    [[{ kind: "job", folder: "app" }], /^400 steps.0.job: required/],
    [[note("a", { workflow: "b" })], /^400 steps.0: .*"workflow"/],
    [[note("a", { retry: 1 })], /^400 unknown argument "steps.0.retry"/],
    [[note("a", { timeout: 0 })], /^400 steps.0.timeout/],
    [Array(101).fill(note("a")), /^400 steps: .*100/],
    [Array(11).fill(script("x".repeat(100_000))), /^400 .*1 MiB/],
  ];
  for (const [steps, refusal] of cases) {
    expect(await admin.refusal("update_workflow", { workflow: "a", name: "a", steps })).toMatch(refusal);
  }
  expect(await admin.refusal("update_workflow", { workflow: "a", name: "B" })).toStartWith(
    '409 the name "B" is taken',
  );
  expect(await admin.refusal("create_workflow", { name: "two\nlines", steps: [] })).toContain("one line");
  expect(await admin.call("get_workflow", { workflow: "a" })).toEqual(before);
  expect((await admin.call("list_workflows")).workflows).toHaveLength(3);
});

test("nesting is bounded in depth and in size, also when an inner workflow grows", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "1", note("a"));
  for (let depth = 2; depth <= 10; depth++) await saveWorkflow(admin, `${depth}`, nested(`${depth - 1}`));
  expect(await admin.refusal("create_workflow", { name: "11", steps: [nested("10")] })).toContain("10 deep");

  await saveWorkflow(admin, "wide", ...Array(100).fill(nested("1")));
  const steps = Array(10).fill(note("a"));
  expect(await admin.refusal("update_workflow", { workflow: "1", steps })).toContain("1000 steps");
});

test("only the owner or an admin changes a workflow, and a script takes shell", async () => {
  await using server = await start();
  const [kit, lee] = [server.user("kit", { role: "runner" }), server.user("lee", { role: "runner" })];
  await saveWorkflow(kit, "mine", note("a"));
  expect(await lee.refusal("update_workflow", { workflow: "mine", sidebar: true })).toStartWith(
    '403 "mine" is kit\'s',
  );
  expect(await lee.call("get_workflow", { workflow: "mine" })).toMatchObject({ canEdit: false });
  expect(
    await kit.refusal("update_workflow", { workflow: "mine", steps: [script("id", { enabled: false })] }),
  ).toBe("403 step 1: you need the shell permission");

  const change = (changes: object) => server.admin.call("update_workflow", { workflow: "mine", ...changes });
  expect(await change({ sidebar: true })).toMatchObject({ owner: "kit", editedBy: "kit" });
  expect(await change({ steps: [script("id")] })).toMatchObject({ owner: "kit", editedBy: "admin" });
});

test("a workflow is hidden from those who miss any of its folders, nested ones included", async () => {
  await using server = await start();
  const { admin } = server;
  const kit = server.user("kit", { role: "runner", folders: ["app"] });
  await saveWorkflow(admin, "inner", note("a"));
  await saveWorkflow(admin, "outer", nested("inner"));
  const names = async () => (await kit.call("list_workflows")).workflows.map(({ name }) => name);
  expect(await names()).toEqual(["inner", "outer"]);

  const events = await kit.socket("watch_events");
  await admin.call("update_workflow", { workflow: "inner", steps: [deploy()] });
  const run = await runToEnd(admin, "outer");
  expect(await names()).toEqual([]);
  expect(await kit.call("list_workflow_runs")).toEqual({ runs: [], cursor: null });
  for (const name of ["get_workflow", "run_workflow", "list_workflow_runs", "update_workflow"]) {
    expect(await kit.refusal(name, { workflow: "outer" })).toBe('404 there is no workflow "outer"');
  }
  for (const name of ["get_workflow_run", "stop_workflow_run", "retry_workflow_run"]) {
    expect(await kit.refusal(name, { id: run.id })).toStartWith("404 ");
  }
  expect(await kit.refusal("create_workflow", { name: "x", steps: [nested("inner")] })).toStartWith(
    "404 step 1",
  );
  expect(await kit.refusal("create_workflow", { name: "x", steps: [deploy()] })).toStartWith("404 step 1");

  const seen = await saveWorkflow(admin, "seen", note("a"));
  await until(() => events.messages.some(({ id }) => id === seen.id));
  expect(events.messages.filter(({ topic }) => topic === "workflow-runs")).toEqual([]);
  events.ws.close();
});

test("deleting is refused while something uses the workflow, and its runs stay", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "inner", note("a"));
  await saveWorkflow(admin, "outer", nested("inner"));
  const run = await runToEnd(admin, "outer");
  const schedule = await admin.call("create_schedule", { workflow: "outer", cron: "@yearly" });

  expect(await admin.refusal("delete_workflow", { workflow: "inner" })).toContain(
    'a step of the workflow "outer"',
  );
  expect(await admin.refusal("delete_workflow", { workflow: "outer" })).toContain("has a schedule");
  await admin.call("delete_schedule", { id: schedule.id });
  await admin.call("delete_workflow", { workflow: "outer" });
  await admin.call("delete_workflow", { workflow: "inner" });
  expect(await admin.call("get_workflow_run", { id: run.id })).toMatchObject({
    workflow: "outer",
    state: "ok",
  });
});

test("a step whose job has gone blocks the run, until it is switched off", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "w", note("a"), job("fail"));
  rmSync(join(server.workspace, "app/scripts/fail"));
  await until(() => admin.refusal("update_workflow", { workflow: "w", description: "" }));
  expect(await admin.refusal("run_workflow", { workflow: "w" })).toStartWith("404 step 2: ");
  await admin.call("update_workflow", { workflow: "w", steps: [note("a"), job("fail", { enabled: false })] });
  expect(await runToEnd(admin, "w")).toMatchObject({ state: "ok" });
});

test("the list pages within its size, and cuts long texts", async () => {
  await using server = await start();
  const steps = Array(30).fill(script("x".repeat(5000)));
  for (let index = 10; index < 25; index++) await saveWorkflow(server.admin, `w${index}`, ...steps);
  const names = [];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page = await server.admin.call("list_workflows", { cursor });
    expect(JSON.stringify(page).length).toBeLessThan(45_000);
    names.push(...page.workflows.map(({ name }) => name));
    cursor = page.cursor;
  }
  expect(names).toEqual(Array.from({ length: 15 }, (_, index) => `w${index + 10}`));
});

test("needs are accepted exactly when the steps can be put in an order", async () => {
  const graphs = fc.array(fc.uniqueArray(fc.nat(5), { maxLength: 2 }), { minLength: 6, maxLength: 6 });
  await fc.assert(
    fc.property(graphs, (needs) => {
      const done = new Set<number>();
      for (const _ of needs) {
        for (const [at, list] of needs.entries()) if (list.every((need) => done.has(need))) done.add(at);
      }
      const steps = needs.map((list, at) => ({
        kind: "job",
        id: `s${at}`,
        needs: list.map((need) => `s${need}`),
      }));
      if (done.size === needs.length) expect(resolveNeeds(steps)).toEqual(needs);
      else expect(() => resolveNeeds(steps)).toThrow("cycle");
    }),
    { numRuns: 300 },
  );
});
