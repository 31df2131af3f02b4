import { expect, test } from "bun:test";
import { startServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";
import {
  deploy,
  job,
  nested,
  note,
  release,
  runToEnd,
  saveWorkflow,
  script,
  statesOf,
  tracedJobs,
  traceOf,
  untilHolding,
  workflowEnded,
} from "#tests/support/workflows.ts";

const start = () => startServer({ files: tracedJobs });

test("steps run in order, as runs like any other, and a step that is off is skipped", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "inner", note("b"));
  await saveWorkflow(
    admin,
    "w",
    note("a b"),
    note("off", { enabled: false }),
    nested("inner"),
    script("echo c >> trace"),
  );
  const run = await runToEnd(admin, "w", { input: "hello" });

  expect(run).toMatchObject({ state: "ok", input: "hello", answer: null, user: "admin" });
  expect(statesOf(run)).toEqual(["ok", "skipped", "ok", "ok"]);
  expect(traceOf(server)).toEqual(["a b", "b", "c"]);
  expect(await admin.call("get_run", { id: run.steps[0].runId })).toMatchObject({
    output: "noted a b",
    origin: { kind: "workflow", id: run.id },
  });
  const { runs } = await admin.call("list_workflow_runs", { workflow: "inner" });
  expect(runs).toMatchObject([{ id: run.steps[2].runId, input: "hello", origin: { id: run.id } }]);
  expect((await admin.call("get_workflow", { workflow: "w" })).lastRun).toEqual(run);
});

test("the first failure fails the run and skips the rest, at every level", async () => {
  await using server = await start();
  await saveWorkflow(server.admin, "inner", job("fail", { id: "tests" }), note("never"));
  await saveWorkflow(server.admin, "w", note("a"), nested("inner"), note("never"));
  const run = await runToEnd(server.admin, "w");
  expect(run).toMatchObject({ state: "failed", error: "step 2: step 1 (tests): exit code 3" });
  expect(statesOf(run)).toEqual(["ok", "failed", "skipped"]);
  expect(traceOf(server)).toEqual(["a", "fail"]);
});

test("independent steps run side by side, and a step waits for all that it needs", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(
    admin,
    "w",
    note("last", { needs: ["off", "quick"] }),
    job("hold", { needs: [] }),
    note("never", { id: "off", enabled: false }),
    deploy({ id: "quick", needs: [] }),
  );
  const run = await admin.call("run_workflow", { workflow: "w" });
  await until(
    async () =>
      statesOf(await admin.call("get_workflow_run", { id: run.id })).join() === "queued,running,queued,ok",
  );
  release(server);
  expect(statesOf(await workflowEnded(admin, run))).toEqual(["ok", "ok", "skipped", "ok"]);
  expect(traceOf(server).at(-1)).toBe("last");
});

test("after a failure on one branch the other's live step finishes, and nothing more starts", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "w", job("hold"), note("never"), job("fail", { needs: [] }));
  const run = await admin.call("run_workflow", { workflow: "w" });
  await until(async () => (await admin.call("get_workflow_run", { id: run.id })).error);
  release(server);
  expect(statesOf(await workflowEnded(admin, run))).toEqual(["ok", "skipped", "failed"]);
});

test("a workflow has one live run, a busy job or nested workflow is waited for, and edits leave a run alone", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "busy", job("hold"), note("old"));
  await saveWorkflow(admin, "outer", nested("busy"));
  await saveWorkflow(admin, "same job", job("hold"));
  const first = await admin.call("run_workflow", { workflow: "busy" });
  expect(await admin.refusal("run_workflow", { workflow: "busy" })).toMatch(new RegExp(`^409 .*${first.id}`));

  const outer = await admin.call("run_workflow", { workflow: "outer" });
  const same = await admin.call("run_workflow", { workflow: "same job" });
  expect([outer, same]).toMatchObject([
    { state: "running", steps: [{ state: "queued" }] },
    { steps: [{ state: "queued" }] },
  ]);
  expect(await admin.refusal("delete_workflow", { workflow: "outer" })).toContain("is running");
  await admin.call("update_workflow", { workflow: "busy", steps: [note("new")] });

  release(server);
  for (const run of [first, outer, same])
    expect(await workflowEnded(admin, run)).toMatchObject({ state: "ok" });
  expect(traceOf(server).sort()).toEqual(["hold", "hold", "hold", "old", "old"]);
});

test("two runs that an edit made wait for each other do not hang", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "b", note("b"));
  await saveWorkflow(admin, "a", job("hold"), nested("b"));
  const a = await admin.call("run_workflow", { workflow: "a" });
  await admin.call("update_workflow", { workflow: "a", steps: [note("a")] });
  await admin.call("update_workflow", { workflow: "b", steps: [nested("a")] });
  const b = await admin.call("run_workflow", { workflow: "b" });
  release(server);
  expect((await workflowEnded(admin, a)).error).toBe('step 2: the live run of "b" is waiting for this one');
  expect(await workflowEnded(admin, b)).toMatchObject({ state: "ok" });
});

test("a failed step is tried again after its delay, as often as it says", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "heals", job("flaky", { args: ["3"], retries: 5, retryDelay: 0.2 }));
  const healed = await workflowEnded(admin, await admin.call("run_workflow", { workflow: "heals" }));
  expect(healed).toMatchObject({ state: "ok", steps: [{ exitCode: 0 }] });
  expect(healed.steps[0].earlierAttempts).toHaveLength(2);
  const [second, third] = [healed.steps[0].earlierAttempts[1], healed.steps[0].runId].map((id) =>
    server.services.runs.byId(id),
  );
  expect(Date.parse(third.createdAt) - Date.parse(second.endedAt)).toBeGreaterThanOrEqual(200);

  await saveWorkflow(admin, "inner", note("once"), job("fail"));
  await saveWorkflow(admin, "hopeless", nested("inner", { retries: 1 }));
  expect(await runToEnd(admin, "hopeless")).toMatchObject({ state: "failed" });
  expect(traceOf(server).slice(3)).toEqual(["once", "fail", "fail"]);
});

test("a timeout fails a job or a nested workflow", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "inner", script("sleep 300"));
  await saveWorkflow(admin, "w", job("hold", { timeout: 1 }), nested("inner", { timeout: 1, needs: [] }));
  const timedOut = { state: "failed", error: "timed out after 1 s" };
  expect(await runToEnd(admin, "w")).toMatchObject({ state: "failed", steps: [timedOut, timedOut] });
  expect((await admin.call("list_runs", { state: "running" })).runs).toEqual([]);
});

test("stop ends the live steps at every level, and one that waits for a retry or its turn", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "inner", job("hold"), note("never"));
  await saveWorkflow(
    admin,
    "w",
    nested("inner"),
    note("never"),
    nested("inner", { needs: [] }),
    job("fail", { needs: [], retries: 1, retryDelay: 3600 }),
  );
  const run = await admin.call("run_workflow", { workflow: "w" });
  await untilHolding(server);
  await until(async () => (await admin.call("get_workflow_run", { id: run.id })).steps[3].retryAt);
  await admin.call("stop_workflow_run", { id: run.id });

  const ended = await workflowEnded(admin, run);
  expect(ended.state).toBe("stopped");
  expect(statesOf(ended)).toEqual(["stopped", "skipped", "stopped", "stopped"]);
  expect(traceOf(server).sort()).toEqual(["fail", "hold"]);
  expect(await admin.refusal("stop_workflow_run", { id: run.id })).toStartWith("409 ");
});

test("stopping a step's own run fails the workflow, with no retry", async () => {
  await using server = await start();
  await saveWorkflow(server.admin, "w", job("hold", { retries: 3 }), note("never"));
  const run = await server.admin.call("run_workflow", { workflow: "w" });
  await untilHolding(server);
  await server.admin.call("stop_run", { id: run.steps[0].runId });
  expect(await workflowEnded(server.admin, run)).toMatchObject({
    state: "failed",
    error: "step 1 (hold): stopped",
  });
  expect(traceOf(server)).toEqual(["hold"]);
});

test("a retry takes up from the failed step, inside nested workflows too", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "inner", note("b"), job("flaky", { args: ["3"] }));
  await saveWorkflow(admin, "w", note("a"), nested("inner"), note("c"));
  const first = await runToEnd(admin, "w", { input: "kept" });
  expect(await admin.refusal("retry_workflow_run", { id: first.steps[1].runId })).toContain(first.id);

  const second = await workflowEnded(admin, await admin.call("retry_workflow_run", { id: first.id }));
  const third = await workflowEnded(admin, await admin.call("retry_workflow_run", { id: second.id }));
  expect(third).toMatchObject({ state: "ok", input: "kept", retryOf: second.id });
  expect(third.steps[0].runId).toBe(first.steps[0].runId);
  expect(traceOf(server)).toEqual(["a", "b", "flaky", "flaky", "flaky", "c"]);
  expect(await admin.call("get_workflow_run", { id: first.id })).toMatchObject({ state: "failed" });
  expect(await admin.refusal("retry_workflow_run", { id: third.id })).toStartWith("409 ");
});

test("a step waits out a full queue", async () => {
  await using server = await start();
  server.services.runSettings.update({ slots: 1, queueSize: 0 });
  await server.admin.call("start_run", { folder: "app", job: "hold" });
  await saveWorkflow(server.admin, "w", note("a"));
  const run = await server.admin.call("run_workflow", { workflow: "w" });
  expect(run.steps).toMatchObject([{ state: "queued", runId: null }]);
  release(server);
  expect(await workflowEnded(server.admin, run)).toMatchObject({ state: "ok" });
});

test("a retry that was waiting when the server stopped still happens", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "w", job("flaky", { args: ["2"], retries: 1, retryDelay: 1 }));
  const run = await admin.call("run_workflow", { workflow: "w" });
  await until(() => traceOf(server).length > 0);
  await server.restart();
  expect(await workflowEnded(admin, run)).toMatchObject({ state: "ok" });
  expect(traceOf(server)).toEqual(["flaky", "flaky"]);
});

test("a run reads the same once the runs of its steps are gone", async () => {
  await using server = await start();
  await saveWorkflow(server.admin, "w", note("a"), job("fail"));
  const run = await runToEnd(server.admin, "w");
  server.services.db.$client.run("DELETE FROM runs");
  expect((await server.admin.call("list_workflow_runs", { workflow: "w" })).runs).toEqual([run]);
});

test("a list of runs pages newest first, and cuts long input unless it holds one run", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "w", note("a"));
  const input = "é".repeat(5000);
  const ids = [];
  for (let count = 0; count < 3; count++) ids.unshift((await runToEnd(admin, "w", { input })).id);
  const page = await admin.call("list_workflow_runs", { workflow: "w", limit: 2 });
  expect(page.runs).toMatchObject([{ id: ids[0], truncated: true }, { id: ids[1] }]);
  expect(
    await admin.call("list_workflow_runs", { workflow: "w", limit: 1, cursor: page.cursor }),
  ).toMatchObject({
    runs: [{ id: ids[2], input }],
    cursor: null,
  });
});

test("more steps than one transaction takes all start, and all stop", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "wide", ...Array(30).fill(job("hold", { needs: [] })));
  await saveWorkflow(admin, "w", nested("wide"));
  const run = await admin.call("run_workflow", { workflow: "w" });
  const inner = async () => (await admin.call("list_workflow_runs", { workflow: "wide" })).runs[0];
  await until(async () => (await inner()).steps.every(({ runId }) => runId));
  await untilHolding(server);

  await admin.call("stop_workflow_run", { id: run.id });
  expect(await workflowEnded(admin, run)).toMatchObject({ state: "stopped" });
  expect(statesOf(await inner())).toEqual(Array(30).fill("stopped"));
  expect(traceOf(server)).toEqual(["hold"]);
});
