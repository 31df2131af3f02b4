import { afterAll, expect, test } from "bun:test";
import { startBinary } from "#tests/support/binary.ts";
import { tempDir } from "#tests/support/files.ts";
import { commitAll, git } from "#tests/support/git.ts";
import { post, push, signed } from "#tests/support/webhooks.ts";

// Each has its cases under tests/features. These show that the compiled binary refuses by name too.
const server = await startBinary({ files: { "app/scripts/test": "#!/bin/sh\n" } });
afterAll(() => server[Symbol.asyncDispose]());
const { admin, workspace } = server;
const check = { folder: "app", job: "test" };
commitAll(workspace);
const { projectId } = await admin.call("create_project", { name: "Shop", key: "SHOP" });
const addTask = async (more: object) =>
  (await admin.call("create_task", { projectId, name: "Fix", ...more })).taskId;

test("a host name that starts with a dash", async () => {
  const host = { name: "-oProxyCommand=id", address: "127.0.0.1", user: "deploy" };
  expect(await admin.refusal("create_host", host)).toMatch(/^400 .*"-"/);
});

test("a bad signature", async () => {
  const hook = await admin.call("create_trigger", { sender: "github", ...check });
  const { error } = await post(hook, signed({ ...hook, secret: "another" }, push()));
  expect(error).toStartWith("bad signature: X-Hub-Signature-256 does not match");
});

test("a cycle of blockers", async () => {
  const first = await addTask({});
  const second = await addTask({ blockedBy: [first] });
  expect(await admin.refusal("update_task", { taskId: first, blockedBy: [second] })).toContain("cycle");
});

test("Done after a new commit, and a token's removal of the check", async () => {
  const taskId = await addTask({ checks: [check] });
  expect((await admin.call("run_job", { ...check, task: taskId, wait: 50 })).state).toBe("ok");
  git(workspace, "commit", "--allow-empty", "-m", "Next");
  expect(await admin.refusal("update_task", { taskId, status: "Done" })).toContain("the commit is now");
  expect(await admin.refusal("update_task", { taskId, checks: [] })).toContain(
    "only a person in the browser",
  );
});

test("a branch that was never pushed", async () => {
  git(workspace, "remote", "add", "origin", tempDir());
  git(git(workspace, "remote", "get-url", "origin"), "init", "--bare");
  const taskId = await addTask({ checks: [check] });
  await admin.call("update_task_link", {
    projectId,
    taskId,
    op: "upsert",
    id: "b",
    link: { kind: "branch", name: "fix" },
  });
  expect(await admin.refusal("run_job", { ...check, task: taskId })).toContain('"fix" was never pushed');
});

test("an approval by a token", async () => {
  await admin.call("update_folder_settings", { folder: "app", approval: true });
  const { id, state } = await server.user("asker", { role: "runner" }).call("run_job", check);
  expect(state).toBe("awaiting_approval");
  expect(await admin.refusal("approve_run", { id })).toMatch(/^403 .*browser/);
});
