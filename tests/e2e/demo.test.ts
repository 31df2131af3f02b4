import { expect, test } from "bun:test";
import { readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { cli } from "#tests/support/binary.ts";
import type { Json } from "#tests/support/caller.ts";
import { runDemo } from "#tests/support/demo.ts";
import { tempDir } from "#tests/support/files.ts";
import { ended, untilOutput } from "#tests/support/runs.ts";
import { until } from "#tests/support/until.ts";

function processesIn(directory: string) {
  return readdirSync("/proc").filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(directory);
    } catch {
      return false;
    }
  });
}

test("the demo's sample works for each user that it prints", async () => {
  await using demo = await runDemo({ PATH: "/usr/bin:/bin" });
  const [admin, developer, guest] = [
    await demo.signIn("admin"),
    await demo.signIn("developer"),
    await demo.signIn("guest"),
  ];
  const { tool } = await demo.agent.mcp();

  const [release] = (await tool("list_workflow_runs")).runs;
  expect((await guest.call("get_workflow_run", { id: release.id, wait: 50 })).state).toBe("ok");
  expect((await tool("read_artifact", { path: "api/coverage.md" })).content).toStartWith("# Coverage");
  expect((await guest.call("list_schedules")).schedules).toHaveLength(2);
  expect((await admin.call("list_notes")).notes).toHaveLength(1);
  expect((await guest.call("list_tasks", { projectId: "SHOP" })).total).toBe(11);
  expect((await guest.call("get_task", { projectId: "SHOP", taskId: "SHOP-11" })).name).toContain(
    "renew-certs",
  );
  expect(await developer.refusal("update_task", { taskId: "SHOP-4", status: "Done" })).toContain("e2e");
  expect((await admin.call("get_inbox")).approvals.items).toHaveLength(1);
  expect((await tool("list_skills", { projectId: "SHOP" })).skills).toHaveLength(1);
  const { folders } = await tool("list_jobs");
  expect(folders.flatMap((folder: Json) => folder.errors)).toEqual([]);

  const health = { folder: "infra", job: "health" };
  expect(await guest.refusal("start_run", health)).toStartWith("403");
  expect(await developer.refusal("start_run", { folder: "api", job: "deploy" })).toContain("allow list");

  const [deploy] = (await admin.call("list_runs", { job: "deploy", limit: 1 })).runs;
  await untilOutput(admin, deploy, "[y/N]");
  (await admin.socket("watch_terminal", { id: deploy.id })).ws.send(Buffer.from("y\r"));
  expect(await ended(admin, deploy)).toMatchObject({
    state: "ok",
    output: expect.stringContaining("6 of 6"),
  });
});

test("the demo ignores the real settings, starts no Claude, and leaves nothing behind", async () => {
  const real = tempDir();
  const bin = tempDir({ claude: "#!/bin/sh\n" });
  await using demo = await runDemo({
    TASK_UI_DATA: real,
    TASK_UI_WORKSPACE: real,
    TASK_UI_LISTEN: "127.0.0.2:0",
    TASK_UI_URL: "https://task.example.com",
    TASK_UI_CLAUDE: join(bin, "claude"),
  });
  expect(demo.url).toStartWith("http://127.0.0.1:");
  const admin = await demo.signIn("admin");
  expect(await admin.call("ask_prompt", { prompt: "Hello", wait: 50 })).toMatchObject({
    state: "failed",
    error: expect.stringContaining("switched off"),
  });

  await until(() => processesIn(demo.temp).length > 0);
  expect(await demo.end("SIGINT")).toBe(0);
  await until(() => processesIn(demo.temp).length === 0);
  expect([...readdirSync(demo.temp), ...readdirSync(real)]).toEqual([]);
});

test("a demo that cannot start says why, and leaves nothing behind", async () => {
  using taken = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
  const env = { TMPDIR: tempDir() };
  expect((await cli(["demo", "--listen", "127.0.0.2:0"], { env })).stderr).toContain("127.0.0.1 alone");
  const { code, stderr } = await cli(["demo", "--listen", `127.0.0.1:${taken.port}`], { env });
  expect([code, stderr]).toEqual([1, expect.stringContaining("the port is taken")]);
  expect(readdirSync(env.TMPDIR)).toEqual([]);
});
