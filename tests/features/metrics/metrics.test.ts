import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Caller } from "#tests/support/caller.ts";
import { writeFiles } from "#tests/support/files.ts";
import { filesHolding } from "#tests/support/leaks.ts";
import { startServer, type TestServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";
import { job, runToEnd, saveWorkflow } from "#tests/support/workflows.ts";
import { root } from "../../../scripts/build.ts";

const files = { "vault/Makefile": "pass:\n\t@true\nfail:\n\t@false\nlong:\n\t@sleep 300\n" };

async function turnOn({ url, admin }: TestServer) {
  const scraper = Caller.bearer(url, (await admin.call("create_metrics_token")).token);
  const text = async () => (await scraper.fetch("/metrics")).text();
  /** Values by series, without the prefix. */
  async function scrape() {
    const samples = (await text()).matchAll(/^(?:task_ui_)?([^#\n].*) (\S+)$/gm);
    return Object.fromEntries(samples.map(([, series, value]) => [series, Number(value)]));
  }
  return { scraper, text, scrape };
}

test("metrics are off until an admin makes their token, which alone reads them and reads nothing else", async () => {
  await using server = await startServer();
  const status = async (caller: Caller) =>
    (await caller.fetch("/metrics", { headers: { host: "scraped.test" } })).status;
  expect(await status(server.admin)).toBe(404);

  const { scraper: old } = await turnOn(server);
  const { scraper } = await turnOn(server);
  expect((await server.admin.call("get_metrics_status")).scrapedAt).toBeNull();
  for (const other of [old, server.admin, server.anonymous, await server.signIn("admin")]) {
    expect(await status(other)).toBe(401);
  }
  await server.restart();
  expect(await status(scraper)).toBe(200);
  expect((await server.admin.call("get_metrics_status")).scrapedAt).toBeString();
  expect(await scraper.refusal("whoami")).toStartWith("401");
  expect(filesHolding(server.dataDir, scraper.token)).toEqual([]);

  await server.admin.call("remove_metrics_token");
  expect(await status(scraper)).toBe(404);
});

test("runs are counted by state, with the queue, the slots and their times", async () => {
  await using server = await startServer({ files });
  const { scrape, text } = await turnOn(server);
  const start = (job: string) => server.admin.call("start_run", { folder: "vault", job });
  const ended = ({ id }) => server.admin.call("get_run", { id, wait: 60 });
  await server.admin.call("update_run_settings", { slots: 1 });
  await ended(await start("fail"));
  const [long, waiting] = [await start("long"), await start("pass")];

  await until(async () => (await scrape())['runs{state="running"}'] === 1);
  const busy = await scrape();
  expect(busy).toMatchObject({
    'runs{state="queued"}': 1,
    'runs_ended_total{state="failed"}': 1,
    'runs_ended_total{state="ok"}': 0,
    run_slots: 1,
    run_slots_used: 1,
    run_queue_used: 1,
  });
  expect(busy.oldest_queued_run_age_seconds).toBeGreaterThan(0);

  await server.admin.call("kill_run", { id: long.id });
  await ended(waiting);
  const { startedAt, endedAt } = server.services.runs.byId(waiting.id);
  expect(await scrape()).toMatchObject({
    'runs{state="running"}': 0,
    'runs_ended_total{state="killed"}': 1,
    'run_duration_seconds_sum{state="ok"}': (Date.parse(endedAt) - Date.parse(startedAt)) / 1000,
    run_wait_seconds_count: 3,
    run_slots_used: 0,
    oldest_queued_run_age_seconds: 0,
  });
  expect(await text()).not.toContain("vault");
});

test("a workflow or a job that was removed is no longer counted as failing", async () => {
  await using server = await startServer({ files });
  const { scrape } = await turnOn(server);
  await saveWorkflow(server.admin, "ship", job("fail", { folder: "vault" }));
  await runToEnd(server.admin, "ship");
  expect((await scrape()).failing_jobs).toBe(2);
  await server.admin.call("delete_workflow", { workflow: "ship" });
  expect((await scrape()).failing_jobs).toBe(1);
  writeFiles(server.workspace, { "vault/Makefile": "pass:\n\t@true\n" });
  expect((await scrape()).failing_jobs).toBe(0);
  writeFiles(server.workspace, files);
  expect((await scrape()).failing_jobs).toBe(1);
  rmSync(join(server.workspace, "vault"), { recursive: true });
  expect((await scrape()).failing_jobs).toBe(0);
});

test("requests and tool calls are counted by route and tool, and no input makes a new series", async () => {
  await using server = await startServer();
  const { scrape } = await turnOn(server);
  const { tool } = await server.user("agent", { mcp: true }).mcp();
  async function wander(word: string) {
    await server.admin.refusal("get_run", { id: word });
    await server.anonymous.fetch(`/api/${word}`);
    await server.anonymous.fetch(`/${word}`, { method: "PATCH" });
    await tool("whoami");
    await expect(tool("get_run", { id: word })).rejects.toThrow("404");
    await expect(tool(word)).rejects.toThrow("there is no tool");
    await scrape();
    return scrape();
  }
  const [first, second] = [await wander("one"), await wander("two")];
  expect(Object.keys(second)).toEqual(Object.keys(first));
  expect(second).toMatchObject({
    'http_requests_total{route="GET /api/runs/:id",status="404"}': 2,
    'http_requests_total{route="other",status="404"}': 4,
    'http_request_duration_seconds_count{route="GET /api/runs/:id"}': 2,
    'tool_calls_total{tool="whoami",outcome="ok"}': 2,
    'tool_calls_total{tool="get_run",outcome="not_found"}': 2,
    'tool_call_duration_seconds_count{tool="whoami"}': 2,
  });
});

test("a stall of the event loop shows", async () => {
  await using server = await startServer();
  const { scrape } = await turnOn(server);
  const stalls = async () => {
    const now = await scrape();
    return now.event_loop_delay_seconds_count - now['event_loop_delay_seconds_bucket{le="0.25"}'];
  };
  await until(async () => (await scrape()).event_loop_delay_seconds_count > 0);
  const before = await stalls();
  Bun.sleepSync(300);
  await until(async () => (await stalls()) > before);
});

test("the manual names every metric, and no other", async () => {
  await using server = await startServer();
  const { text } = await turnOn(server);
  const manual = readFileSync(join(root, "docs/monitoring.md"), "utf8");
  const named = manual
    .match(/\b(task_ui|process)_\w+/g)
    .map((name) => name.replace(/_(bucket|sum|count)$/, ""));
  expect(new Set(named)).toEqual(new Set((await text()).match(/(?<=^# TYPE )\w+/gm)));
});
