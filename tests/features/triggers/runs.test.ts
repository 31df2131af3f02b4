import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ended } from "#tests/support/runs.ts";
import { startServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";
import { deliver, deliveriesOf, post, push, settled, signed } from "#tests/support/webhooks.ts";
import { job, nested, release, saveWorkflow, tracedJobs, traceOf } from "#tests/support/workflows.ts";

const files = {
  ...tracedJobs,
  "app/scripts/show": '#!/bin/sh\nenv | grep ^TASK_UI_TRIGGER_ | sort; cat "$TASK_UI_TRIGGER_PAYLOAD"\n',
  "app/scripts/turn": `#!/bin/sh\necho "$TASK_UI_TRIGGER_TAG" >> trace; until [ -e released ]; do sleep 0.02; done\n`,
  "app/Makefile": "paste:\n\t@echo branch=$(TASK_UI_TRIGGER_BRANCH).\n",
};
const start = () => startServer({ files });
const github = (job: string, more: object = {}) => ({ sender: "github", folder: "app", job, ...more });

test("a push runs the job as the trigger's editor, with its values as variables and a file", async () => {
  await using server = await start();
  const kit = server.user("kit", { role: "runner" });
  const hook = await kit.call("create_trigger", github("show"));
  const payload = push();
  const receipt = await deliver(hook, payload);
  expect(receipt).toMatchObject({ status: 202, state: "started" });

  const run = await ended(kit, { id: (await settled(kit, hook, receipt)).runId });
  expect(run).toMatchObject({ state: "ok", user: "kit", origin: { kind: "trigger", id: hook.id } });
  for (const line of ["EVENT=push", "BRANCH=main", `COMMIT=${payload.after}`, "REPOSITORY=team/app"])
    expect(run.output).toContain(`TASK_UI_TRIGGER_${line}\n`);
  expect(run.output.replaceAll("\n", "")).toContain(JSON.stringify(payload));
  expect((await server.admin.call("list_audit_entries")).entries[0]).toMatchObject({
    operation: "deliver_webhook",
    user: "kit",
    via: `trigger ${hook.id}`,
    details: { runId: run.id },
  });
});

test("a large payload and an empty one reach the job whole, and take little room", async () => {
  await using server = await start();
  const { admin } = server;
  const args = ['wc -c < "$TASK_UI_TRIGGER_PAYLOAD"'];
  const hook = await admin.call("create_trigger", github("@script", { sender: "generic", args }));
  for (const payload of ["café\n".repeat(800_000), ""]) {
    const { runId } = await settled(admin, hook, await deliver(hook, payload));
    expect((await ended(admin, { id: runId })).output.trim()).toBe(String(Buffer.byteLength(payload)));
  }
  const stored = server.services.db.$client.query("SELECT sum(length(body)) FROM trigger_payloads");
  expect(stored.values()[0]?.[0]).toBeLessThan(100_000);
});

test("a branch's name never becomes code, even where make pastes it into a command", async () => {
  await using server = await start();
  const hook = await server.admin.call("create_trigger", github("paste", { branches: ["*"] }));
  const runWith = async (branch: string) => {
    const receipt = await deliver(hook, push(`refs/heads/${branch}`));
    return ended(server.admin, { id: (await settled(server.admin, hook, receipt)).runId });
  };
  expect((await runWith("fix/café-1")).output).toContain("branch=fix/café-1.");
  for (const branch of ["$(shell touch ran)", "a;touch ran", "--help"]) {
    const run = await runWith(branch);
    expect(run.output).toContain("branch=.");
    expect(run.notices[0]).toContain("could take the value for code: TASK_UI_TRIGGER_BRANCH");
  }
  expect(existsSync(join(server.workspace, "app/ran"))).toBe(false);
});

test("a workflow gets the event as its input, and its nested steps the variables", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "inner", job("show"));
  const workflow = await saveWorkflow(admin, "outer", nested("inner"));
  const kit = server.user("kit", { role: "runner" });
  const hook = await kit.call("create_trigger", { sender: "generic", workflow: "outer" });
  await admin.call("update_trigger", { id: hook.id, input: "Ship it" });
  const delivery = await settled(admin, hook, await deliver(hook, { type: "built" }));

  const run = await admin.call("get_workflow_run", { id: delivery.runId });
  expect(JSON.parse(run.input)).toEqual({
    input: "Ship it",
    event: { name: "built" },
    payload: '{"type":"built"}',
  });
  const [step] = (await admin.call("list_runs")).runs;
  expect((await ended(admin, step)).output).toContain("TASK_UI_TRIGGER_EVENT=built");
  expect(await admin.refusal("delete_workflow", { workflow: workflow.id })).toContain("has a trigger");
});

test("a trigger is not deleted from under its workflow's remaining steps", async () => {
  await using server = await start();
  const { admin } = server;
  await saveWorkflow(admin, "ship", job("hold"), job("show"));
  const hook = await admin.call("create_trigger", { sender: "github", workflow: "ship" });
  const receipt = await deliver(hook, push());
  expect(await admin.refusal("delete_trigger", { id: hook.id })).toContain("a workflow that it started");
  release(server);
  expect((await settled(admin, hook, receipt)).runState).toBe("ok");
  await admin.call("delete_trigger", { id: hook.id });
});

test("deliveries wait their turn in order, and each runs once across a restart", async () => {
  await using server = await start();
  const hook = await server.admin.call("create_trigger", github("turn", { events: ["tag"] }));
  const sent = ["v1", "v2", "v3"].map((tag) => signed(hook, push(`refs/tags/${tag}`)));
  const receipts = [];
  for (const each of sent) receipts.push(await post(hook, each));
  expect(receipts.map(({ state }) => state)).toEqual(["started", "waiting", "waiting"]);
  await until(() => traceOf(server).length > 0);

  await server.restart(() => release(server));
  const again = await Promise.all([...sent, ...sent].map((each) => post(hook, each)));
  expect(new Set(again.map(({ state }) => state))).toEqual(new Set(["duplicate"]));
  await settled(server.admin, hook, receipts[2]);
  expect(traceOf(server)).toEqual(["v1", "v2", "v3"]);
});

test("a delivery waits for a run that a person started", async () => {
  await using server = await start();
  await server.admin.call("start_run", { folder: "app", job: "hold" });
  const hook = await server.admin.call("create_trigger", github("hold"));
  const receipt = await deliver(hook, push());
  expect(receipt.state).toBe("waiting");
  release(server);
  expect((await settled(server.admin, hook, receipt)).runState).toBe("ok");
});

test("each run has its editor's rights, hours and approval as they are then", async () => {
  await using server = await start();
  const { admin } = server;
  const kit = server.user("kit", { role: "runner" });
  const hook = await kit.call("create_trigger", github("note", { args: ["ran"] }));
  const rules = (more: object) => admin.call("update_folder_settings", { folder: "app", ...more });

  await rules({ allow: ["admin"] });
  const refused = await deliver(hook, push());
  expect(refused).toMatchObject({ status: 200, state: "skipped", reason: expect.stringContaining("allow") });

  const later = new Date(Date.now() + 3 * 86_400_000).toLocaleDateString("en", { weekday: "short" });
  await rules({ allow: null, hours: [`${later.toLowerCase()} 9-10`] });
  expect((await deliver(hook, push())).reason).toContain("hours");

  await rules({ hours: null, approval: true });
  const retry = { id: hook.id, deliveryId: refused.deliveryId };
  const held = await admin.call("retry_trigger_delivery", retry);
  expect(held.runState).toBe("awaiting_approval");
  expect(await admin.refusal("retry_trigger_delivery", retry)).toContain("only a skipped delivery");
  expect(traceOf(server)).toEqual([]);
  await (await server.signIn("admin")).call("approve_run", { id: held.runId });
  await settled(admin, hook, refused);
  expect(traceOf(server)).toEqual(["ran"]);

  server.user("kit", { role: "viewer" });
  expect((await deliver(hook, push())).reason).toContain("schedule/edit");
  await admin.call("remove_user", { user: "kit" });
  expect((await deliver(hook, push())).reason).toContain("no longer exists");
  expect(traceOf(server)).toEqual(["ran"]);
});

test("nobody borrows another's rights through a trigger", async () => {
  await using server = await start();
  const { admin } = server;
  const kit = server.user("kit", { role: "runner" });
  const script = await admin.call("create_trigger", github("@script", { args: ["true"] }));
  for (const name of ["update_trigger", "replace_trigger_secret", "delete_trigger"])
    expect(await kit.refusal(name, { id: script.id })).toStartWith("403");

  const { id } = await admin.call("create_trigger", github("note"));
  expect((await kit.call("update_trigger", { id, paused: true })).user).toBe("admin");
  expect((await kit.call("replace_trigger_secret", { id })).user).toBe("kit");
  expect(await admin.refusal("start_run", { folder: "app", job: "@pull" })).toContain("only a trigger");

  const outsider = server.user("out", { role: "runner", folders: ["ops"] });
  expect((await outsider.call("list_triggers")).triggers).toEqual([]);
  expect(await outsider.refusal("list_trigger_deliveries", { id })).toStartWith("404");
});

test("an admin's edit lends nothing to whoever knows the secret, nor a retry to whoever presses it", async () => {
  await using server = await start();
  const { admin } = server;
  const kit = server.user("kit", { role: "runner" });
  await admin.call("update_folder_settings", { folder: "app", approval: true });
  const hook = await kit.call("create_trigger", github("note", { args: ["ran"], paused: true }));
  const { deliveryId } = await deliver(hook, push());
  expect(await admin.call("update_trigger", { id: hook.id, paused: false })).toMatchObject({
    user: "admin",
    secretUser: "kit",
  });
  expect(await kit.refusal("retry_trigger_delivery", { id: hook.id, deliveryId })).toStartWith("403");

  const receipt = await deliver(hook, push());
  const [{ runId, runState }] = await deliveriesOf(admin, hook);
  expect(runState).toBe("awaiting_approval");
  server.user("sam", { role: "runner" });
  await (await server.signIn("sam")).call("approve_run", { id: runId });
  expect((await settled(admin, hook, receipt)).runState).toBe("ok");

  await admin.call("remove_user", { user: "kit" });
  expect((await deliver(hook, push())).reason).toBe("kit, who set its secret, no longer exists");
  const renewed = await admin.call("replace_trigger_secret", { id: hook.id });
  await settled(admin, hook, await deliver(renewed, push()));
  expect(traceOf(server)).toEqual(["ran", "ran"]);
});

test("pausing skips what waits, and deleting closes the link", async () => {
  await using server = await start();
  const { admin } = server;
  const hook = await admin.call("create_trigger", github("hold"));
  await deliver(hook, push());
  const waiting = await deliver(hook, push());
  await admin.call("update_trigger", { id: hook.id, paused: true });
  release(server);
  expect((await settled(admin, hook, waiting)).reason).toBe("the trigger was paused");
  expect(await deliveriesOf(admin, hook)).toHaveLength(2);

  await admin.call("delete_trigger", { id: hook.id });
  expect((await deliver(hook, push())).status).toBe(404);
});
