import { expect, test } from "bun:test";
import { startServer } from "#tests/support/server.ts";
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

async function start() {
  const server = await startServer({ files: tracedJobs });
  const [kit, lee] = [server.user("kit", { role: "runner" }), server.user("lee", { role: "runner" })];
  const setRules = (rules: object) =>
    server.admin.call("update_folder_settings", { folder: "ops", ...rules });
  return Object.assign(server, { kit, lee, setRules });
}

test("a starter who may not run one of the steps starts none", async () => {
  await using server = await start();
  await saveWorkflow(server.admin, "inner", script("id"));
  await saveWorkflow(server.admin, "w", note("a"), nested("inner"));
  expect(await server.kit.refusal("run_workflow", { workflow: "w" })).toBe(
    "403 step 2: step 1: you need the shell permission",
  );
  expect(await server.user("vi").refusal("run_workflow", { workflow: "w" })).toBe(
    "403 you need the run permission",
  );
  expect((await server.admin.call("list_workflow_runs")).runs).toEqual([]);
});

test("an editor cannot borrow the starter's rights, not even by nesting someone else's workflow", async () => {
  await using server = await start();
  const { admin, kit } = server;
  await server.setRules({ allow: ["lee"] });
  await saveWorkflow(admin, "deploy", deploy());
  await saveWorkflow(kit, "direct", deploy());
  await saveWorkflow(kit, "wrapped", nested("deploy"));
  for (const workflow of ["direct", "wrapped"]) {
    expect(await admin.refusal("run_workflow", { workflow })).toMatch(
      /^403 step 1: .*kit, who last edited.*allow list/,
    );
  }
  expect(await runToEnd(server.lee, "deploy")).toMatchObject({ state: "ok", user: "lee" });
});

for (const [loser, keeper, error] of [
  ["starter", "kit", /^step 2 \(deploy\): you are not on the allow list/],
  ["editor", "lee", /^step 2 \(deploy\): kit, who last edited/],
] as const) {
  test(`a right that the ${loser} loses during a run is missed at the step`, async () => {
    await using server = await start();
    await saveWorkflow(server.kit, "w", job("hold"), deploy({ retries: 2 }), note("never"));
    const run = await server.lee.call("run_workflow", { workflow: "w" });
    await server.setRules({ allow: [keeper] });
    release(server);
    const ended = await workflowEnded(server.admin, run);
    expect(statesOf(ended)).toEqual(["ok", "failed", "skipped"]);
    expect(ended.error).toMatch(error);
    expect(traceOf(server)).toEqual(["hold"]);
  });
}

test("a workflow whose last editor is gone runs again once someone else has saved it", async () => {
  await using server = await start();
  await saveWorkflow(server.kit, "w", note("a"));
  server.services.users.remove("kit");
  expect(await server.lee.refusal("run_workflow", { workflow: "w" })).toContain(
    "last editor, kit, no longer exists",
  );
  await server.admin.call("update_workflow", { workflow: "w", description: "Looked over" });
  expect(await runToEnd(server.lee, "w")).toMatchObject({ state: "ok" });
});

test("closed hours refuse the whole run", async () => {
  await using server = await start();
  await saveWorkflow(server.kit, "w", note("a"), deploy());
  const farDay = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"][(new Date().getDay() + 3) % 7];
  await server.setRules({ hours: [`${farDay} 9-10`] });
  expect(await server.kit.refusal("run_workflow", { workflow: "w" })).toStartWith(
    "403 step 2: outside the hours",
  );
  expect(traceOf(server)).toEqual([]);
});

test("stopping and retrying take the right to run the steps that are left", async () => {
  await using server = await start();
  const { kit, lee } = server;
  await server.setRules({ allow: ["kit"] });
  await saveWorkflow(kit, "w", job("hold"), deploy());
  const run = await kit.call("run_workflow", { workflow: "w" });
  await untilHolding(server);
  expect(await lee.refusal("stop_workflow_run", { id: run.id })).toStartWith("403 step 2");
  await kit.call("stop_workflow_run", { id: run.id });
  await workflowEnded(kit, run);
  expect(await lee.refusal("retry_workflow_run", { id: run.id })).toStartWith("403 step 2");
});

test("the last of hundreds of nested steps is checked before any starts, and named", async () => {
  await using server = await startServer({ files: tracedJobs });
  const { admin } = server;
  const many = Array.from({ length: 99 }, (_, index) => note(`n${index}`));
  await saveWorkflow(admin, "first", ...many);
  await saveWorkflow(admin, "last", ...many, deploy());
  await saveWorkflow(admin, "w", nested("first"), nested("last"));
  await admin.call("update_folder_settings", { folder: "ops", allow: ["admin"] });

  const starter = server.user("starter", { role: "runner" });
  const refusal = "step 2: step 100: you are not on the allow list of the folder ops";
  await expect(runToEnd(starter, "w")).rejects.toThrow(refusal);
  expect(await starter.call("outline_workflow", { workflow: "w" })).toMatchObject({ refusal });
  expect((await admin.call("list_workflow_runs")).runs).toEqual([]);
});
