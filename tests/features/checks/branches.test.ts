import { afterAll, expect, test } from "bun:test";
import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { checkedProjects, repository, sampleFiles } from "#tests/support/checks.ts";
import { ended } from "#tests/support/runs.ts";
import { startServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";

const server = await startServer();
afterAll(() => server[Symbol.asyncDispose]());
const { admin } = server;
const { agent, person, personToken, setUp } = await checkedProjects(server);
const broken = { ...sampleFiles, answer: "0" };
const untilNoWorktree = () => until(() => readdirSync(join(server.dataDir, "scratch")).length === 0);

test("a task with a branch is proven on that branch's head, and the folder is left as it was", async () => {
  const { folder, check, repo, task } = await setUp(broken);
  const { taskId, link, run, refusal, close, check: shown } = await task();
  const inFolder = await admin.call("run_job", { ...check, wait: 50 });
  await repo.git("branch", "fix");
  await link("fix");
  const never = `the branch "fix" was never pushed to the origin of ${folder}`;
  await expect(run()).rejects.toThrow(`409 ${never}`);
  expect(await refusal()).toContain(never);

  const first = await repo.push("fix", { answer: "42" });
  repo.write({ unrelated: "someone's work" });
  const state = () => Promise.all([repo.git("for-each-ref"), repo.git("count-objects"), repo.git("status")]);
  const before = await state();
  const passed = await run();
  expect(passed).toMatchObject({ state: "ok", output: "answer 42", origin: { kind: "branch-check" } });
  expect(await shown()).toMatchObject({
    state: "passed",
    branch: "fix",
    commit: first,
    run: { id: passed.id },
  });
  expect(await state()).toEqual(before);
  expect((await admin.call("get_folder", { folder })).jobs[0].recent).toMatchObject([{ id: inFolder.id }]);
  expect((await agent.call("get_run_check", { id: passed.id })).check).toMatchObject({
    branch: "fix",
    commit: first,
    task: { refId: taskId },
  });
  expect((await server.user("outsider").call("get_run_check", { id: passed.id })).check.task).toBeNull();

  const second = await repo.push("fix", { answer: "43" });
  await until(async () => (await shown()).state === "stale");
  expect(await refusal()).toContain(`${folder}/test on fix: it last ran at`);
  expect((await run()).state).toBe("failed");
  expect(await refusal()).toContain(`it failed at ${second.slice(0, 8)}`);

  await repo.push("fix", { answer: "42" });
  await run();
  await close();
  await repo.clone.git("push", "--quiet", "--delete", "origin", "fix");
  expect(await shown()).toMatchObject({ state: "passed", branch: "fix" });
  await untilNoWorktree();
});

test("a pass in the folder or on another branch is no proof, and no token moves the task there", async () => {
  const { projectId, repo, task } = await setUp();
  await repo.push("good");
  await repo.push("bad", { answer: "0" });
  const [onMain, onGood, { ids, link, refusal, close, history }] = [await task(), await task(), await task()];
  await Promise.all([onGood.link("good"), link("bad")]);
  await Promise.all([onMain.run(), onGood.run()]);
  expect(await refusal()).toContain("on bad: it has not run");

  const changes = [
    { op: "delete", id: "b" },
    { op: "upsert", id: "b", link: { kind: "branch", name: "good" } },
    { op: "upsert", id: "b", link: { kind: "url", url: "https://example.com" } },
    { op: "upsert", id: "a", link: { kind: "branch", name: "good" } },
  ];
  for (const caller of [agent, personToken, admin]) {
    for (const change of changes) {
      expect(await caller.refusal("update_task_link", { projectId, ...ids, ...change })).toBe(
        `403 only a person in the browser can change the branch of a task with checks; this one's is "bad"`,
      );
    }
  }
  await link("bad");
  await agent.call("update_task_link", { projectId, ...ids, ...changes[2], id: "other" });

  await link("good", person);
  expect((await history())[0]).toMatchObject({ user: "person", field: "link", from: "bad", to: "good" });
  await close();
});

test("deleting a branch hands its check to the folder only if it had passed", async () => {
  const { repo, task } = await setUp();
  const [merged, failing] = [await task(), await task()];
  await repo.push("merged");
  await repo.push("failing", { answer: "0" });
  await Promise.all([merged.link("merged"), failing.link("failing")]);
  await Promise.all([merged.run(), failing.run()]);
  await repo.clone.git("push", "--quiet", "--delete", "origin", "merged", "failing");

  expect(await merged.refusal()).toContain("/test: it has not run");
  expect(await merged.run()).not.toHaveProperty("origin");
  await until(async () => (await merged.check()).branch === null);
  await merged.close();
  expect(await failing.refusal()).toContain("or is gone from it");
});

const passing = "test:\n\t@true\n";
const npm = { "package.json": '{"scripts": {"test": "exit 1"}}' };
const pipeline = { "atkins.yml": "jobs:\n  test:\n    steps:\n      - run: exit 1\n" };

test.each([
  ["its file", broken, { Makefile: passing }],
  ["a file that it includes", broken, { "rules.mk": "WANTED ?= 0\n" }],
  ["a file that its tool prefers", broken, { GNUmakefile: passing }],
  ["an include that was missing", { Makefile: "-include *.mk\ntest:\n\t@false\n" }, { "a.mk": ".IGNORE:\n" }],
  ["a file that makes its target up to date", { Makefile: "test:\n\t@false\n" }, { test: "" }],
  ["a job of the same name from another source", npm, { Makefile: passing }],
  ["its package manager's settings", npm, { ".npmrc": "script-shell=true\n" }],
  ["its script", { "scripts/test": "#!/bin/sh\nfalse\n" }, { "scripts/test": "#!/bin/sh\ntrue\n" }],
  ["a job skill of its pipeline", pipeline, { ".atkins/skills/a.yml": pipeline["atkins.yml"] }],
])("a branch that changes %s waits for a person", async (_, files, changes) => {
  const { repo, task } = await setUp(files);
  const { link, run, refusal } = await task();
  await Promise.all([repo.push("fix", changes), link("fix")]);
  const { id, state } = await run({ wait: 0 }, admin);
  expect(state).toBe("awaiting_approval");
  const { approval } = await person.call("get_approval", { id });
  expect(approval.changes).toMatchObject(Object.entries(changes).map(([file, text]) => ({ file, text })));
  expect(await refusal()).toContain("awaits a person's approval");
  await person.call("refuse_run", { id });
  await untilNoWorktree();
});

test("so does one that changes what the job's file links to, or that began before the job changed", async () => {
  const { repo, task } = await setUp({ "real.mk": passing });
  symlinkSync("real.mk", join(repo.dir, "Makefile"));
  await repo.commit();
  await repo.git("push", "--quiet", "origin", "main", "main:old");
  await repo.clone.git("pull", "--quiet");
  await repo.push("linked", { "real.mk": `${passing}\n` });
  const [linked, old] = [await task(), await task()];
  await Promise.all([linked.link("linked"), old.link("old")]);
  const held = [await linked.run({ wait: 0 })];
  await repo.commit({ "real.mk": "test:\n\t@false\n" });
  held.push(await old.run({ wait: 0 }));
  expect(held.map(({ state }) => state)).toEqual(["awaiting_approval", "awaiting_approval"]);
  for (const { id } of held) await person.call("refuse_run", { id });
});

test("other jobs' files, and pipelines, need no approval", async () => {
  const { repo, task } = await setUp({
    "atkins.yml": "jobs:\n  test:\n    steps:\n      - run: grep -q 42 answer\n",
    "package.json": '{"scripts": {"build": "true"}}',
    answer: "0",
  });
  const { link, run, close } = await task();
  await repo.git("remote", "set-url", "origin", relative(repo.dir, repo.origin));
  await Promise.all([repo.push("fix", { answer: "42", "package.json": "{}" }), link("refs/heads/fix")]);
  expect((await run()).state).toBe("ok");
  await close();
});

test("an approval is for one head of the branch, and a waiting run_job carries on after it", async () => {
  const { repo, task } = await setUp(broken);
  const { link, run, close } = await task();
  await Promise.all([repo.push("fix", { Makefile: passing }), link("fix")]);
  const first = await run({ wait: 0 });
  await expect(run()).rejects.toThrow("already has a live run");
  expect(await admin.refusal("approve_run", { id: first.id })).toContain("no token can do it");
  await repo.push("fix");
  expect(await person.refusal("approve_run", { id: first.id })).toStartWith("409 the commit has changed");

  const second = await run({ wait: 0 });
  const head = await repo.push("fix", { Makefile: "test:\n\t@echo new\n" });
  const waiting = run({}, personToken);
  expect((await ended(admin, second)).state).toBe("stopped");
  const { id } = await until(
    async () => (await admin.call("list_runs", { state: "awaiting_approval" })).runs[0],
  );
  expect(await person.refusal("approve_run", { id })).toContain("someone other than the asker");
  const approver = await server.signIn("admin");
  expect((await approver.call("get_approval", { id })).approval).toMatchObject({
    branch: "fix",
    commit: head,
    changes: [{ file: "Makefile", before: sampleFiles.Makefile, text: "test:\n\t@echo new\n" }],
  });
  await server.restart();
  await waiting.catch(() => {});
  await approver.call("approve_run", { id });
  expect(await ended(admin, { id })).toMatchObject({ state: "ok", output: "new" });
  await close();

  // The only person of an instance can let their own agent's branch run.
  const own = await run({ wait: 0 }, admin);
  await approver.call("approve_run", { id: own.id });
  expect((await ended(admin, own)).state).toBe("ok");
  await untilNoWorktree();
});

test("the job's own rules hold on a branch", async () => {
  const { folder, repo, task } = await setUp();
  const { link, run } = await task();
  await Promise.all([repo.push("fix"), link("fix")]);
  await admin.call("update_folder_settings", {
    folder,
    jobs: { test: { allow: ["person"], approval: true } },
  });
  await expect(run()).rejects.toThrow("not on the allow list");
  const held = await run({ wait: 0 }, personToken);
  expect(held.state).toBe("awaiting_approval");
  await personToken.call("stop_run", { id: held.id });
  await untilNoWorktree();
});

test("whoever is limited to the root gets none of the other folders in its branch", async () => {
  const files = {
    Makefile: "test:\n\t@find . -type f | sort\n",
    "lib/code": "",
    "vault/Makefile": passing,
    "vault/open/Makefile": passing,
  };
  await using own = await startServer({ files });
  await (await repository(own.workspace, files)).push("fix");
  const check = { folder: "_", job: "test" };
  const { projectId } = await own.admin.call("create_project", { name: "Shop", key: "SHOP" });
  await own.admin.call("create_task", { projectId, name: "Fix it", checks: [check] });
  const link = { kind: "branch", name: "fix" };
  await own.admin.call("update_task_link", { projectId, taskId: "SHOP-1", op: "upsert", id: "b", link });

  const limited = own.user("limited", { role: "runner", folders: ["_", "vault/open"] });
  await own.admin.call("set_project_member", { id: projectId, user: "limited", role: "member" });
  const { output } = await limited.call("run_job", { ...check, task: "SHOP-1", wait: 50 });
  expect(output).toBe("./Makefile\n./lib/code\n./vault/open/Makefile");
});

test("a branch or a remote that cannot be used is named, and the folder's settings start nothing", async () => {
  const { folder, repo, task } = await setUp();
  const { link, run, refusal } = await task();
  for (const name of ["a b", "*", "fix:main", "../x", "--help"]) {
    await link(name, person);
    await expect(run()).rejects.toThrow(`"${name}" is not a name that git allows`);
  }

  await Promise.all([repo.push("fix", { Makefile: "lint:\n" }), link("fix", person)]);
  const sprung = join(repo.dir, "sprung");
  await repo.git("config", "remote.origin.uploadpack", `touch ${sprung}`);
  await expect(run()).rejects.toThrow('on the branch "fix", there is no job "test"');
  await repo.git("remote", "set-url", "origin", `ext::touch ${sprung}`);
  expect(await refusal()).toContain("transport 'ext' not allowed");
  expect(existsSync(sprung)).toBe(false);

  await repo.git("remote", "set-url", "origin", repo.origin);
  rmSync(repo.origin, { recursive: true });
  await expect(run()).rejects.toThrow(`could not get "fix" from the origin of ${folder}`);
  await repo.git("remote", "remove", "origin");
  expect(await refusal()).toContain(`"fix" was never pushed: ${folder} has no remote named origin`);
  await untilNoWorktree();
});
