import { join } from "node:path";
import { startBinary } from "#tests/support/binary.ts";
import { tempDir, writeFiles } from "#tests/support/files.ts";
import { medianTime, timeOnce } from "../measure.ts";
import { type Size, sizes, startSeeded } from "../seeds/instance.ts";
import type { Report, Suite } from "../suite.ts";

const lanes = 8;
const noOp = "#!/bin/sh\n";

/** Confining a run takes a rule for each entry beside the path to the data, so their number is set here. */
function fillHome(home: string, entries: number): void {
  writeFiles(home, Object.fromEntries(Array.from({ length: entries }, (_, index) => [`file${index}`, ""])));
}

async function noOpJobs(report: Report): Promise<void> {
  // Whatever lies in /tmp would count too.
  process.env.TMPDIR = "/var/tmp";
  const home = tempDir();
  fillHome(home, 100);
  const files = Object.fromEntries(
    Array.from({ length: lanes }, (_, lane) => [`app/scripts/job${lane}`, noOp]),
  );
  await using server = await startBinary({ files, dataDir: join(home, "data"), env: { HOME: home } });
  const { tool } = await server.user("agent", { role: "runner", mcp: true }).mcp();
  async function run(lane: number): Promise<void> {
    const { state } = await tool("run_job", { folder: "app", job: `job${lane}`, wait: 30 });
    if (state !== "ok") throw new Error(`a no-op job ended ${state}`);
  }

  async function bareJob(): Promise<void> {
    const child = Bun.spawn([`${server.workspace}/app/scripts/job0`], { terminal: {} });
    await child.exited;
    child.terminal?.close();
  }
  async function inLanes(work: (lane: number) => Promise<void>): Promise<number> {
    const each = 50;
    const lane = async (index: number): Promise<void> => {
      for (let round = 0; round < each; round++) await work(index);
    };
    return (
      (lanes * each * 1000) /
      (await timeOnce(() => Promise.all(Array.from({ length: lanes }, (_, index) => lane(index)))))
    );
  }

  // A run starts the runtime for its supervisor, and once more to confine itself.
  const runtime = await medianTime(100, () => Bun.spawnSync([process.execPath, "-e", "0"]));
  const job = await medianTime(200, bareJob);
  for (const [kind, starts, goal] of [
    ["confined", 2, 20],
    ["unconfined", 1, 15],
  ] as const) {
    await server.admin.call("update_confinement", { unconfinedFolders: kind === "confined" ? [] : ["app"] });
    const name = `the job and ${starts} × an empty Bun program`;
    report({
      name: `No-op job over MCP, asked to answered, ${kind}`,
      value: await medianTime(200, () => run(0)),
      unit: "ms",
      goal,
      baseline: { name, value: job + starts * runtime },
    });
    const floor = await inLanes(async () => {
      for (let start = 0; start < starts; start++) await Bun.spawn([process.execPath, "-e", "0"]).exited;
      await bareJob();
    });
    report({
      name: `No-op jobs, 8 at once, ${kind}`,
      value: await inLanes(run),
      unit: "runs/s",
      goal: 80,
      baseline: { name, value: floor },
    });
  }

  await server.admin.call("update_confinement", { unconfinedFolders: [] });
  const baseline = { name: "with 100", value: await inLanes(run) };
  fillHome(home, 1000);
  const name = "No-op jobs, 8 at once, confined, with 1,000 entries beside the data";
  report({ name, value: await inLanes(run), unit: "runs/s", baseline });
}

const values = {
  folder: ["f7", "f7/docs", "none"],
  job: ["job3", "none"],
  state: ["ok", "killed", "stopped"],
  user: ["user1", "idle"],
};

/** Every combination of filters, those that match nothing among them, on the first page and a deep one. */
function everyFilter(count: number): object[] {
  const choices = Object.entries({ ...values, cursor: [String(count / 2)] });
  return choices.reduce<object[]>(
    (filters, [name, options]) =>
      filters.flatMap((filter) => [filter, ...options.map((value) => ({ ...filter, [name]: value }))]),
    [{}],
  );
}

async function historyTimes(size: Size): Promise<Record<"usual" | "worst" | "limited", number>> {
  await using server = await startSeeded(size);
  const limited = server.user("limited");

  async function worst(caller: typeof limited): Promise<number> {
    const times = [];
    for (const filter of everyFilter(sizes[size].runs))
      times.push({ filter, time: await medianTime(5, () => caller.call("list_runs", filter)) });
    const slowest = times.reduce((a, b) => (b.time > a.time ? b : a));
    return medianTime(20, () => caller.call("list_runs", slowest.filter));
  }
  const viewer = server.user("viewer");
  return {
    usual: await medianTime(300, () => viewer.call("list_runs")),
    worst: await worst(viewer),
    limited: await worst(limited),
  };
}

async function history(report: Report): Promise<void> {
  const [small, large] = [await historyTimes("small"), await historyTimes("large")];
  const rows = {
    usual: "first page",
    worst: "slowest of all filters",
    limited: "the same for a user limited to three folders",
  };
  for (const [key, name] of Object.entries(rows) as Array<[keyof typeof rows, string]>) {
    report({
      name: `History of 1,000,000 runs: ${name}`,
      value: large[key],
      unit: "ms",
      goal: 3,
      baseline: { name: "1,000 runs", value: small[key] },
    });
  }
}

export default {
  async run(report): Promise<void> {
    await noOpJobs(report);
    await history(report);
  },
} satisfies Suite;
