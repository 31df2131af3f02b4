import { rm } from "node:fs/promises";
import { join } from "node:path";
import { formatBytes } from "#lib/bytes.ts";
import { startBinary } from "#tests/support/binary.ts";
import { writeFiles } from "#tests/support/files.ts";
import { tool } from "#tests/support/tools.ts";
import { until } from "#tests/support/until.ts";
import { median, medianTime, timeOnce } from "../measure.ts";
import { largestJobFiles, workspaceFiles } from "../seeds/folders.ts";
import type { Report, Suite } from "../suite.ts";
import { costOf, medianCost } from "../walk/cost.ts";

const folderCount = 1000;

async function manyFolders(report: Report): Promise<void> {
  await using server = await startBinary({ files: workspaceFiles(folderCount) });
  const { admin, workspace } = server;
  async function outline(): Promise<void> {
    const { folders } = await admin.call("outline_folders");
    if (folders.length !== folderCount) throw new Error(`found ${folders.length} folders`);
  }

  const list = (): unknown => Bun.$`${tool("task")} --list`.cwd(join(workspace, "f0")).quiet();
  const baseline = { name: "task --list, for one folder", value: await medianTime(20, list) };

  const colds: number[] = [];
  for (let round = 0; round < 5; round++) {
    await server.crash();
    colds.push(await timeOnce(outline));
  }
  const unit = "ms";
  report({
    name: "1,000 folders' jobs, first answer after a start",
    value: median(colds),
    unit,
    goal: 500,
    baseline,
  });
  report({
    name: "1,000 folders' jobs, warm",
    value: await medianTime(100, outline),
    unit,
    goal: 10,
    baseline,
  });

  const mcp = await server.user("agent", { mcp: true }).mcp();
  const one = await medianTime(200, () => mcp.tool("list_jobs", { folder: "f0" }));
  report({ name: "list_jobs for one of them", value: one, unit, baseline });
  const page = await medianTime(100, () => mcp.tool("list_jobs"));
  report({ name: "list_jobs, a full page", value: page, unit, goal: 10, baseline });

  const delays: number[] = [];
  for (let round = 0; round < 3; round++) {
    writeFiles(workspace, { "f1/Makefile": `added${round}:\n` });
    const shows = async (): Promise<boolean> =>
      (await admin.call("list_jobs", { folder: "f1" })).folders[0].jobs[0].id === `added${round}`;
    delays.push(await timeOnce(() => until(shows)));
  }
  report({ name: "A change on disk shows, at worst", value: Math.max(...delays), unit, goal: 2000 });
}

async function largestFiles(report: Report): Promise<void> {
  await using server = await startBinary({ files: { "app/README": "" } });
  for (const [name, text] of Object.entries(largestJobFiles())) {
    const costs = [];
    for (let round = 0; round < 5; round++) {
      const file = join(server.workspace, "app", name);
      costs.push(
        await costOf(server, async () => {
          await Bun.write(file, text);
          const { jobs, errors } = await server.admin.call("get_folder", { folder: "app" });
          if (jobs.length < 1000) throw new Error(`${name}: ${JSON.stringify(errors)}`);
        }),
      );
      await rm(file);
    }
    report({
      name: `Longest stall: listing a changed ${name} of ${formatBytes(text.length)}`,
      value: medianCost(costs).stall ?? Number.NaN,
      unit: "ms",
      goal: 50,
    });
  }
}

export default {
  tools: ["task"],
  async run(report): Promise<void> {
    await manyFolders(report);
    await largestFiles(report);
  },
} satisfies Suite;
