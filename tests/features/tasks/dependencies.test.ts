import { expect, test } from "bun:test";
import * as fc from "fast-check";
import type { Json } from "#tests/support/caller.ts";
import { names, startTracker } from "#tests/support/tracker.ts";

const { server, project, lead, viewer } = await startTracker();

async function planned() {
  const made = await project();
  const { tool, call } = made;
  return {
    ...made,
    update: (taskId: string, changes: object) => tool("update_task", { taskId, ...changes }),
    async ready(query = {}) {
      const { tasks, total } = await tool("list_tasks", { ready: true, ...query });
      expect(total).toBe(tasks.length);
      return names(tasks);
    },
    restore: (taskId: string) => call("restore_tasks", { taskIds: [taskId] }),
  };
}

test("a task is blocked until each blocker is closed, archived or deleted, and again if one comes back", async () => {
  const { add, get, tool, call, update, ready, restore, key } = await planned();
  const [design, build] = [await add("design"), await add("build")];
  const ship = await add("ship", { blockedBy: [design, `${key}-2`.toLowerCase(), build] });
  expect(await get(ship)).toMatchObject({
    isBlocked: true,
    version: 1,
    blockedBy: [
      { refId: `${key}-1`, status: "To Do", isOpen: true },
      { taskId: build, name: "build" },
    ],
  });
  expect(names((await get(design)).blocks)).toEqual(["ship"]);
  expect(await ready()).toEqual(["design", "build"]);
  await update(design, { status: "Canceled" });
  expect((await call("get_board")).cards.map((card: Json) => card.blockedBy)).toEqual([
    undefined,
    undefined,
    [`${key}-2`],
  ]);
  expect(names((await call("get_board", { readiness: "blocked" })).cards)).toEqual(["ship"]);
  expect(names((await call("get_board", { readiness: "ready" })).cards)).toEqual(["build"]);

  const ways = [
    [() => update(build, { status: "Done" }), () => update(build, { status: "To Do" })],
    [
      () => call("archive_tasks", { taskIds: [build] }),
      () => call("archive_tasks", { taskIds: [build], archived: false }),
    ],
    [() => tool("delete_task", { taskId: build }), () => restore(build)],
  ] as const;
  for (const [away, back] of ways) {
    await away();
    expect(await ready({ includeArchived: true })).toEqual(["ship"]);
    await back();
    expect(await ready()).toEqual(["build"]);
  }
  expect(await update(ship, { blockedBy: null })).not.toHaveProperty("isBlocked");
});

test("subtasks wait for their parent's blockers, and a parent for its subtasks", async () => {
  const { add, get, tool, update, ready } = await planned();
  const first = await add("first");
  const epic = await add("epic", { blockedBy: [first] });
  const part = await add("part", { parentId: epic });
  const leaf = await add("leaf", { parentId: part });
  expect(await get(leaf)).toMatchObject({ isBlocked: true, blockedBy: [], blockedThrough: { name: "epic" } });
  await tool("move_task", { taskId: leaf, parentId: null });
  expect(await ready()).toEqual(["first", "leaf"]);
  await update(first, { status: "Done" });
  expect(await ready()).toEqual(["part", "leaf"]);
  await update(part, { status: "Done" });
  expect(await ready()).toEqual(["epic", "leaf"]);
});

test("ready means To Do unless statuses are given, and pages like any list", async () => {
  const { add, tool, ready } = await planned();
  const a = await add("a", { status: "In Review" });
  await add("b", { status: "Done" });
  await add("c", { listId: "BACKLOG" });
  await add("d", { blockedBy: [a] });
  await add("e");
  expect(await ready({ statuses: ["In Review", "Done"] })).toEqual(["a"]);
  expect(await ready({ listId: "BACKLOG" })).toEqual(["c"]);
  const { cursor, total } = await tool("list_tasks", { ready: true, limit: 1 });
  expect([total, names((await tool("list_tasks", { ready: true, cursor })).tasks)]).toEqual([2, ["e"]]);
  await expect(tool("list_tasks", { cursor })).rejects.toThrow("cursor");
});

test("a cycle is refused by name, whichever change would close it, and nothing is saved", async () => {
  const { add, get, tool, update, restore, key } = await planned();
  const a = await add("a");
  const b = await add("b", { blockedBy: [a] });
  const c = await add("c", { blockedBy: [b] });
  const part = await add("part", { parentId: a });
  const refused = (change: Promise<unknown>, cycle: string) =>
    expect(change).rejects.toThrow(`that would be a cycle: ${cycle.replaceAll("#", `${key}-`)}`);

  await refused(update(a, { blockedBy: [a] }), "#1 is blocked by #1");
  await refused(
    update(a, { name: "lost", blockedBy: [c] }),
    "#1 is blocked by #3, which is blocked by #2, which is blocked by #1",
  );
  await refused(update(a, { blockedBy: [part] }), "#1 is blocked by #4, which is a subtask of #1");
  await refused(
    update(part, { blockedBy: [b] }),
    "#4 is blocked by #2, which is blocked by #1, which waits for its subtask #4",
  );
  await refused(
    add("new", { parentId: a, blockedBy: [a] }),
    "#5 is blocked by #1, which waits for its subtask #5",
  );
  await refused(tool("move_task", { taskId: b, parentId: part }), "#2 is blocked by #1, which waits");
  expect(await get(a)).toMatchObject({ name: "a", version: 1, blockedBy: [], subtaskCount: 1 });

  await tool("delete_task", { taskId: b });
  expect((await get(c)).blockedBy).toEqual([]);
  await update(a, { blockedBy: [c] });
  await refused(restore(b), "#2 is blocked by #1, which is blocked by #3, which is blocked by #2");
  await update(a, { blockedBy: [] });
  await restore(b);
  expect(names((await get(c)).blockedBy)).toEqual(["b"]);
});

test("a blocker from another project or from the trash is refused just as one that never was", async () => {
  const { add, tool, key } = await planned();
  const other = await project();
  const gone = await add("gone");
  await tool("delete_task", { taskId: gone });
  for (const ref of [await other.add("theirs"), `${other.key}-1`, gone, `${key}-99`]) {
    await expect(add("mine", { blockedBy: [ref] })).rejects.toThrow(
      `blockedBy: there is no task "${ref}" in the project ${key}`,
    );
  }
});

test("a change of blockers is a version with its history, and respects baseVersion and roles", async () => {
  const { add, update, key } = await planned();
  const [a, b, taskId] = [await add("a"), await add("b"), await add("c")];
  expect((await update(taskId, { blockedBy: [b, a], priority: "Low" })).version).toBe(2);
  expect((await update(taskId, { blockedBy: [a, b], baseVersion: 1 })).version).toBe(2);
  await expect(update(taskId, { blockedBy: [a], baseVersion: 1 })).rejects.toThrow("changed the blockedBy");
  await update(taskId, { blockedBy: [a], baseVersion: 2 });
  expect((await lead.call("list_task_history", { taskId })).entries[0]).toMatchObject({
    field: "blockedBy",
    from: `${key}-1, ${key}-2`,
    to: `${key}-1`,
  });
  await expect(viewer.call("update_task", { taskId, blockedBy: [] })).rejects.toThrow("member role");
});

test("blockers that are set one at a time, all at once, are all kept, up to the limit", async () => {
  const { add, call, get, key } = await planned();
  const taskId = await add("last");
  await call("import_tasks", {}, `Title\n${"t\n".repeat(51)}`);
  const set = (number: number, blocks?: boolean) =>
    call("set_task_blocker", { taskId, blockerId: `${key}-${number}`, blocks });
  await Promise.all(Array.from({ length: 50 }, (_, index) => set(index + 2)));
  await expect(set(52)).rejects.toThrow("already has 50 blockers");
  expect([(await set(2)).version, (await set(52, false)).version]).toEqual([51, 51]);
  await set(2, false);
  await expect(set(1)).rejects.toThrow("cycle");
  expect((await get(taskId)).blockedBy).toHaveLength(49);
});

test("ifStatus changes nothing unless the task has that status", async () => {
  const { add, get, update, key } = await planned();
  const taskId = await add("a");
  const claim = { ifStatus: "To Do", status: "In Progress" };
  await update(taskId, claim);
  await expect(update(taskId, { ...claim, assigneeId: "me" })).rejects.toThrow(
    `${key}-1 is In Progress, not To Do`,
  );
  expect(await get(taskId)).toMatchObject({ assignee: null, version: 2 });
});

test("an epic's graph has the dependencies of all below it, and their other ends", async () => {
  const { add, call, tool, key } = await planned();
  const [outside, gone, taskId] = [await add("outside"), await add("gone"), await add("epic")];
  const one = await add("one", { parentId: taskId, blockedBy: [outside, gone] });
  const two = await add("two", { parentId: await add("group", { parentId: taskId }), blockedBy: [one] });
  await add("beyond", { blockedBy: [await add("later", { blockedBy: [two] })] });
  await tool("delete_task", { taskId: gone });
  const graph = await call("get_task_graph", { taskId });
  expect(graph).not.toHaveProperty("truncated");
  expect(graph.nodes).toMatchObject([
    { name: "outside", isOutside: true, isBlocked: false, blockedBy: [] },
    { name: "one", isOutside: false, isBlocked: true, blockedBy: [`${key}-1`] },
    { name: "two", blockedBy: [`${key}-4`] },
    { name: "later", isOutside: true, blockedBy: [`${key}-6`] },
  ]);
});

test("a task blocks at most 1,000, and its graph is cut to what can be read", async () => {
  const { add, call, key } = await planned();
  const rows = Array.from({ length: 1001 }, (_, index) => `${index + 2},t,1`);
  const { unmatched } = await call("import_tasks", {}, ["ID,Title,Blocked by", "1,hub,", ...rows].join("\n"));
  expect(unmatched).toEqual([{ field: "blockedBy", value: "1", rows: 1 }]);
  await expect(add("more", { blockedBy: [`${key}-1`] })).rejects.toThrow("already blocks 1000 tasks");
  const { nodes, truncated } = await call("get_task_graph", { taskId: `${key}-1` });
  expect([nodes.length, truncated]).toEqual([100, true]);
});

test("export and import keep blockers, also those that come later in the file", async () => {
  const { add, update, projectId } = await planned();
  const ship = await add("ship");
  await update(ship, { blockedBy: [await add("design"), await add("build")] });
  const exported = async (format: string) => lead.request("export_tasks", { projectId, format });
  expect(names((await (await exported("json")).json()).tasks[0].blockedBy)).toEqual(["design", "build"]);

  const copy = await planned();
  await copy.call("import_tasks", {}, await (await exported("csv")).bytes());
  expect(await copy.ready()).toEqual(["design", "build"]);
  expect(await copy.get(`${copy.key}-3`)).toMatchObject({ name: "ship", blockedBy: { length: 2 } });
});

test("an import names blockers by ID or title, sets unknown ones aside, and refuses a cycle whole", async () => {
  const { call, get, ready, key } = await planned();
  await expect(call("import_tasks", {}, "ID,Title,Depends on,Parent\nA,a,,\nB,b,C,\nC,c,,B")).rejects.toThrow(
    "nothing was imported; row 3: its blockers form a cycle: B is blocked by C, which is a subtask of B",
  );
  await call("import_tasks", {}, 'ID,Title,Blocked by\nA,"Cut, fold",-\nB,b,"cut, fold"\nC,c,a; B;Z-9');
  expect(await ready()).toEqual(["Cut, fold"]);
  expect(await get(`${key}-3`)).toMatchObject({
    blockedBy: { length: 2 },
    description: "Imported blockedBy: Z-9",
  });
});

test("after any changes, what is ready follows from the tasks, and all the work can be done", async () => {
  const { projectId } = await planned();
  const pick = fc.nat(5);
  const step = fc.oneof(
    { weight: 3, arbitrary: fc.tuple(fc.constant("block"), pick, fc.array(pick, { maxLength: 2 })) },
    fc.tuple(fc.constant("move"), pick, fc.option(pick)),
    fc.tuple(fc.constant("status"), pick, fc.constantFrom("Done", "To Do")),
    fc.tuple(fc.constant("archive"), pick, fc.boolean()),
    fc.tuple(fc.constant("delete"), pick, fc.constantFrom("delete_all", "keep_children")),
    fc.tuple(fc.constant("restore"), pick),
  );
  const call = (name: string, input: object) => server.admin.call(name, { projectId, ...input });
  const update = (input: object) => server.admin.call("update_task", input);

  async function check(ids: string[]): Promise<string[]> {
    const all: Json[] = (await call("get_tasks", { identifiers: ids })).tasks.filter(Boolean);
    const open = all.filter((task) => task.status === "To Do" && !task.archivedAt);
    const isBlocked = (task: Json): boolean =>
      open.some(
        (other) =>
          task.blockedBy.some(({ taskId }: Json) => taskId === other.taskId) ||
          (other.taskId === task.parentId && isBlocked(other)),
      );
    const ready = open.filter(
      (task) => !isBlocked(task) && !open.some((one) => one.parentId === task.taskId),
    );
    const listed = await call("list_tasks", { ready: true });
    expect(names(all.filter((task) => task.isBlocked))).toEqual(names(open.filter(isBlocked)));
    expect([listed.total, names(listed.tasks).sort()]).toEqual([ready.length, names(ready)]);
    expect(ready.length > 0).toBe(open.length > 0);
    return ready.map(({ taskId }) => taskId);
  }

  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 25 }), async (steps) => {
      const ids: string[] = [];
      for (const name of "abcdef") ids.push((await call("create_task", { name })).taskId);
      for (const [kind, at, value] of steps as Array<[string, number, Json]>) {
        const [taskId, taskIds] = [ids[at], [ids[at]]];
        const send = {
          block: () => update({ taskId, blockedBy: value.map((other: number) => ids[other]) }),
          move: () => call("move_task", { taskId, parentId: ids[value] ?? null }),
          status: () => update({ taskId, status: value }),
          archive: () => call("archive_tasks", { taskIds, archived: value }),
          delete: () => call("delete_tasks", { taskIds, cascadeMode: value }),
          restore: () => call("restore_tasks", { taskIds }),
        }[kind];
        await send?.().catch(({ message }: Error) => expect(message).toMatch(/cycle|no task|archived/));
        await check(ids);
      }
      for (let ready = await check(ids); ready.length > 0; ready = await check(ids))
        await call("update_tasks", { taskIds: ready, status: "Done" });
    }),
    { seed: 12, numRuns: 25 },
  );
});
