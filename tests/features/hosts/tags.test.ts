import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Caller } from "#tests/support/caller.ts";
import { tempDir } from "#tests/support/files.ts";
import { ended, untilOutput } from "#tests/support/runs.ts";
import { startServer, type TestServer } from "#tests/support/server.ts";
import { addHost, type Sshd, startSsh, startSshd } from "#tests/support/sshd.ts";
import { lacks } from "#tests/support/tools.ts";
import { until } from "#tests/support/until.ts";
import { deliver, push, settled } from "#tests/support/webhooks.ts";

describe.skipIf(lacks("sshd"))("@ssh on a tag, and from everywhere that starts jobs", () => {
  let server: TestServer;
  let sshd: Sshd;
  let admin: Caller;
  beforeAll(async () => {
    const files = { "held/Makefile": "all:\n", "shut/Makefile": "all:\n" };
    [server, sshd] = await Promise.all([startServer({ files }), startSshd()]);
    admin = server.admin;
    await addHost(admin, sshd, "b", { tags: ["web", "mixed"] });
    await addHost(admin, sshd, "a", { tags: ["Web"] });
    const { address, port, user } = sshd;
    await admin.call("create_host", {
      name: "new",
      address,
      port,
      user,
      key: "login",
      tags: ["mixed", "webs"],
    });
  });
  afterAll(() => Promise.all([server[Symbol.asyncDispose](), sshd.stop()]));
  const partsOf = async ({ id }) => (await admin.call("list_tag_runs", { id })).runs;
  const outcomes = async (run) => (await partsOf(run)).map(({ args, state }) => `${args[0]} ${state}`);
  async function withSettings(settings: object) {
    const before = await admin.call("get_run_settings");
    await admin.call("update_run_settings", settings);
    return { [Symbol.asyncDispose]: () => admin.call("update_run_settings", before) };
  }

  test("each host gets a run, even with one slot, and the parent shows them all", async () => {
    await using _ = await withSettings({ slots: 1 });
    const run = await ended(admin, await startSsh(admin, ["tag:WEB", "echo on $TASK_UI_HOST"]));
    expect(run.state).toBe("ok");
    expect(run.output).toEndWith("end.\n\na: ok\non a\n\nb: ok\non b\n\nSucceeded on 2 of 2.");
    expect(await partsOf(run)).toMatchObject([
      { args: ["a", "echo on $TASK_UI_HOST"], origin: { kind: "tag", id: run.id } },
      { args: ["b", "echo on $TASK_UI_HOST"] },
    ]);
  });

  test("one host's failure fails the whole, and holds no other back", async () => {
    const run = await ended(admin, await startSsh(admin, ["tag:mixed", "true"]));
    expect([run.state, await outcomes(run)]).toEqual(["failed", ["b ok", "new failed"]]);
    expect(run.output).toContain("new: failed, the host key of new is not confirmed");
    const refusal = await admin.refusal("start_run", { folder: "_", job: "@ssh", args: ["tag:we", "true"] });
    expect(refusal).toBe("404 no host has the tag we");
  });

  test("stopping it stops the hosts that run, and those that wait never start", async () => {
    await using _ = await withSettings({ slots: 1 });
    const run = await startSsh(admin, ["tag:web", "echo up; sleep 300"]);
    await untilOutput(admin, await until(async () => (await partsOf(run))[0]), "up");
    await admin.call("stop_run", { id: run.id });
    expect((await ended(admin, run)).state).toBe("stopped");
    expect(await partsOf(run)).toMatchObject([{ state: "stopped" }, { state: "stopped", startedAt: null }]);
  });

  test("if the queue cannot take every host, none gets the command", async () => {
    await using _ = await withSettings({ slots: 1, queueSize: 0 });
    const run = await ended(admin, await startSsh(admin, ["tag:web", "true"]));
    expect(run).toMatchObject({ state: "failed", error: expect.stringContaining("the queue is full") });
    expect((await partsOf(run)).filter(({ startedAt }) => startedAt)).toEqual([]);
  });

  test("it carries on over a restart, and no host gets the command twice", async () => {
    const dir = tempDir();
    const script = `echo $TASK_UI_HOST >> ${dir}/seen; echo up; until [ -e ${dir}/go ]; do sleep 0.05; done`;
    const run = await startSsh(admin, ["tag:web", script]);
    await until(async () => (await partsOf(run)).length === 2);
    for (const part of await partsOf(run)) await untilOutput(admin, part, "up");
    await server.restart(() => writeFileSync(join(dir, "go"), ""));
    expect((await ended(admin, run)).output).toEndWith("Succeeded on 2 of 2.");
    expect(readFileSync(join(dir, "seen"), "utf8").split("\n").sort()).toEqual(["", "a", "b"]);
  });

  test("approval and forced hours are asked once, for all its hosts", async () => {
    const operator = server.user("operator", { role: "runner", policy: { hosts: true } });
    await admin.call("update_folder_settings", { folder: "held", approval: true });
    const held = await startSsh(operator, ["tag:web", "true"], { folder: "held" });
    expect([held.state, await partsOf(held)]).toEqual(["awaiting_approval", []]);
    await (await server.signIn("admin")).call("approve_run", { id: held.id });
    expect([(await ended(admin, held)).state, await outcomes(held)]).toEqual(["ok", ["a ok", "b ok"]]);

    const notNow = new Date(Date.now() + 3 * 86_400_000).toLocaleDateString("en", { weekday: "short" });
    await admin.call("update_folder_settings", { folder: "shut", hours: [`${notNow} 9-10`] });
    const request = { folder: "shut", job: "@ssh", args: ["tag:web", "true"] };
    expect(await operator.refusal("start_run", request)).toContain("outside the hours");
    const forced = await operator.call("start_run", { ...request, force: true, reason: "outage" });
    expect((await ended(admin, forced)).state).toBe("ok");
  });

  test("a trigger's values reach each host", async () => {
    const script = 'echo "$TASK_UI_TRIGGER_BRANCH $(grep -c refs/heads "$TASK_UI_TRIGGER_PAYLOAD")"';
    const hook = await admin.call("create_trigger", {
      sender: "github",
      folder: "_",
      job: "@ssh",
      args: ["tag:web", script],
    });
    const { runId } = await settled(admin, hook, await deliver(hook, push()));
    expect((await ended(admin, { id: runId })).output).toContain("a: ok\nmain 1\n\nb: ok\nmain 1");
  });

  test("an agent runs it with run_job, if its user has hosts", async () => {
    const request = { folder: "_", job: "@ssh", host: "a", command: "echo $TASK_UI_USER", wait: 50 };
    const agent = await server.user("agent", { role: "runner", mcp: true }).mcp();
    await expect(agent.tool("run_job", request)).rejects.toThrow("you need the hosts permission");
    server.user("agent", { policy: { hosts: true } });
    expect(await agent.tool("run_job", request)).toMatchObject({ state: "ok", output: "agent" });
    await expect(agent.tool("run_job", { ...request, job: "all" })).rejects.toThrow("are for the job @ssh");
  });

  test("it is a workflow's step and a schedule's job, for those with hosts", async () => {
    const step = { folder: "_", job: "@ssh", args: ["tag:web", "echo stepped"] };
    const workflow = { name: "Roll", steps: [{ kind: "job", ...step }] };
    const runner = server.user("runner", { role: "runner" });
    const needsHosts = "403 you need the hosts permission";
    expect(await runner.refusal("create_workflow", workflow)).toMatch(/^403 .*you need the hosts permission/);
    expect(await runner.refusal("create_schedule", { ...step, cron: "@daily" })).toBe(needsHosts);

    await admin.call("create_workflow", workflow);
    expect(await runner.refusal("run_workflow", { workflow: "Roll" })).toContain("the hosts permission");
    expect((await admin.call("run_workflow", { workflow: "Roll", wait: 50 })).state).toBe("ok");

    const { id } = await admin.call("create_schedule", {
      ...step,
      args: ["a", "echo timed"],
      cron: "* * * * * *",
    });
    const { runId } = await until(async () =>
      (await admin.call("list_schedule_firings", { id })).firings.at(-1),
    );
    await admin.call("delete_schedule", { id });
    expect(await ended(admin, { id: runId })).toMatchObject({ state: "ok", output: "timed" });
  });
});
