import { describe, expect, test } from "bun:test";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connectMachine } from "#tests/support/agents/machine.ts";
import type { Caller, Json } from "#tests/support/caller.ts";
import { ended } from "#tests/support/runs.ts";
import { startTracker } from "#tests/support/tracker.ts";
import { until } from "#tests/support/until.ts";

const script = "#!/bin/sh\n[ ! -e broken ] || exit 3\n";
const { server, project, lead, member } = await startTracker({
  files: Object.fromEntries(
    ["api", "web", "ops", "lib"].flatMap((folder) => [
      [`${folder}/scripts/build`, script],
      [`${folder}/scripts/test`, script],
    ]),
  ),
});
const { admin } = server;

const items = async (caller: Caller, section: string): Promise<Json[]> =>
  (await caller.call("get_inbox"))[section].items;
const titles = async (caller: Caller, section: string) =>
  (await items(caller, section)).map(({ title }) => title);
const details = async (caller: Caller, section: string) =>
  (await items(caller, section)).map(({ detail }) => detail);
const run = (caller: Caller, folder: string, job = "build") =>
  caller.call("run_job", { folder, job, wait: 50 });
const breakJobs = (folder: string) => writeFileSync(join(server.workspace, folder, "broken"), "");
const mendJobs = (folder: string) => rmSync(join(server.workspace, folder, "broken"));

/** The titles of a section, read two at a time. */
async function paged(caller: Caller, section: string, field = "title", cursor?: string): Promise<string[]> {
  const page = await caller.call("list_inbox_items", { section, limit: 2, cursor });
  const rest = page.cursor ? await paged(caller, section, field, page.cursor) : [];
  return [...page.items.map((item: Json) => item[field]), ...rest];
}

async function joining(name: string, projectId: string) {
  const user = server.user(name, { role: "runner" });
  await admin.call("set_project_member", { id: projectId, user: name, role: "member" });
  return user;
}

describe("mentions", () => {
  test("a note waits until it is answered, settled, edited or deleted", async () => {
    const ann = server.user("ann", { role: "runner" });
    const ids = [];
    for (const word of ["answer", "settle", "edit", "delete", "stay"])
      ids.push((await admin.call("post_note", { body: `@ann **${word}**` })).id);
    expect((await items(ann, "mentions"))[0]).toMatchObject({
      title: "a note",
      from: "admin",
      page: `/notes#note-${ids[4]}`,
    });
    expect(await paged(ann, "mentions", "detail")).toEqual(
      ["stay", "delete", "edit", "settle", "answer"].map((word) => `@ann ${word}`),
    );

    await ann.call("note_comment", { id: ids[0], body: "here" });
    await ann.call("note_comment", { id: ids[1], state: "done" });
    await admin.call("edit_note", { id: ids[2], body: "nobody" });
    await admin.call("delete_note", { id: ids[3] });
    expect(await details(ann, "mentions")).toEqual(["@ann stay"]);

    server.user("ann", { policy: { "note/view": false } });
    expect(await items(ann, "mentions")).toEqual([]);
  });

  test("one in a task or document goes with the right to see it, and with the task", async () => {
    const { projectId, key, add, tool } = await project();
    const bob = await joining("bob", projectId);
    const taskId = await add("Cart", { description: "for @bob" });
    const { artifactId } = await tool("create_task_artifact", { taskId, name: "Plan", content: "one" });
    await tool("create_artifact_comment", { artifactId, anchorText: "one", content: "@bob ok?" });
    const both = ["Plan", `${key}-1 Cart`];
    expect(await titles(bob, "mentions")).toEqual(both);

    const elsewhere = await project();
    await joining("bob", elsewhere.projectId);
    const narrowed = server.user("bob", { projects: [elsewhere.projectId] });
    expect(await items(narrowed, "mentions")).toEqual([]);
    expect(await narrowed.call("dismiss_inbox_items", { section: "mentions" })).toEqual({ ids: [] });

    await lead.call("delete_task", { taskId });
    expect(await items(bob, "mentions")).toEqual([]);
    await lead.call("restore_tasks", { projectId, taskIds: [taskId] });
    expect(await titles(bob, "mentions")).toEqual(both);

    await bob.call("create_task_comment", { taskId, content: "on it" });
    expect(await titles(bob, "mentions")).toEqual(["Plan"]);
    await admin.call("remove_project_member", { id: projectId, user: "bob" });
    expect(await items(bob, "mentions")).toEqual([]);
  });

  test("one in a description goes with the name, whoever takes it out and whatever is left", async () => {
    const { projectId, add } = await project();
    const max = await joining("max", projectId);
    const taskId = await add("Cart");
    for (const [editor, description] of [
      [max, "mine now"],
      [lead, null],
    ] as const) {
      await lead.call("update_task", { taskId, description: "for @max" });
      expect(await details(max, "mentions")).toEqual(["for @max"]);
      await editor.call("update_task", { taskId, description });
      expect(await items(max, "mentions")).toEqual([]);
    }
  });

  test("only their user dismisses them, can take that back, and hears of it", async () => {
    const cat = server.user("cat");
    const { messages } = await cat.socket("watch_events");
    for (const word of ["one", "two", "three"]) await admin.call("post_note", { body: `@cat ${word}` });
    const [{ id }] = await items(cat, "mentions");
    const dismiss = (caller: Caller, more: object = {}) =>
      caller.call("dismiss_inbox_items", { section: "mentions", ...more });

    expect(await dismiss(admin, { ids: [id] })).toEqual({ ids: [] });
    expect(await dismiss(cat, { ids: [id] })).toEqual({ ids: [id] });
    expect(await details(cat, "mentions")).toEqual(["@cat two", "@cat one"]);
    const { ids } = await dismiss(cat);
    expect(await items(cat, "mentions")).toEqual([]);
    await dismiss(cat, { ids, dismissed: false });
    expect(await details(cat, "mentions")).toEqual(["@cat two", "@cat one"]);
    await until(() => messages.filter(({ topic }) => topic === "inbox").length >= 4);

    expect(await cat.refusal("dismiss_inbox_items", { section: "tasks" })).toStartWith("400 section");
    expect(await cat.refusal("list_inbox_items", { section: "mentions", cursor: "7" })).toStartWith(
      "400 cursor",
    );
  });
});

describe("failed runs", () => {
  test("a job's last failure waits until anyone's pass, and a new one undoes a dismissal", async () => {
    const [dan, eve] = [server.user("dan", { role: "runner" }), server.user("eve", { role: "runner" })];
    breakJobs("api");
    await run(dan, "api");
    await run(dan, "api", "test");
    const { id } = await run(dan, "api");
    expect(await items(dan, "failures")).toMatchObject([
      {
        title: "api/build",
        detail: "Exit code 3 · 2 failures in a row",
        state: "failed",
        page: `/runs/${id}`,
      },
      { title: "api/test", detail: "Exit code 3" },
    ]);
    expect(await items(eve, "failures")).toEqual([]);

    await dan.call("dismiss_inbox_items", { section: "failures" });
    await server.restart();
    expect(await items(dan, "failures")).toEqual([]);
    await run(dan, "api");
    expect(await titles(dan, "failures")).toEqual(["api/build"]);

    mendJobs("api");
    await run(eve, "api");
    expect(await items(dan, "failures")).toEqual([]);
  });

  test("a schedule's failure goes to its owner, and a one-off script's to nobody", async () => {
    const sam = server.user("sam", { role: "runner", policy: { shell: true } });
    breakJobs("api");
    const oneOff = await sam.call("start_run", { folder: "api", job: "@script", args: ["false"] });
    expect((await ended(sam, oneOff)).state).toBe("failed");
    const { id } = await sam.call("create_schedule", { folder: "api", job: "test", cron: "* * * * * *" });
    await until(async () => (await items(sam, "failures")).length > 0);
    await admin.call("delete_schedule", { id });
    expect(await titles(sam, "failures")).toEqual(["api/test"]);
  });

  test("a workflow's failure stands for its steps'; both kinds go with the right to see them", async () => {
    const fay = server.user("fay", { role: "runner" });
    breakJobs("web");
    await fay.call("create_workflow", {
      name: "ship",
      steps: [{ kind: "job", folder: "web", job: "build" }],
    });
    const { id } = await fay.call("run_workflow", { workflow: "ship", wait: 50 });
    expect(await items(fay, "failures")).toMatchObject([{ title: "ship", page: `/workflow-runs/${id}` }]);
    await run(fay, "web", "test");
    await run(fay, "web");
    expect(await paged(fay, "failures")).toEqual(["web/build", "web/test", "ship"]);

    server.user("fay", { folders: ["api"] });
    expect(await items(fay, "failures")).toEqual([]);
    server.user("fay", { folders: null, policy: { "workflow/view": false } });
    expect(await titles(fay, "failures")).toEqual(["web/build", "web/test"]);

    server.user("fay", { policy: {} });
    mendJobs("web");
    await admin.call("run_workflow", { workflow: "ship", wait: 50 });
    expect(await titles(fay, "failures")).toEqual(["web/test"]);

    // A deleted workflow can never pass.
    breakJobs("web");
    await fay.call("run_workflow", { workflow: "ship", wait: 50 });
    expect(await titles(fay, "failures")).toEqual(["ship", "web/test"]);
    await admin.call("delete_workflow", { workflow: "ship" });
    expect(await titles(fay, "failures")).toEqual(["web/test"]);
  });
});

test("an approval waits for those who may give it, until one of them decides", async () => {
  const [asker, peer] = [server.user("gus", { role: "runner" }), server.user("hal", { role: "runner" })];
  const limited = server.user("ivy", { role: "runner", folders: ["api"] });
  await admin.call("update_folder_settings", { folder: "ops", approval: true });
  await admin.call("update_folder_settings", { folder: "lib", approval: true });
  const { id } = await asker.call("start_run", {
    folder: "ops",
    job: "build",
    args: ["eu"],
    reason: "hotfix",
  });
  await asker.call("start_run", { folder: "ops", job: "test" });
  await asker.call("start_run", { folder: "lib", job: "test" });

  expect((await items(peer, "approvals"))[0]).toMatchObject({
    from: "gus",
    detail: "hotfix",
    page: `/runs/${id}`,
  });
  expect(await paged(peer, "approvals")).toEqual(["ops/build eu", "ops/test", "lib/test"]);
  for (const other of [asker, limited, member]) expect(await items(other, "approvals")).toEqual([]);

  await (await server.signIn("admin")).call("refuse_run", { id });
  expect(await titles(peer, "approvals")).toEqual(["ops/test", "lib/test"]);
  expect(await items(asker, "failures")).toEqual([]);
});

test("a thread waits for its owner while it asks or has failed", async () => {
  const { projectId } = await project();
  await joining("joe", projectId);
  const joe = await server.signIn("joe");
  const machine = await connectMachine(joe, projectId);
  async function start(title: string) {
    const { threadId } = await joe.call("create_thread", { ...machine.target, title, content: "go" });
    return { threadId, turn: await machine.take() };
  }
  await (await start("Quiet")).turn.reply("done");
  const asking = await start("Asking");
  await asking.turn.report({
    type: "ask",
    id: "q",
    interaction: { kind: "approval", tool: "Bash", input: {} },
  });
  const broken = [];
  for (const title of ["Settled", "Deleted", "Broken"]) {
    const { threadId, turn } = await start(title);
    await turn.end({ state: "failed", error: "out of credit" });
    broken.push(threadId);
  }
  expect((await paged(joe, "threads")).sort()).toEqual(["Asking", "Broken", "Deleted", "Settled"]);
  expect(await items(admin, "threads")).toEqual([]);

  await joe.call("answer_thread", { threadId: asking.threadId, interactionId: "q", allow: true });
  await joe.call("update_thread", { threadId: broken[0], isDone: true });
  await joe.call("delete_thread", { threadId: broken[1] });
  await until(async () => (await items(joe, "threads")).length === 1);
  expect(await items(joe, "threads")).toMatchObject([{ title: "Broken", state: "failed", detail: "Shop" }]);

  await machine.disconnect();
  await admin.call("remove_project_member", { id: projectId, user: "joe" });
  expect(await items(joe, "threads")).toEqual([]);
});

test("my tasks are the open ones of every project that I see", async () => {
  const [shop, site] = [await project(), await project()];
  await joining("kim", shop.projectId);
  const kim = await joining("kim", site.projectId);
  await shop.add("Done", { assigneeId: "kim", status: "Done" });
  await shop.add("Another's", { assigneeId: "member" });
  const taskId = await shop.add("Cart", { assigneeId: "kim" });
  await shop.add("Tax", { assigneeId: "kim" });
  await site.add("Logo", { assigneeId: "kim", priority: "High", dueDate: "2030-01-02" });
  expect((await paged(kim, "tasks")).sort()).toEqual(["Cart", "Logo", "Tax"]);
  expect(await items(server.user("kim", { projects: [site.projectId] }), "tasks")).toMatchObject([
    {
      detail: `${site.key}-1 · High · due 2030-01-02`,
      state: "To Do",
      page: `/o/team/${site.key}?task=${site.key}-1`,
    },
  ]);

  await kim.call("update_task", { taskId, status: "Done" });
  await admin.call("delete_project", { projectId: site.projectId });
  expect(await titles(kim, "tasks")).toEqual(["Tax"]);
});
