import { expect, spyOn, test } from "bun:test";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { git } from "#tests/support/git.ts";
import { ended } from "#tests/support/runs.ts";
import { until } from "#tests/support/until.ts";
import { startShops } from "./shop.ts";

const { server, admin, shop, delivered } = await startShops();

test("the first failure opens a bug, later ones add to it, and the next pass closes it", async () => {
  const { folder, dir, commit, pass, fail, tasks, task, comments, statuses } = await shop();
  await pass();
  expect(await tasks()).toEqual([]);
  const good = git(dir, "rev-parse", "--short=7", "HEAD");
  commit("Round the total");
  commit("Drop the cents");

  const first = await fail("expected 3, got 4");
  const opened = await task();
  expect(opened).toMatchObject({ name: `${folder}/test is failing`, taskTypeKey: "bug", status: "To Do" });
  expect(opened.description).toContain(`[failed](${first.url})`);
  expect(opened.description).toContain("code 3. The end of its output:\n\n```text\nexpected 3, got 4\n```");
  expect(opened.description).toContain(`Commits since the last pass, from \`${good}\``);
  expect(opened.description).toMatch(/Drop the cents \(Test\)\n\w+ Round the total \(Test\)\n```/);

  const second = await fail("expected 3, got 5");
  const last = await pass();
  expect(await comments()).toEqual([
    expect.stringMatching(new RegExp(`${second.id}.*That makes 2 failures.*got 5`, "s")),
    expect.stringContaining(`[passed](${last.url})`),
  ]);
  await pass();
  const next = await fail();
  expect(await statuses()).toEqual(["Done", "To Do"]);
  expect((await tasks())[1].description).toContain("It last passed at this same commit");

  const refsOf = async ({ id }) => (await admin.call("get_run_reports", { id })).reports.map((r) => r.refId);
  const [one, two] = (await tasks()).map(({ refId }) => [refId]);
  expect(await Promise.all([first, second, last, next].map(refsOf))).toEqual([one, one, one, two]);
  expect(await refsOf(await ended(admin, await admin.call("start_run", { folder, job: "lint" })))).toEqual(
    [],
  );
  expect((await admin.call("list_failure_reports", { folder })).reports).toMatchObject([
    { refId: two?.[0], state: "failing", failures: 1 },
  ]);
});

test("a folder's setting holds for its jobs, each with a task of its own, and a job's own wins", async () => {
  const [near, far] = [await shop({ reports: false }), await shop()];
  await admin.call("update_folder_settings", { folder: near.folder, reportTo: near.key });
  await near.fail();
  await near.run(1, "", "lint");
  await near.run(1, "", "./scripts/lint");
  expect((await near.tasks()).map(({ name }) => name.split("/")[1])).toEqual([
    "test is failing",
    "lint is failing",
  ]);

  await near.set({ reportTo: far.key });
  await near.fail();
  await near.pass();
  expect([await near.statuses(), await far.statuses()]).toEqual([["Done", "To Do"], ["Done"]]);
});

test("without a pass on record, or without git, the task says what there is", async () => {
  const [fresh, bare] = [await shop(), await shop()];
  await fresh.fail("");
  expect((await fresh.task()).description).toMatch(/printed nothing.*No earlier pass.*Open the shop/s);
  rmSync(join(bare.dir, ".git"), { recursive: true });
  await bare.fail();
  expect((await bare.task()).description).toMatch(/it broke\n```\n\nThis task closes/);
});

test("a job that brings in its own commits has them listed", async () => {
  const { dir, commit, pass, fail, task } = await shop();
  await pass();
  git(dir, "switch", "-c", "upstream");
  commit("Break it upstream");
  git(dir, "switch", "main");
  writeFileSync(join(dir, "scripts/test"), "#!/bin/sh\ngit merge --quiet --ff-only upstream; exit 1\n");
  await fail();
  expect((await task()).description).toMatch(/since the last pass.*Break it upstream/s);
});

test("many commits and much output are cut", async () => {
  const { commit, pass, fail, task } = await shop();
  await pass();
  for (let number = 1; number <= 22; number++) commit(`Change ${number}`);
  await fail(Array.from({ length: 200 }, (_, line) => `${line} ${"x".repeat(200)}`).join("\n"));
  const { description } = await task();
  expect(description).toMatch(/\n199 x+\n```.*Change 22 .*Change 3 \(Test\)\nand earlier ones/s);
  expect(description.length).toBeLessThan(5500);
});

test("failures that end together make one task", async () => {
  const { folder, tasks, comments } = await shop();
  const { users, runs } = server.services;
  const actor = users.actorOf(users.requireByName("admin"));
  const start = (lane: number) =>
    runs.start(actor, { folder, job: "test", args: ["1"] }, { lane: `${lane}` });
  await Promise.all([1, 2, 3, 4, 5, 6].map((lane) => ended(admin, start(lane))));
  await delivered();
  expect(await tasks()).toHaveLength(1);
  expect((await comments()).map((text) => /makes (\d+)/.exec(text)?.[1])).toEqual(["3", "6"]);
});

test("a failure that the server stops in the middle of reporting arrives once", async () => {
  const { folder, tasks, comments } = await shop();
  // A full disk keeps the outcome in the queue.
  const full = Object.assign(new Error("database or disk is full"), { code: "SQLITE_FULL" });
  const add = spyOn(server.services.taskEdits, "create").mockImplementation(() => {
    throw full;
  });
  await ended(admin, await admin.call("start_run", { folder, job: "test", args: ["1"] }));
  await until(() => add.mock.calls.length > 0);
  expect(await tasks()).toEqual([]);
  await server.restart();
  await delivered();
  await server.restart();
  expect(await tasks()).toHaveLength(1);
  expect(await comments()).toEqual([]);
});

test("a job that fails and passes by turns gets five tasks a day, and the last waits for a quiet day", async () => {
  const { projectId, fail, pass, statuses, tasks } = await shop();
  for (let round = 0; round < 6; round++) {
    await fail();
    await pass();
  }
  expect(await statuses()).toEqual(["Done", "Done", "Done", "Done", "To Do"]);
  expect((await tasks())[4].description).toContain("by turns");

  const age = "UPDATE failure_reports SET failed_at = '2020-01-01T00:00:00.000Z' WHERE project_id = ?";
  server.services.db.$client.run(age, [projectId]);
  await pass();
  expect(await statuses()).not.toContain("To Do");
});

test("a task that was closed too early opens again, wherever it has been moved", async () => {
  const { projectId, fail, task, update, comments, statuses } = await shop();
  await fail();
  const { listId } = await admin.call("create_task_list", { projectId, name: "Later" });
  await admin.call("move_tasks_to_list", { projectId, listId, taskIds: [(await task()).taskId] });
  await update({ status: "Done", name: "Totals are off" });
  await fail();
  expect(await task()).toMatchObject({ status: "To Do", name: "Totals are off", listId });
  expect((await comments())[0]).toContain("open again");

  await update({ status: "In Progress" });
  await fail();
  expect(await statuses()).toEqual(["In Progress"]);
});

test("a task that is done on a branch stays so until the folder moves", async () => {
  const { key, projectId, commit, fail, update, statuses, comments } = await shop();
  await fail();
  const link = { kind: "branch", name: "fix", repo: "team/shop" };
  await admin.call("update_task_link", { projectId, taskId: `${key}-1`, op: "upsert", id: "fix", link });
  await update({ status: "Done" });
  await fail();
  expect(await statuses()).toEqual(["Done"]);
  expect((await comments())[0]).toContain("same commit");
  commit("Merge the fix");
  await fail();
  expect(await statuses()).toEqual(["To Do"]);
});

test("without git nothing tells that the fix has yet to arrive, so such a task opens again", async () => {
  const { key, dir, projectId, fail, update, statuses } = await shop();
  rmSync(join(dir, ".git"), { recursive: true });
  await fail();
  const link = { kind: "branch", name: "fix" };
  await admin.call("update_task_link", { projectId, taskId: `${key}-1`, op: "upsert", id: "fix", link });
  await update({ status: "Done" });
  await fail();
  expect(await statuses()).toEqual(["To Do"]);
});

test("a canceled task hears no more, and the failure after the next pass gets a new one", async () => {
  const { fail, pass, update, statuses, comments } = await shop();
  await fail();
  await update({ status: "Canceled" });
  await fail();
  expect([await statuses(), await comments()]).toEqual([["Canceled"], []]);
  await pass();
  await fail();
  expect(await statuses()).toEqual(["Canceled", "To Do"]);
});

test.each(["delete_tasks", "archive_tasks"])("after %s the next failure opens another", async (operation) => {
  const { key, projectId, fail, pass, tasks } = await shop();
  await fail();
  await admin.call(operation, { projectId, taskIds: [`${key}-1`] });
  await fail();
  await fail();
  await pass();
  expect(await tasks()).toMatchObject([{ refId: `${key}-2`, status: "Done" }]);
});

test("a deleted comment is written anew", async () => {
  const { key, fail, comments } = await shop();
  await fail();
  await fail();
  const [{ commentId }] = (await admin.call("list_task_comments", { taskId: `${key}-1` })).comments;
  await admin.call("delete_task_comment", { commentId });
  await fail();
  expect(await comments()).toEqual([expect.stringContaining("3 failures")]);
});

test("turning reports off ends the comments, and a pass still closes the task", async () => {
  const { set, fail, pass, comments, statuses } = await shop();
  await fail();
  await set({ reportTo: null });
  await fail();
  expect(await comments()).toEqual([]);
  await pass();
  await fail();
  expect(await statuses()).toEqual(["Done"]);
});

test("a deleted project gets nothing, the run says so, and a restored one carries on", async () => {
  const { projectId, fail, comments, statuses } = await shop();
  await fail();
  await admin.call("delete_project", { projectId });
  const { id } = await fail();
  expect(await admin.call("get_run_reports", { id })).toEqual({
    reports: [],
    obstacle: "the project has been deleted",
  });
  await admin.call("restore_project", { projectId });
  await fail();
  expect([await statuses(), await comments()]).toEqual([["To Do"], [expect.stringContaining("2 failures")]]);
});
