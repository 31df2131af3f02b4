import { expect, test } from "bun:test";
import { renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { day, hour } from "#lib/time.ts";
import { startBinary } from "#tests/support/binary.ts";
import { tempDir } from "#tests/support/files.ts";
import { ended, startScript, untilOutput } from "#tests/support/runs.ts";
import { lacks, tool } from "#tests/support/tools.ts";
import { until } from "#tests/support/until.ts";
import { listAll } from "./support.ts";

/** A server with a wall clock of its own, and a schedule that fires each second. */
async function startWithClock() {
  const file = join(tempDir({ offset: "+0" }), "offset");
  // The wrapper fails if an earlier process of its ID has left a semaphore behind.
  const library = await until(() => Bun.$`${tool("faketime")} -m -f +0 printenv LD_PRELOAD`.text());
  const env = {
    LD_PRELOAD: library.trim(),
    FAKETIME_TIMESTAMP_FILE: file,
    FAKETIME_NO_CACHE: "1",
    FAKETIME_DONT_FAKE_MONOTONIC: "1",
  };
  const server = await startBinary({ env, files: { "scripts/tick": "#!/bin/sh\n" } });
  const { id } = await server.admin.call("create_schedule", {
    folder: "_",
    job: "tick",
    cron: "* * * * * *",
  });
  const firings = () => listAll(server.admin, "list_schedule_firings", { id });
  const firesAt = (offset: number) =>
    until(async () =>
      (await firings()).some(
        ({ outcome, dueAt }) =>
          outcome === "fired" && Math.abs(Date.parse(dueAt) - Date.now() - offset) < hour,
      ),
    );
  await firesAt(0);
  function setClock(offset: string) {
    writeFileSync(`${file}.new`, offset);
    renameSync(`${file}.new`, file);
  }
  return { ...server, firings, firesAt, setClock };
}

const clockTest = test.skipIf(lacks("faketime"));

clockTest("a jump forward is one missed entry, ends old sign-ins, and leaves runs alone", async () => {
  await using server = await startWithClock();
  const { admin } = server;
  const browser = await server.signIn("admin");
  const run = await startScript(admin, "echo ready; read line");
  await untilOutput(admin, run, "ready");

  server.setClock("+40d");
  await server.firesAt(40 * day);
  const firings = await server.firings();
  expect(firings.filter(({ outcome }) => outcome === "missed")).toHaveLength(1);
  expect(firings.length).toBeLessThan(100);
  expect(await browser.refusal("whoami")).toStartWith("401");

  (await admin.socket("watch_terminal", { id: run.id })).ws.send(Buffer.from("\r"));
  expect((await ended(admin, run)).state).toBe("ok");
  // A supervisor has the real clock, so this run ends 40 days before it starts.
  await ended(admin, await startScript(admin, "true"));
  const stats = await admin.call("get_run_stats", { since: new Date(Date.now() + 39 * day).toISOString() });
  expect(JSON.stringify([stats, await admin.call("get_folder", { folder: "_" })])).not.toMatch(/":-\d/);
});

clockTest.each(["up", "down"])(
  "after a jump back while the server is %s, schedules fire and people sign in",
  async (state) => {
    await using server = await startWithClock();
    await server.signIn("admin");
    await (state === "up" ? server.setClock("-2d") : server.crash(() => server.setClock("-2d")));
    await server.signIn("admin");
    await server.firesAt(-2 * day);
  },
);

clockTest("after a small step back no time fires twice", async () => {
  await using server = await startWithClock();
  const before = (await server.firings()).length;
  server.setClock("-2");
  await until(async () => (await server.firings()).length > before + 1);
  const times = (await server.firings()).map(({ dueAt }) => dueAt);
  expect(times).toEqual([...new Set(times)].sort().reverse());
});
