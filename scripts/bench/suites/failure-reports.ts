import { startBinary, type TestBinary } from "#tests/support/binary.ts";
import type { Json } from "#tests/support/caller.ts";
import { git } from "#tests/support/git.ts";
import { ended } from "#tests/support/runs.ts";
import { until } from "#tests/support/until.ts";
import { median, medianTime, sample } from "../measure.ts";
import type { Report, Suite } from "../suite.ts";

const script = '#!/bin/sh\nseq 200\nexit "$1"\n';
const rounds = 40;
const manyFailures = 500;

async function run({ admin }: TestBinary, job: string, code: number): Promise<Json> {
  return ended(admin, await admin.call("start_run", { folder: "shop", job, args: [`${code}`] }), 1);
}

const delivered = ({ db }: TestBinary): Promise<boolean> =>
  until(() => !db.$client.query("SELECT 1 FROM report_queue").get());

/** From the moment that the command ended to the task's own time of creation. */
async function failureToTask(server: TestBinary, report: Report): Promise<void> {
  const times: number[] = [];
  for (let round = 0; round < rounds; round++) {
    await run(server, `job${round}`, 0);
    git(`${server.workspace}/shop`, "commit", "--allow-empty", "-m", `Change ${round}`);
    const { id, endedAt } = await run(server, `job${round}`, 1);
    await delivered(server);
    const [{ taskId }] = (await server.admin.call("get_run_reports", { id })).reports;
    const { createdAt } = await server.admin.call("get_task", { projectId: "SHOP", taskId });
    times.push(Date.parse(createdAt) - Date.parse(endedAt));
  }
  report({ name: "A job's failure to its task", value: median(times), unit: "ms", goal: 50 });
}

/** By turns, so that both meet the same load. */
async function addedToRun(server: TestBinary, report: Report): Promise<void> {
  const times = await sample(4 * rounds, (index) => run(server, index % 2 ? "reported" : "plain", 0));
  const of = (parity: number): number => median(times.filter((_, index) => index % 2 === parity));
  const baseline = { name: "one that does not", value: of(0) };
  report({ name: "A passing run of a job that reports", value: of(1), unit: "ms", baseline });
}

async function endlessFailure(server: TestBinary, report: Report): Promise<void> {
  let last: Json;
  for (let failure = 0; failure < manyFailures; failure++) last = await run(server, "reported", 1);
  await delivered(server);
  const [{ taskId, failures }] = (await server.admin.call("get_run_reports", { id: last.id })).reports;
  if (failures !== manyFailures) throw new Error(`the task counts ${failures} failures`);
  const { comments } = await server.admin.call("list_task_comments", { taskId });
  const name = `Its task after ${manyFailures} failures in a row`;
  report({ name, value: comments.length, unit: "comments", goal: Math.floor(Math.log2(manyFailures)) });

  const value = await medianTime(100, () => server.admin.call("list_failure_reports", { folder: "shop" }));
  report({ name: `A folder's ${rounds + 1} open reports`, value, unit: "ms", goal: 10 });
}

export default {
  async run(report): Promise<void> {
    const reporting = ["reported", ...Array.from({ length: rounds }, (_, round) => `job${round}`)];
    const files = Object.fromEntries(["plain", ...reporting].map((job) => [`shop/scripts/${job}`, script]));
    await using server = await startBinary({ files });
    for (const args of [["init"], ["add", "."], ["commit", "-m", "First"]])
      git(`${server.workspace}/shop`, ...args);
    await server.admin.call("create_project", { name: "Shop", key: "SHOP", folders: ["shop"] });
    const jobs = Object.fromEntries(reporting.map((job) => [job, { reportTo: "SHOP" }]));
    await server.admin.call("update_folder_settings", { folder: "shop", jobs });

    await addedToRun(server, report);
    await failureToTask(server, report);
    await endlessFailure(server, report);
  },
} satisfies Suite;
