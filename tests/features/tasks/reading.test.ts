import { expect, test } from "bun:test";
import { names, startTracker } from "#tests/support/tracker.ts";
import { seedTasks } from "../../../scripts/bench/seeds/tasks.ts";

const { project, server } = await startTracker();

test("list_tasks filters by status and list, pages in board order and says the total", async () => {
  const { tool, add } = await project();
  for (let n = 0; n < 7; n++)
    await add(`t${n}`, {
      status: n % 2 ? "Done" : "To Do",
      listId: n < 5 ? "INBOX" : "BACKLOG",
      description: "long",
    });
  const listed = async (query: object) => names((await tool("list_tasks", query)).tasks).join(" ");
  expect(await listed({ statuses: ["done"] })).toBe("t1 t3 t5");
  expect(await listed({ statuses: ["Done", "To Do"], listId: "BACKLOG" })).toBe("t5 t6");
  expect(await tool("list_tasks", { statuses: [] })).toEqual({ tasks: [], total: 0, cursor: null });

  const first = await tool("list_tasks", { limit: 4 });
  expect(first).toMatchObject({ total: 7, cursor: expect.any(String) });
  expect(first.tasks[0]).not.toContainAnyKeys(["description", "externalLinks"]);
  await tool("delete_task", { taskId: first.tasks[3].taskId });
  expect(await listed({ cursor: first.cursor })).toBe("t4 t5 t6");
  expect((await tool("list_tasks", { includeLinks: true })).tasks[0].externalLinks).toEqual([]);
  await expect(listed({ cursor: first.cursor, statuses: ["Done"] })).rejects.toThrow(
    "cursor: not one that this query gave",
  );
});

test("a list stays under 45,000 characters and says how to go on", async () => {
  const { tool, call } = await project();
  await call(
    "import_tasks",
    {},
    `Title\n${Array.from({ length: 100 }, (_, n) => `${n} ${"x".repeat(480)}`).join("\n")}`,
  );
  const page = await tool("list_tasks", { limit: 100 });
  expect(JSON.stringify(page).length).toBeLessThan(45_000);
  expect((await tool("list_tasks", { cursor: page.cursor })).tasks[0].name).toStartWith(
    `${page.tasks.length} `,
  );
});

const library = await project();
const titles = [
  "Fix foo-bar parser",
  "Port to C++",
  "Rewrite in C",
  "C# bindings",
  "Café menü",
  "Straße",
  "東京タワーの検索を修正",
  "한국어 검색",
  "Привет мир",
  "NEAR AND OR",
  "Ship 🚀",
  "user_id is null",
  "Fix issue#12",
];
for (const title of titles) await library.add(title);
await library.add("Untitled", { description: "A naïve approach", tags: ["perf"] });

test.each([
  ['foo-bar "', ["Fix foo-bar parser"]],
  ["parser FIX", ["Fix foo-bar parser"]],
  ['"parser fix"', []],
  ["pars", ["Fix foo-bar parser"]],
  ["C++", ["Port to C++"]],
  ["c#", ["C# bindings"]],
  ["cafe menu", ["Café menü"]],
  ["CAFE\u0301", ["Café menü"]],
  ["strasse", ["Straße"]],
  ["検索", ["東京タワーの検索を修正"]],
  ["京", ["東京タワーの検索を修正"]],
  ["タワー", ["東京タワーの検索を修正"]],
  ["京東", []],
  ["검색", ["한국어 검색"]],
  ["привет", ["Привет мир"]],
  ["NEAR( AND", ["NEAR AND OR"]],
  ["🚀", ["Ship 🚀"]],
  ["user_id", ["user_id is null"]],
  ["#12", ["Fix issue#12"]],
  ["naive", ["Untitled"]],
  ["perf", ["Untitled"]],
  ['* " ^ : ( ) % \\ \0', []],
  ["__1active", []],
])("searching for %j finds %j", async (query, found) => {
  expect(names((await library.tool("search_tasks", { query })).tasks)).toEqual(found);
});

test("search ranks a ref, then names, then descriptions, then beginnings; its cursor is stable", async () => {
  const { tool, add, key } = await project();
  await add("log one");
  await add("described", { description: `see the log of ${key}-4` });
  await add("login");
  await add("log two");
  const search = (query: string, more = {}) => tool("search_tasks", { query, ...more });
  expect(names((await search(`${key}-4`)).tasks)).toEqual(["log two", "described"]);
  expect(
    names((await search(`${key}-4`, { cursor: (await search(`${key}-4`, { limit: 1 })).cursor })).tasks),
  ).toEqual(["described"]);

  const seen = [];
  let cursor = null;
  do {
    const page = await search("log", { limit: 1, cursor });
    seen.push(...names(page.tasks));
    cursor = page.cursor;
    await add("log added meanwhile");
  } while (cursor);
  expect(seen).toEqual(["log two", "log one", "described", "login"]);

  const real = (await search("log", { limit: 1 })).cursor;
  for (const forged of ["junk", "0-1.abc", `1${real}`])
    await expect(search("log", { cursor: forged })).rejects.toThrow("cursor: not one");
  await expect(search("login", { cursor: real })).rejects.toThrow("cursor: not one");
  await expect(search("log", { limit: 51 })).rejects.toThrow("limit");
});

test("search filters, follows edits, and keeps to its project", async () => {
  const { tool, call, add } = await project();
  const { projectAgentId } = await tool("create_project_agent", {
    name: "Coder",
    appearance: { color: "#123" },
  });
  await add("fix owned", { assigneeId: "member", status: "Done" });
  await add("fix delegated", { delegatedToAgentId: projectAgentId, listId: "BACKLOG" });
  const free = await add("fix free");
  await call("archive_tasks", { taskIds: [await add("fix archived")] });
  const found = async (more: object) =>
    names((await tool("search_tasks", { query: "fix", ...more })).tasks)
      .join()
      .replaceAll("fix ", "");
  expect(await found({})).toBe("free,delegated,owned");
  expect(await found({ archiveMode: "archived" })).toBe("archived");
  expect(await found({ listId: "BACKLOG" })).toBe("delegated");
  expect(await found({ filters: { status: "Done" } })).toBe("owned");
  expect(await found({ filters: { assigneeId: "member" } })).toBe("owned");
  expect(await found({ filters: { assigneeId: "me" } })).toBe("delegated");
  expect(await found({ filters: { assigneeId: null } })).toBe("free");
  expect(await found({ filters: { assigneeId: 'x" OR "y' } })).toBe("");
  expect(await found({ filters: { delegatedToAgentId: projectAgentId } })).toBe("delegated");
  expect(await found({ filters: { delegatedToAgentId: null, status: "To Do" } })).toBe("free");
  await tool("update_task", { taskId: free, name: "mended" });
  expect(await found({})).toBe("delegated,owned");
  expect(await found({ query: "mended" })).toBe("mended");
});

test("the board gives compact cards and filters them", async () => {
  const { tool, call, add, key } = await project();
  await tool("create_task_label", { name: "API" });
  const epic = await add("epic", {
    taskTypeKey: "epic",
    label: "api",
    assigneeId: "lead",
    tags: ["Q1"],
    dueDate: "2027-02-01",
    priority: "High",
  });
  await add("done", { parentId: epic, status: "Done" });
  await add("open", { parentId: epic, description: "needle" });
  await call("archive_tasks", { taskIds: [await add("old")] });
  const { cards, total } = await call("get_board");
  expect(total).toBe(3);
  expect(cards.slice(0, 2)).toEqual([
    {
      refId: `${key}-1`,
      name: "epic",
      status: "To Do",
      priority: "High",
      taskTypeKey: "epic",
      list: "INBOX",
      label: "API",
      assignee: "lead",
      dueDate: "2027-02-01",
      tags: ["Q1"],
      subtasks: [1, 2],
    },
    {
      refId: `${key}-2`,
      name: "done",
      status: "Done",
      priority: "None",
      taskTypeKey: "task",
      list: "INBOX",
      parent: `${key}-1`,
    },
  ]);
  const cases: Array<[object, string]> = [
    [{ topLevel: true }, "epic"],
    [{ archived: true }, "old"],
    [{ statuses: ["Done"] }, "done"],
    [{ priorities: ["High"] }, "epic"],
    [{ types: ["task"] }, "done open"],
    [{ labels: ["api"] }, "epic"],
    [{ labels: ["none"] }, "done open"],
    [{ assignees: ["me"] }, "epic"],
    [{ assignees: ["none", "lead"] }, "epic done open"],
    [{ agents: ["x"] }, ""],
    [{ tags: ["q1"] }, "epic"],
    [{ dueBy: "2027-02-01" }, "epic"],
    [{ query: "need" }, "open"],
    [{ query: `${key}-2` }, "done"],
    [{ query: "!" }, ""],
    [{ listId: "BACKLOG" }, ""],
  ];
  for (const [filter, shown] of cases)
    expect(names((await call("get_board", filter)).cards).join(" "), JSON.stringify(filter)).toBe(shown);

  const first = await call("get_board", { limit: 2 });
  expect(await call("get_board", { limit: 2, cursor: first.cursor })).toMatchObject({
    cards: [{ name: "open" }],
    cursor: null,
  });
  expect(names(first.cards)).toEqual(["epic", "done"]);
});

test("a card is placed between its neighbours, and may change column on the way", async () => {
  const { call, add, get } = await project();
  const [a, b, c] = [await add("a"), await add("b"), await add("c")];
  const order = async () => names((await call("get_board")).cards).join("");
  await call("place_task", { taskId: c, afterId: a });
  expect(await order()).toBe("acb");
  expect((await get(c)).version).toBe(1);
  await call("place_task", { taskId: b, beforeId: a, status: "In Review" });
  expect(await order()).toBe("bac");
  expect((await get(b)).status).toBe("In Review");
  await call("place_task", { taskId: a });
  expect(await order()).toBe("bca");
});

test("a board's pages are short, find each match once, and carry on in one column", async () => {
  const { call, projectId } = await project();
  seedTasks(server.services.db, projectId, server.admin.id, 4100);
  const numbers = (cards: Json[]) => cards.map(({ refId }) => Number(refId.split("-")[1]));
  async function follow(query: object, cursor?: string): Promise<number[][]> {
    const page = await call("get_board", { ...query, cursor });
    return [numbers(page.cards), ...(page.cursor ? await follow(query, page.cursor) : [])];
  }

  const pages = await follow({ limit: 10_000 });
  expect([pages.length, pages.flat()]).toEqual([9, Array.from({ length: 4100 }, (_, index) => index + 1)]);
  const blocked = server.services.db.$client
    .query("SELECT number FROM tasks WHERE project_id = ? AND is_blocked ORDER BY number")
    .values(projectId);
  const first = await call("get_board");
  expect(first).toMatchObject({ cards: { length: 500 }, total: 4100, totals: { Blocked: 4, "To Do": 1024 } });
  expect(await follow({ statuses: ["Blocked"] }, first.cursor)).toEqual([[997, 1994, 2991, 3988]]);
  expect(await follow({ assignees: ["admin"] })).toEqual([[1009], [2018, 3027], [4036]]);
  expect((await follow({ assignees: ["admin"], limit: 1 })).flat()).toEqual([1009, 2018, 3027, 4036]);
  expect((await follow({ readiness: "blocked", limit: 333 })).flat()).toEqual(blocked.flat() as number[]);
});
