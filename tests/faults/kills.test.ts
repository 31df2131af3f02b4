import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { startBinary } from "#tests/support/binary.ts";
import { until } from "#tests/support/until.ts";
import { exitCodeOf, loadFiles, mixedLoad, stepsPerWorkflow } from "./load.ts";
import { listAll, report, sized, timeLimit } from "./support.ts";

const kills = sized(8, 200);

test(
  `${kills} times kill -9 under mixed load: nothing is lost, and nothing runs twice`,
  async () => {
    await using server = await startBinary({ files: loadFiles });
    const { admin, db } = server;
    const { projectId, work, acknowledged } = await mixedLoad(admin);
    const schedule = await admin.call("create_schedule", { folder: "app", job: "tick", cron: "* * * * * *" });

    const refusals = [];
    let cutOff = 0;
    let isOver = false;
    const lanes = [...Object.values(work), work.runs, work.runs].map(async (once) => {
      while (!isOver) {
        await once().catch((error) =>
          /^\d{3} /.test(error.message) ? refusals.push(error.message) : cutOff++,
        );
        await Bun.sleep(15);
      }
    });
    try {
      // However slow the machine, every kind of work has begun.
      await until(() => Object.values(acknowledged).every(({ size }) => size > 0));
      for (const pause of await fc.sample(fc.noBias(fc.nat(400)), { numRuns: kills })) {
        // Each kill falls into a server that is at work.
        const written = acknowledged.artifacts.size;
        await until(() => acknowledged.artifacts.size > written);
        await Bun.sleep(pause);
        await server.crash();
      }
    } finally {
      isOver = true;
      await Promise.all(lanes);
    }
    await admin.call("update_schedule", { id: schedule.id, paused: true });
    const column = (sql: string) => db.$client.query(sql).values().flat();
    const live = "SELECT id FROM live_runs UNION ALL SELECT id FROM workflow_runs WHERE ended_at IS NULL";
    await until(() => column(live).length === 0, 120);
    expect(refusals).toEqual([]);
    expect(cutOff).toBeGreaterThanOrEqual(kills);

    for (const [id, number] of acknowledged.notes)
      expect((await admin.call("get_note", { id })).body).toBe(`note ${number}`);
    for (const [taskId, number] of acknowledged.tasks)
      expect((await admin.call("get_task", { projectId, taskId })).name).toBe(`task ${number}`);
    for (const [path, number] of acknowledged.artifacts)
      expect((await admin.call("read_artifact", { path })).content).toBe(`artifact ${number}`);
    for (const [id, number] of acknowledged.runs) {
      const exitCode = exitCodeOf(number);
      const truth = { state: exitCode ? "failed" : "ok", exitCode, output: `run ${number}` };
      expect(await admin.call("get_run", { id })).toMatchObject(truth);
    }

    // Whether or not its caller heard of it, each stored run ran exactly once, and no other did.
    const runs = await listAll(admin, "list_runs");
    const trace = readFileSync(join(server.workspace, "app/trace"), "utf8").trim().split("\n");
    expect(trace.toSorted()).toEqual(runs.map(({ id }) => id).sort());
    expect(runs.filter(({ state, exitCode }) => state !== "ok" && exitCode !== 7)).toEqual([]);

    const workflows = await listAll(admin, "list_workflow_runs", { workflow: "outer" });
    expect(workflows.filter(({ state }) => state !== "ok")).toEqual([]);
    expect(workflows.map(({ id }) => id)).toEqual(expect.arrayContaining([...acknowledged.workflows.keys()]));
    expect(runs.filter(({ job }) => job === "step")).toHaveLength(workflows.length * stepsPerWorkflow);

    const firings = await listAll(admin, "list_schedule_firings", { id: schedule.id, outcome: "fired" });
    expect(runs.filter(({ job }) => job === "tick")).toHaveLength(
      new Set(firings.map(({ dueAt }) => dueAt)).size,
    );

    expect(column("PRAGMA integrity_check")).toEqual(["ok"]);
    expect(column("PRAGMA foreign_key_check")).toEqual([]);
    expect(server.log()).not.toMatch(/error/i);
    const sizes = Object.entries(acknowledged).map(([kind, { size }]) => [kind, size]);
    report({ kills, acknowledged: Object.fromEntries(sizes), runs: runs.length, firings: firings.length });
  },
  timeLimit,
);
