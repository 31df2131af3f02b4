import { startBinary, type TestBinary } from "#tests/support/binary.ts";
import type { Json } from "#tests/support/caller.ts";
import { commitAll } from "#tests/support/git.ts";
import { startNomad, type TestNomad } from "#tests/support/nomad.ts";
import { until } from "#tests/support/until.ts";
import { apiP99, cpuTime, timeOnce } from "../measure.ts";
import type { Report, Suite } from "../suite.ts";

const queued = 200;
const jobs = Array.from({ length: queued }, (_, index) => `job${index}`);
const mean = (values: number[]): number => Math.sumPrecise(values) / values.length;
const needs = { folder: "app", driver: "raw_exec", cpu: 100, memory: 64 };

/** A batch job of `true`, from its registration until Nomad says that it is complete. */
async function bareJob(nomad: TestNomad): Promise<void> {
  const ID = crypto.randomUUID();
  const task = {
    Name: "run",
    Driver: "raw_exec",
    Config: { command: "/bin/true" },
    LogConfig: { Disabled: true },
  };
  const Job = { ID, Type: "batch", TaskGroups: [{ Name: "run", Tasks: [task] }] };
  let index = (await nomad.api("POST", "jobs", { Job })).JobModifyIndex;
  for (;;) {
    const [allocation] = await nomad.api("GET", `job/${ID}/allocations?index=${index}`);
    if (allocation?.ClientStatus === "complete") return;
    index = allocation?.ModifyIndex ?? index;
  }
}

async function noOp(server: TestBinary, nomad: TestNomad, report: Report): Promise<void> {
  const { tool } = await server.user("agent", { role: "runner", mcp: true }).mcp();
  async function run(): Promise<void> {
    const { state, error } = await tool("run_job", { folder: "app", job: "job0", wait: 30 });
    if (state !== "ok") throw new Error(`a no-op job ended ${state}: ${error}`);
  }
  // An idle client reports once a second, which is most of both times. So the starts are spread evenly over that second.
  const rounds = 20;
  const apart = async (work: () => unknown, round: number): Promise<number> => {
    await Bun.sleep(1100 + (round * 1000) / rounds);
    return timeOnce(work);
  };
  const [ours, own]: [number[], number[]] = [[], []];
  for (let round = 0; round < rounds; round++) {
    ours.push(await apart(run, round));
    own.push(await apart(() => bareJob(nomad), round));
  }
  report({
    name: "No-op job on Nomad over MCP, asked to answered, mean",
    value: mean(ours),
    unit: "ms",
    goal: mean(own) + 200,
    baseline: { name: "a batch job of `true`, by Nomad's API", value: mean(own) },
  });
}

async function queue(server: TestBinary, nomad: TestNomad, report: Report): Promise<void> {
  const { admin } = server;
  const quiet = await apiP99(admin);
  await admin.call("set_placement", { ...needs, constraints: ["meta.open = yes"] });
  const runs: Json[] = [];
  for (const job of jobs) runs.push(await admin.call("start_run", { folder: "app", job }));
  const slow = { unit: "ms", goal: 20, baseline: { name: "with none", value: quiet } };
  report({ name: `API p99 with ${queued} runs queued on Nomad`, value: await apiP99(admin), ...slow });

  const cpuBefore = cpuTime(server.pid());
  const left = async (): Promise<boolean> =>
    (await admin.call("list_runs", { state: "queued" })).runs.length +
      (await admin.call("list_runs", { state: "running" })).runs.length >
    0;
  const time = await timeOnce(async () => {
    for (const { ID } of await nomad.api("GET", "nodes"))
      await nomad.api("POST", "client/metadata", { NodeID: ID, Meta: { open: "yes" } });
    for (const { id } of runs)
      await until(async () => (await admin.call("get_run", { id, wait: 50 })).endedAt, 300);
  });
  const failed = (await admin.call("list_runs", { state: "failed" })).runs;
  if (failed.length > 0 || (await left())) throw new Error(`not all runs passed: ${failed[0]?.error}`);
  report({
    name: "Working them off, with Nomad on the same cores",
    value: (queued * 1000) / time,
    unit: "runs/s",
  });
  report({
    name: "The server's CPU time for each",
    value: (cpuTime(server.pid()) - cpuBefore) / queued,
    unit: "ms",
  });
}

export default {
  tools: ["nomad"],
  async run(report): Promise<void> {
    await using nomad = await startNomad(["one", "two"]);
    await using server = await startBinary({
      files: Object.fromEntries(jobs.map((job) => [`app/scripts/${job}`, "#!/bin/sh\n"])),
    });
    commitAll(server.workspace);
    await server.admin.call("update_nomad_settings", { address: nomad.address, token: nomad.token });
    await server.admin.call("set_placement", needs);
    await noOp(server, nomad, report);
    await queue(server, nomad, report);
  },
} satisfies Suite;
