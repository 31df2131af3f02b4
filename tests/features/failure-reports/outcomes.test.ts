import { afterAll, beforeEach, expect, test } from "bun:test";
import { ended, startScript } from "../../support/runs.ts";
import { startServer } from "../../support/server.ts";
import { until } from "../../support/until.ts";
import { job, nested, runToEnd, saveWorkflow, tracedJobs, workflowEnded } from "../../support/workflows.ts";

const exit = '#!/bin/sh\nexit "$1"\n';
const server = await startServer({
  files: { ...tracedJobs, "app/scripts/one": exit, "app/scripts/two": exit, "app/scripts/three": exit },
});
afterAll(() => server[Symbol.asyncDispose]());
const { admin, services } = server;

const heard: string[] = [];
beforeEach(() => void heard.splice(0));
services.outcomes.listen((outcome) => {
  const name = outcome.kind === "job" ? outcome.run.job : outcome.run.name;
  const steps = outcome.kind === "workflow" ? outcome.failedSteps.map(({ step }) => step.kind) : [];
  const remarks = [outcome.isStep && "step", !services.db.$client.inTransaction && "too late", ...steps];
  heard.push([name, outcome.result, outcome.failures, ...remarks.filter(Boolean)].join(" "));
});

test("a job passes, fails, fails again and recovers", async () => {
  for (const code of [0, 1, 2, 0, 0])
    await ended(admin, await admin.call("start_run", { folder: "app", job: "one", args: [`${code}`] }));
  expect(heard).toEqual([
    "one passed 0",
    "one failed 1",
    "one failed-again 2",
    "one recovered 2",
    "one passed 0",
  ]);
});

test("scripts, and checks of a branch, do not count", async () => {
  await ended(admin, await startScript(admin, "exit 1"));
  const actor = services.users.actorOf(services.users.requireByName("admin"));
  const request = { folder: "app", job: "two", args: ["1"] };
  const check = services.runs.start(actor, request, { origin: { kind: "branch-check", id: "x" } });
  expect((await ended(admin, check)).state).toBe("failed");
  expect(heard).toEqual([]);
});

test("a step counts for its job, by its last attempt, and a nested workflow shows its failed steps", async () => {
  await saveWorkflow(
    admin,
    "inner",
    job("flaky", { args: ["2"], retries: 1 }),
    job("three", { args: ["1"] }),
  );
  await saveWorkflow(admin, "outer", nested("inner", { retries: 1 }));
  await runToEnd(admin, "outer");
  expect(heard.toSorted()).toEqual([
    "flaky passed 0 step",
    "inner failed 1 step job",
    "outer failed 1 job",
    "three failed 1 step",
    "three failed-again 2 step",
  ]);
});

test("a stop is no failure, of the job or of the workflows around it", async () => {
  await saveWorkflow(admin, "holding", job("hold"));
  await saveWorkflow(admin, "around", nested("holding"));
  const started = await admin.call("run_workflow", { workflow: "around" });
  const live = await until(async () => (await admin.call("list_runs", { job: "hold" })).runs[0]);
  await admin.call("stop_run", { id: live.id });
  expect((await workflowEnded(admin, started)).state).toBe("failed");
  expect(heard).toEqual([]);
});
