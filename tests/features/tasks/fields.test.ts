import { expect, test } from "bun:test";
import { names, startTracker } from "#tests/support/tracker.ts";

const { server, project, lead, member, viewer, outsider } = await startTracker({
  url: "https://tasks.example.com/ops",
});

test("create_task answers with the task's ref and address, and fills in the defaults", async () => {
  const { tool, get, key } = await project();
  const made = await tool("create_task", { name: " Plan\nit " });
  const taskPath = `/o/team/${key}?task=${key}-1`;
  expect(made).toEqual({
    taskId: expect.any(String),
    refId: `${key}-1`,
    taskPath,
    taskUrl: `https://tasks.example.com/ops${taskPath}`,
  });
  const [inbox] = (await tool("list_task_lists")).lists;
  for (const ref of [made.taskId, made.refId, made.refId.toLowerCase()]) {
    expect(await get(ref)).toMatchObject({
      ...made,
      name: "Plan it",
      status: "To Do",
      priority: "None",
      taskTypeKey: "task",
      listId: inbox.listId,
      assignee: null,
      delegatedToAgent: null,
      label: null,
      tags: [],
      createdBy: "agent",
      externalLinks: [],
      artifacts: [],
      attachments: [],
      comments: [],
      subtasks: [],
    });
  }
});

test("update_task changes only what is given, and null clears", async () => {
  const { tool, add, get } = await project();
  await tool("create_task_label", { name: "Backend" });
  const taskId = await add("Pay", {
    description: "Cards",
    taskTypeKey: "BUG",
    priority: "high",
    status: "in progress",
    dueDate: "2027-03-01",
    tags: ["a", "A", "b"],
    label: "backend",
  });
  await tool("update_task", { taskId, name: "Pay now", tags: ["c"] });
  expect(await get(taskId)).toMatchObject({
    name: "Pay now",
    description: "Cards",
    taskTypeKey: "bug",
    priority: "High",
    status: "In Progress",
    dueDate: "2027-03-01",
    tags: ["c"],
    label: { name: "Backend" },
  });
  await tool("update_task", { taskId, description: null, taskTypeKey: null, dueDate: null, label: null });
  expect(await get(taskId)).toMatchObject({
    description: null,
    taskTypeKey: "task",
    dueDate: null,
    label: null,
    priority: "High",
  });
});

test("a due date is an ISO date or a Unix time", async () => {
  const { add, get } = await project();
  const unix = Date.UTC(2027, 2, 1, 12);
  for (const dueDate of ["2027-03-01", "2027-03-01T23:30:00-08:00", unix, unix / 1000, String(unix)]) {
    expect((await get(await add("Due", { dueDate }))).dueDate).toBe("2027-03-01");
  }
  for (const dueDate of ["2027-02-30", "tomorrow", "01/03/2027", 20270301, 1e20]) {
    await expect(add("Due", { dueDate })).rejects.toThrow("dueDate: must be a date");
  }
});

test("owner and delegation follow the split model", async () => {
  const { tool, add, get } = await project();
  const { projectAgentId: delegatedToAgentId } = await tool("create_project_agent", {
    name: "Coder",
    appearance: { color: "#123" },
  });
  const pair = async (taskId: string) => {
    const { assignee, delegatedToAgent } = await get(taskId);
    return [assignee?.name, delegatedToAgent?.name];
  };
  const after = async (taskId: string, changes: object) =>
    pair((await tool("update_task", { taskId, ...changes })).taskId);

  expect(await pair(await add("a", { delegatedToAgentId }))).toEqual(["agent", "Coder"]);
  expect(await pair(await add("b", { delegatedToAgentId, assigneeId: null }))).toEqual([undefined, "Coder"]);
  const owned = await add("c", { assigneeId: member.id });
  expect(await after(owned, { delegatedToAgentId })).toEqual(["member", "Coder"]);
  expect(await after(owned, { assigneeId: "lead" })).toEqual(["lead", "Coder"]);
  expect(await after(owned, { delegatedToAgentId: null })).toEqual(["lead", undefined]);
  expect(await after(owned, { assigneeId: "me" })).toEqual(["agent", undefined]);
  expect(await after(await add("d"), { delegatedToAgentId })).toEqual(["agent", "Coder"]);
  const ownerless = await add("e");
  expect(await after(ownerless, { delegatedToAgentId, assigneeId: null })).toEqual([undefined, "Coder"]);
  expect(await after(ownerless, { status: "Done" })).toEqual([undefined, "Coder"]);
  await expect(add("f", { assigneeId: "outsider" })).rejects.toThrow("is not a member of the project");
});

test("the old assignee argument is refused in its own words", async () => {
  const { tool, add } = await project();
  const message = "assignee is no longer supported; use assigneeId (user) and/or delegatedToAgentId (agent)";
  const assignee = { type: "user", id: "x" };
  await expect(add("a", { assignee })).rejects.toThrow(message);
  await expect(tool("update_task", { taskId: await add("b"), assignee })).rejects.toThrow(message);
  await expect(tool("search_tasks", { query: "b", filters: { assignee } })).rejects.toThrow(message);
});

test("another project's IDs are not found, and a failed create uses up no ref", async () => {
  const [mine, other] = [await project(), await project()];
  const taskId = await other.add("Theirs");
  const { labelId } = await other.tool("create_task_label", { name: "Theirs" });
  const { listId } = await other.tool("create_task_list", { name: "Theirs" });
  for (const fields of [
    { parentId: taskId },
    { parentId: `${other.key}-1` },
    { label: labelId },
    { listId },
  ]) {
    await expect(mine.add("x", fields)).rejects.toThrow("(404)");
  }
  await expect(mine.get(taskId)).rejects.toThrow("(404)");
  expect((await mine.tool("create_task", { name: "First" })).refId).toBe(`${mine.key}-1`);
});

test("a viewer reads, and an outsider cannot tell that a task exists", async () => {
  const { projectId, key, add } = await project();
  const taskId = await add("Plan");
  expect((await viewer.call("get_task", { projectId, taskId })).name).toBe("Plan");
  for (const [name, input] of [
    ["update_task", { name: "x" }],
    ["delete_task", {}],
    ["create_task_comment", { content: "x" }],
  ] as const) {
    expect(await viewer.refusal(name, { taskId, ...input })).toBe(
      `403 you need the member role in the project ${key}`,
    );
    for (const ref of [taskId, `${key}-1`, `${key}-2`]) {
      expect(await outsider.refusal(name, { taskId: ref, ...input })).toBe(`404 there is no task "${ref}"`);
    }
  }
});

test("a status that is switched off takes no task, by any way in", async () => {
  const { call, refusal, add, tool, get } = await project();
  const [blocked, taskId] = [await add("Stuck", { status: "Blocked" }), await add("Free")];
  expect((await call("switch_task_status", { status: "Blocked", enabled: false })).statuses).not.toContain(
    "Blocked",
  );
  const status = "Blocked";
  await expect(add("x", { status })).rejects.toThrow("switched off");
  await expect(tool("update_task", { taskId, status })).rejects.toThrow("switched off");
  expect(await refusal("place_task", { taskId, status })).toContain("switched off");
  expect(await refusal("update_tasks", { taskIds: [taskId], status })).toContain("switched off");
  expect((await tool("update_task", { taskId: blocked, name: "Still", status })).status).toBe(status);
  for (const fixed of ["To Do", "Done"])
    expect(await refusal("switch_task_status", { status: fixed, enabled: false })).toContain(
      "cannot be switched off",
    );

  await call("switch_task_status", { status, enabled: true });
  for (const [next, closed] of [
    ["Done", true],
    ["Blocked", false],
    ["Canceled", true],
  ]) {
    await tool("update_task", { taskId, status: next });
    expect((await get(taskId)).closedAt !== null).toBe(closed);
  }
});

test("types are the built-in ones and the organization's; the schema advertises the built-in", async () => {
  const { tool, client, add, get } = await project();
  const builtIn = ["task", "bug", "feature", "epic", "investigation", "chore", "idea"];
  const type = { organization: "team", key: "incident", name: "Incident" };
  await expect(add("x", { taskTypeKey: "incident" })).rejects.toThrow('there is no type "incident"');
  expect(await member.refusal("save_task_type", type)).toStartWith("403 ");
  expect(await lead.refusal("save_task_type", { ...type, key: "bug" })).toContain("built-in");
  await lead.call("save_task_type", type);
  expect((await tool("list_task_types")).types.map(({ key }) => key)).toEqual([...builtIn, "incident"]);
  expect((await outsider.call("list_task_types")).types).toHaveLength(7);
  const create = (await client.listTools()).tools.find(({ name }) => name === "create_task");
  expect(create.inputSchema.properties.taskTypeKey.enum).toEqual(builtIn);

  const taskId = await add("Outage", { taskTypeKey: "incident" });
  expect((await get(taskId)).taskTypeKey).toBe("incident");
  expect(await lead.refusal("delete_task_type", { organization: "team", key: "incident" })).toStartWith(
    "409 ",
  );
  await tool("update_task", { taskId, taskTypeKey: null });
  await lead.call("delete_task_type", { organization: "team", key: "incident" });
  expect((await tool("list_task_types")).types).toHaveLength(7);
});

test("eight simultaneous edits of one task all land", async () => {
  const { tool, add, get } = await project();
  const taskId = await add("Race");
  await tool("create_task_label", { name: "L" });
  const edits = {
    name: "Won",
    description: "d",
    status: "Done",
    priority: "Low",
    dueDate: "2027-01-05",
    tags: ["t"],
    taskTypeKey: "bug",
    label: "L",
  };
  await Promise.all(
    Object.entries(edits).map(([field, value]) =>
      tool("update_task", { taskId, [field]: value, baseVersion: 1 }),
    ),
  );
  expect(await get(taskId)).toMatchObject({ ...edits, label: { name: "L" }, version: 9 });
});

test("an edit based on an old version never overwrites a newer change of the same field", async () => {
  const { tool, add, get, key } = await project();
  const taskId = await add("Draft", { description: "one" });
  await tool("update_task", { taskId, description: "the agent's" });
  expect(
    await member.refusal("update_task", { taskId, description: "mine", priority: "Low", baseVersion: 1 }),
  ).toBe(`409 agent changed the description of ${key}-1 after version 1; read version 2 and edit that`);
  expect(await get(taskId)).toMatchObject({ description: "the agent's", priority: "None" });
  expect((await member.call("update_task", { taskId, description: "both", baseVersion: 2 })).version).toBe(3);
  expect((await member.call("update_task", { taskId, description: "both" })).version).toBe(3);
});

test("a bulk edit changes all of its tasks or none", async () => {
  const { call, refusal, add, tool } = await project();
  const parent = await add("a", { tags: ["old", "keep"] });
  const taskIds = [parent, await add("b", { parentId: parent })];
  expect(await refusal("update_tasks", { taskIds: [...taskIds, "nope"], status: "Done" })).toStartWith(
    "404 ",
  );
  expect(await refusal("update_tasks", { taskIds, status: "Done", listId: "nope" })).toStartWith("404 ");
  expect((await tool("list_tasks", { statuses: ["Done"] })).total).toBe(0);
  await call("update_tasks", {
    taskIds,
    status: "Done",
    addTags: ["new"],
    removeTags: ["OLD"],
    listId: "BACKLOG",
  });
  const { tasks } = await tool("list_tasks", { statuses: ["Done"], listId: "BACKLOG" });
  expect(tasks).toMatchObject([{ tags: ["keep", "new"] }, { tags: ["new"], parentId: parent }]);
  expect(names(tasks)).toEqual(["a", "b"]);
});

test("a change is announced to those who see the project, once it has committed", async () => {
  const { projectId, add, refusal } = await project();
  const { events, users } = server.services;
  const heard = [viewer, outsider].map((user) => {
    const all = [];
    return { all, stop: events.subscribe(users.actorFor(user.id, "test"), (event) => all.push(event)) };
  });
  const taskId = await add("Live");
  await refusal("update_tasks", { taskIds: [taskId], status: "Done", listId: "nope" });
  for (const { stop } of heard) stop();
  expect(heard.map(({ all }) => all)).toEqual([[{ topic: "tasks", id: projectId }], []]);
});

test("links among a task's fields point to their own tool", async () => {
  const { tool, add } = await project();
  await expect(tool("update_task", { taskId: await add("a"), links: [] })).rejects.toThrow(
    "update_task_link",
  );
});
