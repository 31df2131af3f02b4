import { startBinary } from "#tests/support/binary.ts";
import { until } from "#tests/support/until.ts";
import { cpuTime, median, medianTime, residentMemory, timeOnce } from "../measure.ts";
import { seedSchedules } from "../seeds/workflows.ts";
import type { Report, Suite } from "../suite.ts";
import { costOf } from "../walk/cost.ts";

const files = { "app/scripts/noop": "#!/bin/sh\n" };
const noOp = { folder: "app", job: "noop" };
const stepCount = 100;

async function stepCost(report: Report): Promise<void> {
  await using server = await startBinary({ files });
  const { tool } = await server.user("agent", { role: "runner", mcp: true }).mcp();
  await tool("create_workflow", { name: "long", steps: Array(stepCount).fill({ kind: "job", ...noOp }) });

  const added: number[] = [];
  const whole: number[] = [];
  const alone: number[] = [];
  for (let round = 0; round < 3; round++) {
    alone.push(await medianTime(30, () => tool("run_job", { ...noOp, wait: 30 })));
    let id = "";
    const time = await timeOnce(async () => {
      const run = await tool("run_workflow", { workflow: "long", wait: 120 });
      if (run.state !== "ok") throw new Error(`the workflow ended ${run.state}: ${run.error}`);
      id = run.id;
    });
    // A run lasts from its row being made to its job's exit; all else is laid at the workflow's door.
    const inRuns = server.db.$client
      .query<{ total: number }, [string]>(
        `SELECT sum(unixepoch(r.ended_at, 'subsec') - unixepoch(r.created_at, 'subsec')) * 1000 AS total
         FROM workflow_steps s JOIN runs r ON r.id = s.ref WHERE s.workflow_run_id = ?`,
      )
      .get(id);
    whole.push(time / stepCount);
    added.push((time - Number(inRuns?.total)) / stepCount);
  }
  report({
    name: "A workflow's time outside its runs, for each of 100 steps",
    value: median(added),
    unit: "ms",
    goal: 3,
  });
  report({
    name: "A no-op step with its run",
    value: median(whole),
    unit: "ms",
    goal: 20,
    baseline: { name: "the job by run_job", value: median(alone) },
  });
}

/** The largest plan: nine nested workflows of 100 jobs each, in 900 folders, all ready at once. */
async function widestPlan(report: Report): Promise<void> {
  const folders = Array.from({ length: 900 }, (_, index) => `team${index % 9}/app${index}`);
  await using server = await startBinary({
    files: Object.fromEntries(folders.map((folder) => [`${folder}/scripts/wait`, "#!/bin/sh\nsleep 60\n"])),
  });
  const [editor, starter] = [
    server.user("editor", { role: "runner" }),
    server.user("starter", { role: "runner" }),
  ];
  await server.admin.call("outline_folders");
  const nested = [];
  for (const [name, own] of Map.groupBy(folders, (folder) => folder.slice(0, 5))) {
    const steps = own.map((folder) => ({ kind: "job", folder, job: "wait", needs: [] }));
    await editor.call("create_workflow", { name, steps });
    nested.push({ kind: "workflow", workflow: name, needs: [] });
  }
  await editor.call("create_workflow", { name: "all", steps: nested });

  const stalls = { opening: [] as number[], starting: [] as number[], stopping: [] as number[] };
  for (let round = 0; round < 3; round++) {
    let id = "";
    const works = {
      opening: () => starter.call("outline_workflow", { workflow: "all" }),
      async starting(): Promise<void> {
        ({ id } = await starter.call("run_workflow", { workflow: "all" }));
        await Bun.sleep(2000);
      },
      async stopping(): Promise<void> {
        await starter.call("stop_workflow_run", { id });
        await until(
          () =>
            server.db.$client.query("SELECT 1 FROM workflow_runs WHERE ended_at IS NULL").all().length === 0,
        );
      },
    };
    for (const name of Object.keys(works) as Array<keyof typeof works>)
      stalls[name].push((await costOf(server, works[name])).stall);
  }
  for (const [name, times] of Object.entries(stalls))
    report({
      name: `Longest stall: ${name} a workflow of 900 different jobs`,
      value: median(times),
      unit: "ms",
      goal: 50,
    });
}

async function idleCost(schedules: number): Promise<Record<"cpu" | "memory" | "page", number>> {
  await using server = await startBinary({ files });
  if (schedules > 0) {
    await server.admin.call("create_schedule", { ...noOp, cron: "0 0 29 2 *" });
    seedSchedules(server.db, schedules - 1);
  }
  await server.crash();
  await Bun.sleep(2000);
  const before = cpuTime(server.pid());
  await Bun.sleep(5000);
  const [cpu, memory] = [cpuTime(server.pid()) - before, residentMemory(server.pid())];
  return { cpu, memory, page: await medianTime(100, () => server.admin.call("list_schedules")) };
}

async function idleSchedules(report: Report): Promise<void> {
  const [none, many] = [await idleCost(0), await idleCost(10_000)];
  const baseline = (value: number) => ({ name: "no schedule", value });
  report({
    name: "10,000 schedules: CPU time in 5 idle seconds",
    value: many.cpu,
    unit: "ms",
    baseline: baseline(none.cpu),
  });
  report({
    name: "10,000 schedules: idle memory",
    value: many.memory,
    unit: "MiB",
    goal: 65,
    baseline: baseline(none.memory),
  });
  report({ name: "10,000 schedules: a page of 50", value: many.page, unit: "ms", goal: 10 });
}

export default {
  async run(report): Promise<void> {
    await stepCost(report);
    await widestPlan(report);
    await idleSchedules(report);
  },
} satisfies Suite;
