import { expect, test } from "bun:test";
import { day, fromNow } from "#lib/time.ts";
import { startServer } from "#tests/support/server.ts";
import { seedRuns } from "../../../scripts/bench/seeds/runs.ts";

test("the chart counts exactly the runs that its reader sees, from the time that it names", async () => {
  await using server = await startServer();
  const sqlite = server.services.db.$client;
  seedRuns(server.services.db, 30_000, [server.user("ann").id]);
  // One folder that was very busy and then fell quiet.
  sqlite.run("UPDATE runs SET path = 'f8' WHERE seq < 15000");
  const rows = sqlite.query("SELECT path, state, created_at AS at FROM runs").all();
  const since = fromNow(-5 * day);

  const half = Array.from({ length: 500 }, (_, index) => `f${index + 100}`);
  for (const [index, folders] of [null, ["f7"], ["f8"], half].entries()) {
    const reader = server.user(`reader${index}`, { folders });
    const { buckets, completeSince } = await reader.call("get_run_stats", { since, buckets: 6 });
    const seen = rows.filter(({ path }) => folders?.includes(path.split("/")[0]) ?? true);
    const counted = seen.filter(({ at }) => at >= (completeSince ?? since));
    expect(counted.length).toBeWithin(Math.min(seen.length, 5000), 15_000);
    for (const state of ["ok", "failed"]) {
      const total = buckets.reduce((sum, bucket) => sum + bucket[state], 0);
      expect(total).toBe(counted.filter((row) => row.state === state).length);
    }
  }
});

test("a run on an unmerged branch is not a job's last result, nor part of its usual duration", async () => {
  await using server = await startServer({ files: { "f919/Makefile": "job0:\n" } });
  const { db, runHistory } = server.services;
  seedRuns(db, 3, [server.user("ann").id]);
  db.$client.run(`
    UPDATE runs SET path = 'f919', started_at = '2027-01-01T00:00:00.000Z', ended_at = '2027-01-01T00:00:02.000Z';
    UPDATE runs SET origin = '{"kind":"schedule","id":"1"}' WHERE seq = 1;
    UPDATE runs SET origin = '{"kind":"branch-check","id":"1"}', ended_at = '2027-01-01T01:00:00.000Z' WHERE seq > 1`);

  const { folders } = await server.admin.call("list_jobs");
  expect(folders[0].jobs[0].lastRun.id).toEndWith("01");
  expect(runHistory.usualDuration("f919", "job0")).toBe(2000);
  expect((await server.admin.call("list_runs")).runs).toHaveLength(3);
});
