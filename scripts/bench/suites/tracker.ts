import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Readiness, readySql } from "#features/tasks/readiness.ts";
import { startBinary, type TestBinary } from "#tests/support/binary.ts";
import { tempDir } from "#tests/support/files.ts";
import { medianTime, timeOnce } from "../measure.ts";
import { type Size, sizes, startSeeded } from "../seeds/instance.ts";
import { sampleTask, seedTasks, wordOf } from "../seeds/tasks.ts";
import type { Report, Suite } from "../suite.ts";

const small = sizes.small.tasks;

type Work = "create" | "get" | "list" | "search";
type Figures = Record<Work | "bytesPerTool", number>;

/** A tool's name, and its arguments for the nth call. */
type Calls = Record<Work, [string, (index: number) => Record<string, unknown>]>;

const someTask = (index: number, count: number): number => 1 + ((index * 7919) % count);

/** From a word in nearly every task to one in a handful. */
const someWord = (index: number): string => wordOf(3 ** (index % 9));

/** Both servers get the same client, the same tasks and the same page sizes. */
async function measure(client: Client, calls: Calls, samples: number): Promise<Figures> {
  const time = (work: Work): Promise<number> =>
    medianTime(samples, async (index) => {
      const [name, argumentsOf] = calls[work];
      const result = await client.callTool({ name, arguments: argumentsOf(index) });
      if (result.isError) throw new Error(`${name} failed: ${JSON.stringify(result.content)}`);
    });
  const { tools } = await client.listTools();
  return {
    get: await time("get"),
    list: await time("list"),
    search: await time("search"),
    create: await time("create"),
    bytesPerTool: Buffer.byteLength(JSON.stringify(tools)) / tools.length,
  };
}

async function backlog(): Promise<Figures> {
  const cwd = tempDir();
  await Bun.$`git init -q && backlog init bench --defaults --integration-mode none && backlog config set remoteOperations false`
    .cwd(cwd)
    .quiet();
  for (let number = 1; number <= small; number++) {
    const { name, description, status } = sampleTask(number);
    const fields = `id: TASK-${number}\ntitle: ${name}\nstatus: ${status}\nassignee: []\ncreated_date: '2027-01-01 09:00'\nlabels: []\ndependencies: []\nordinal: ${number * 1000}`;
    const body = `## Description\n\n<!-- SECTION:DESCRIPTION:BEGIN -->\n${description}\n<!-- SECTION:DESCRIPTION:END -->`;
    writeFileSync(
      join(cwd, `backlog/tasks/task-${number} - ${name.replaceAll(" ", "-")}.md`),
      `---\n${fields}\n---\n\n${body}\n`,
    );
  }

  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command: "backlog", args: ["mcp", "start"], cwd }));
  const calls: Calls = {
    create: [
      "task_create",
      (index) => ({ title: sampleTask(-index).name, description: sampleTask(-index).description }),
    ],
    get: ["task_view", (index) => ({ id: `TASK-${someTask(index, small)}` })],
    list: ["task_list", () => ({ limit: 50 })],
    search: ["task_search", (index) => ({ query: someWord(index), limit: 20 })],
  };
  return measure(client, calls, 18).finally(() => client.close());
}

async function readBoard({ admin }: TestBinary, query: object): Promise<ArrayBuffer> {
  return (await admin.request("get_board", { projectId: "AB", ...query })).arrayBuffer();
}

/** The searches that the index serves least well. */
const hardSearches = [
  { query: wordOf(1).slice(0, 2) },
  { query: wordOf(1).slice(0, -1) },
  { query: `${wordOf(1)} ${wordOf(9000)}` },
  { query: [20, 30, 40, 50].map(wordOf).join(" ") },
  { query: `"${wordOf(1)} ${wordOf(300)}"` },
  { query: wordOf(1), archiveMode: "archived" },
  { query: wordOf(30), filters: { status: "Blocked" } },
  { query: wordOf(1), filters: { status: "Blocked", assigneeId: "me" } },
];

/** The filters that make a page of the board look furthest, and its plain first page. */
const boardPages = [
  {},
  { assignees: ["me"] },
  { query: wordOf(300) },
  { readiness: "blocked" },
  { readiness: "ready" },
];

const readyShares = ["as seeded", "nearly all blocked", "none ready"];

/** Leaves ever fewer tasks ready: all but the last ten that are, then none. */
async function timeReady(server: TestBinary, list: () => Promise<{ total: number }>): Promise<number[]> {
  const { db } = server;
  const times = [await medianTime(50, list)];
  // One in progress, and free of blockers and relatives, so that no cycle comes of it.
  const { taskId } = await server.admin.call("create_task", {
    projectId: "AB",
    name: "Gate",
    status: "In Progress",
  });
  for (const spared of [10, 0]) {
    db.atomically(() => {
      const blocked = db.$client.query(`INSERT INTO task_dependencies (task, blocker)
        SELECT seq, (SELECT seq FROM tasks WHERE id = ?) FROM tasks WHERE ${readySql} AND status = 'To Do'
        ORDER BY rank DESC LIMIT -1 OFFSET ? RETURNING task`);
      new Readiness(db).refresh(blocked.values(taskId, spared).flat() as number[], []);
    });
    const { total } = await list();
    if (total !== spared) throw new Error(`${total} tasks are ready, not ${spared}`);
    times.push(await medianTime(50, list));
  }
  return times;
}

async function ours(size: Size): Promise<Figures & { hardest: number; board: number; ready: number[] }> {
  await using server = await startSeeded(size);
  const { client, tool } = await server.user("agent").mcp("?project=AB");
  const count = sizes[size].tasks;
  const hard = [];
  for (const search of hardSearches) hard.push(await medianTime(20, () => tool("search_tasks", search)));
  const board = [];
  for (const page of boardPages) board.push(await medianTime(20, () => readBoard(server, page)));
  const calls: Calls = {
    create: ["create_task", (index) => ({ ...sampleTask(-index), status: undefined })],
    get: ["get_task", (index) => ({ taskId: `AB-${someTask(index, count)}` })],
    list: ["list_tasks", () => ({ limit: 50 })],
    search: ["search_tasks", (index) => ({ query: someWord(index), limit: 20 })],
  };
  const figures = await measure(client, calls, 450);
  const ready = await timeReady(server, () => tool("list_tasks", { ready: true }));
  return { ...figures, hardest: Math.max(...hard), board: Math.max(...board), ready };
}

async function tools(report: Report): Promise<void> {
  const [peer, few, many] = [await backlog(), await ours("small"), await ours("large")];
  const unit = "ms";
  for (const work of ["create", "get", "list", "search"] as const) {
    const baseline = { name: "Backlog.md", value: peer[work] };
    report({
      name: `Task ${work} over MCP, 2,000 tasks`,
      value: few[work],
      unit,
      goal: peer[work] / 100,
      baseline,
    });
    report({
      name: `Task ${work} over MCP, 200,000 tasks`,
      value: many[work],
      unit,
      goal: work === "search" ? 10 : few[work] * 2,
      baseline: { name: "2,000 tasks", value: few[work] },
    });
  }
  const page = (name: string, time: (figures: typeof few) => number): void =>
    report({
      name: `${name}, 200,000 tasks`,
      value: time(many),
      unit,
      goal: 10,
      baseline: { name: "2,000 tasks", value: time(few) },
    });
  page("Slowest kind of search", ({ hardest }) => hardest);
  page("Slowest page of the board", ({ board }) => board);
  for (const [index, share] of readyShares.entries())
    page(`Ready tasks over MCP, ${share}`, ({ ready }) => ready[index] as number);
  report({
    name: "tools/list, for each tool",
    value: few.bytesPerTool,
    unit: "bytes",
    goal: 800,
    baseline: { name: "Backlog.md", value: peer.bytesPerTool },
  });
}

async function bulk(report: Report): Promise<void> {
  const count = 10_000;
  await using server = await startBinary();
  const { projectId } = await server.admin.call("create_project", { name: "Bench", key: "AB" });
  const { id: userId } = server.user("agent");
  const seeding = await timeOnce(async () => seedTasks(server.db, projectId, userId, count));
  const read = async (name: string): Promise<ArrayBuffer> =>
    (await server.admin.request(name, { projectId: "AB" })).arrayBuffer();
  report({
    name: "CSV export",
    value: (count * 1000) / (await medianTime(3, () => read("export_tasks"))),
    unit: "tasks/s",
  });

  const file = await read("export_tasks");
  await server.admin.call("create_project", { name: "Copy", key: "CD" });
  const time = await timeOnce(() => server.admin.call("import_tasks", { projectId: "CD" }, file));
  report({
    name: "CSV import, two blockers a task",
    value: (count * 1000) / time,
    unit: "tasks/s",
    baseline: {
      name: "the rows and indexes by plain SQL, in one transaction",
      value: (count * 1000) / seeding,
    },
  });
}

export default {
  tools: ["backlog"],
  async run(report): Promise<void> {
    await tools(report);
    await bulk(report);
  },
} satisfies Suite;
