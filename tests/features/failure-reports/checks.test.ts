import { expect, test } from "bun:test";
import { startShops } from "./shop.ts";

const { admin, shop } = await startShops();

async function checked(...jobs: string[]) {
  const made = await shop();
  const { folder, projectId } = made;
  await admin.call("set_default_checks", { projectId, checks: jobs.map((job) => ({ folder, job })) });
  return made;
}

test("the pass that closes a task is the proof of its check", async () => {
  const { fail, pass, task } = await checked("test");
  await fail();
  const { id } = await pass();
  expect(await task()).toMatchObject({ status: "Done", checks: [{ state: "passed", run: { id } }] });
});

test("an unmet check holds the task open, says so once, and a later pass closes it", async () => {
  const { folder, run, fail, pass, statuses, comments } = await checked("lint");
  await fail();
  await pass();
  await pass();
  expect(await statuses()).toEqual(["To Do"]);
  expect(await comments()).toEqual([
    expect.stringMatching(/passed.*, but this task's checks keep it open\.$/),
  ]);
  expect((await admin.call("list_failure_reports", { folder })).reports).toMatchObject([{ state: "held" }]);

  await run(0, "", "lint");
  await pass();
  expect(await statuses()).toEqual(["Done"]);
  expect((await admin.call("list_failure_reports", { folder })).reports).toEqual([]);
});

test("a held task of a job that fails and passes by turns stays one, and small", async () => {
  const { fail, pass, statuses, comments } = await checked("lint");
  for (let round = 0; round < 7; round++) {
    await fail();
    await pass();
  }
  expect(await statuses()).toEqual(["To Do"]);
  expect(await comments()).toHaveLength(3);
  expect((await comments()).at(-1)).toContain("[passed]");
});

test("a held task that a person has closed stays closed, and the next failure gets a new one", async () => {
  const { fail, pass, update, statuses } = await checked("lint");
  await fail();
  await pass();
  await update({ status: "Canceled" });
  await fail();
  expect(await statuses()).toEqual(["Canceled", "To Do"]);
});

test("a branch that cannot be fetched holds the task too", async () => {
  const { key, projectId, fail, pass, statuses, comments } = await checked("test");
  await fail();
  const link = { kind: "branch", name: "fix" };
  await admin.call("update_task_link", { projectId, taskId: `${key}-1`, op: "upsert", id: "fix", link });
  await pass();
  expect([await statuses(), await comments()]).toEqual([
    ["To Do"],
    [expect.stringContaining("keep it open")],
  ]);
});

test("a held task's comment tells a member nothing of a check that they do not see", async () => {
  const [{ key, folder, fail, pass, update, member }, hidden] = [await shop(), await shop()];
  const limited = await member("limited", { folders: [folder] });
  await fail();
  await update({ checks: [{ folder: hidden.folder, job: "lint" }] });
  await pass();
  const { comments } = await limited.call("list_task_comments", { taskId: `${key}-1` });
  expect(comments).toHaveLength(1);
  expect(comments[0].content).not.toContain(`${hidden.folder}/lint`);
});
