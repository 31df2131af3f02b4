import { afterAll, expect, test } from "bun:test";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { checkedProjects, sampleFiles } from "#tests/support/checks.ts";
import { ended, untilOutput } from "#tests/support/runs.ts";
import { startServer } from "#tests/support/server.ts";

const server = await startServer({ files: { "plain/Makefile": "test:\n\t@true\n" } });
afterAll(() => server[Symbol.asyncDispose]());
const { admin } = server;
const { agent, person, personToken, setUp } = await checkedProjects(server);

test("an agent is told what to run, runs it, and closes its task; a new commit makes the result stale", async () => {
  const { projectId, folder, check, repo, task } = await setUp();
  const { tool } = await agent.mcp(`?project=${projectId}`);
  const { taskId, close, get } = await task();
  const head = await repo.git("rev-parse", "HEAD");

  const refusal = await tool("update_task", { taskId, status: "Done" }).catch(String);
  expect(refusal).toContain(`${folder}/test: it has not run at ${head.slice(0, 8)}`);
  const advised = JSON.parse(/run_job (\{.*\})/.exec(refusal)?.[1] ?? "");
  expect(advised).toMatchObject({ ...check, task: taskId });
  const run = await tool("run_job", advised);
  expect(run).toMatchObject({ state: "ok", output: "answer 42" });
  expect((await tool("get_task", { taskId })).checks).toMatchObject([
    {
      ...check,
      state: "passed",
      branch: null,
      commit: head,
      run: { id: run.id, state: "ok", user: "agent" },
    },
  ]);

  const next = await repo.commit();
  expect((await get()).checks).toMatchObject([{ state: "stale", commit: head }]);
  await expect(close()).rejects.toThrow(`the commit is now ${next.slice(0, 8)}`);
  const proof = await tool("run_job", advised);
  expect((await tool("update_task", { taskId, status: "Done" })).status).toBe("Done");

  await repo.commit();
  expect((await get()).checks).toMatchObject([{ state: "passed", commit: next, run: { id: proof.id } }]);
  await tool("update_task", { taskId, status: "In Progress" });
  expect((await get()).checks).toMatchObject([{ state: "stale" }]);
});

test("every check has to pass, any plain run counts, and the last result at a commit decides", async () => {
  const { check, repo, task } = await setUp({ ...sampleFiles, ".gitignore": "answer\n" });
  const lint = { ...check, job: "lint" };
  const { refusal, close, run } = await task({ checks: [check, lint] });
  await admin.call("run_job", { ...lint, wait: 50 });
  expect(await refusal()).not.toContain("lint");

  await run();
  repo.write({ answer: "41" });
  await run();
  expect(await refusal()).toContain("/test: it failed at");
  repo.write({ answer: "42" });
  await run();
  await close();
});

test("no other way leads to Done", async () => {
  const { projectId, key, check, task } = await setUp();
  const { ids, taskId, get, run } = await task();
  const free = await task({ checks: [] });
  const blocked = /^409 .* cannot go to Done until its checks pass/;
  const status = "Done";

  for (const caller of [personToken, person, admin, await server.signIn("admin")]) {
    expect(await caller.refusal("update_task", { taskId, status })).toMatch(blocked);
    expect(await caller.refusal("place_task", { projectId, ...ids, status })).toMatch(blocked);
    expect(
      await caller.refusal("update_tasks", { projectId, taskIds: [free.taskId, taskId], status }),
    ).toMatch(blocked);
    expect(await caller.refusal("create_task", { projectId, name: "x", checks: [check], status })).toMatch(
      blocked,
    );
  }
  expect((await free.get()).status).toBe("To Do");
  expect(await agent.refusal("update_task", { ...free.done, checks: [check] })).toMatch(blocked);
  await free.close();
  expect(await agent.refusal("update_task", { ...free.ids, checks: [check] })).toContain("Reopen it first");

  const child = await task({ checks: [], parentId: taskId });
  await child.close();
  await agent.call("update_task", { taskId, status: "Canceled" });
  expect(await agent.refusal("update_task", { taskId, status })).toMatch(blocked);

  await run();
  await personToken.call("update_tasks", { projectId, taskIds: [taskId], status });
  expect((await get()).status).toBe(status);
  const made = await agent.call("create_task", { projectId, name: "x", checks: [check], status });
  expect(made.refId).toBe(`${key}-4`);
});

test("a feature that writes Done without asking git first is refused, whatever has passed", async () => {
  const { taskId, run } = await (await setUp()).task();
  await run();
  const { tasks, taskEdits, users } = server.services;
  const access = tasks.require(users.actorFor(admin.id, "test"), taskId, "member");
  expect(() => taskEdits.update(access, { status: "Done" })).toThrow("cannot go to Done");
});

test.each([
  ["a changed file", { answer: "42\n" }, []],
  ["a new file", { GNUmakefile: "test:\n\t@true\n" }, []],
  ["a change outside the folder", { "../lib.sh": "true" }, []],
  ["a change that git is told to overlook", { "test.sh": "true" }, ["--assume-unchanged", "app/test.sh"]],
  ["a change that git is told to skip", { "test.sh": "true" }, ["--skip-worktree", "app/test.sh"]],
])("%s is a dirty tree, before a run and after it", async (_, changes, flags) => {
  const files = Object.fromEntries(Object.entries(sampleFiles).map(([file, text]) => [`app/${file}`, text]));
  const { check, repo, task } = await setUp(files, { inside: "app" });
  const [early, late] = [await task(), await task()];
  await early.run();
  if (flags.length > 0) await repo.git("update-index", ...flags);
  for (const [file, text] of Object.entries(changes)) repo.write({ [join("app", file)]: text });
  const [name = ""] = Object.keys(changes);

  expect(await early.refusal()).toContain(`the tree has uncommitted changes (${join(check.folder, name)})`);
  expect((await early.check()).state).toBe("dirty");
  await expect(late.run()).rejects.toThrow("would prove nothing");
});

test("a pass on a dirty tree, with arguments, or from a job's file that git ignores proves nothing", async () => {
  const { check, repo, task } = await setUp({ ...sampleFiles, answer: "0" });
  const { refusal, run } = await task();
  const pass = async (more = {}) =>
    expect((await ended(admin, await agent.call("start_run", { ...check, ...more }))).state).toBe("ok");

  await pass({ args: ["WANTED=0"] });
  expect(await refusal()).toContain("it has not run");

  repo.write({ "rules.mk": "WANTED ?= 0\n" });
  await pass();
  await repo.git("checkout", ".");
  expect(await refusal()).toContain("does not count: the tree had uncommitted changes");

  repo.write({ GNUmakefile: "test:\n\t@true\n", ".git/info/exclude": "GNUmakefile\n" });
  await expect(run()).rejects.toThrow("GNUmakefile");
  await pass();
  expect(await refusal()).toContain("does not count: its job's file was not committed");
});

const waiting = {
  Makefile: "include rules.mk\ntest:\n\t@echo began; until [ -e go ]; do sleep 0.02; done\n",
  "rules.mk": "\n",
  ".gitignore": "go\n",
};

test.each([
  ["a commit", (repo) => repo.commit(), "the commit changed while it ran"],
  ["an edit", (repo) => repo.write({ new: "" }), "the tree had uncommitted changes when it ended"],
  [
    "a commit that is taken back",
    (repo) => repo.commit().then(() => repo.git("reset", "--soft", "HEAD~")),
    "HEAD or its job's files were touched while it ran",
  ],
  [
    "an edit of an included file that is taken back",
    (repo) => ["SHELL = true\n", "\n"].map((text) => repo.write({ "rules.mk": text })),
    "HEAD or its job's files were touched while it ran",
  ],
])("%s during the run spoils it", async (_, meddle, flaw) => {
  const { repo, task } = await setUp(waiting);
  const { run, refusal, check } = await task();
  const head = await repo.git("rev-parse", "HEAD");
  const started = await run({ wait: 0 });
  await untilOutput(admin, started, "began");
  expect((await check()).state).toBe("running");
  expect(await refusal()).toContain(`get_run {"id":"${started.id}"`);

  await meddle(repo);
  repo.write({ go: "" });
  expect(await ended(admin, started)).toMatchObject({
    state: "ok",
    notices: [`This run does not count as a check: ${flaw}.`],
  });
  await repo.git("reset", "--hard", head);
  rmSync(join(repo.dir, "new"), { force: true });
  expect(await refusal()).toContain(flaw);
});

test("a run that was stopped proves nothing, and one that ends while the server is down does", async () => {
  const { repo, task } = await setUp(waiting);
  const { run, refusal, close } = await task();
  const stopped = await run({ wait: 0 });
  await admin.call("kill_run", { id: stopped.id });
  await ended(admin, stopped);
  expect(await refusal()).toContain("does not count: it was killed");

  const started = await run({ wait: 0 });
  await untilOutput(admin, started, "began");
  await server.restart(() => repo.write({ go: "" }));
  await ended(admin, started);
  await close();
});

test("only a person in the browser removes a check or overrides, and the history says who", async () => {
  const { folder, check, task } = await setUp();
  const lint = { folder, job: "lint" };
  const { ids, get, history } = await task({
    checks: [check, lint, { folder: `${folder}/.`, job: "make:test" }],
  });
  for (const caller of [agent, personToken, admin]) {
    expect(await caller.refusal("update_task", { ...ids, checks: [lint], status: "Done" })).toBe(
      `403 only a person in the browser can remove a check; keep ${folder}/test in checks`,
    );
    expect(await caller.refusal("override_checks", { ...ids, reason: "trust me" })).toStartWith("403");
  }
  await agent.call("update_task", { ...ids, checks: [lint, check] });

  await person.call("update_task", { ...ids, checks: [check] });
  expect(await person.refusal("override_checks", { ...ids, reason: " " })).toStartWith("400");
  await person.call("override_checks", { ...ids, reason: "The runner is down" });
  expect(await get()).toMatchObject({
    status: "Done",
    checks: [{ ...check, state: "overridden", run: null }],
  });
  expect((await history()).filter(({ user }) => user === "person")).toMatchObject([
    { field: "override", to: "The runner is down" },
    { field: "status", to: "Done" },
    { field: "check", from: `${folder}/lint`, to: null },
  ]);

  await agent.call("update_task", { ...ids, status: "To Do" });
  expect(await agent.refusal("update_task", { ...ids, status: "Done" })).toStartWith("409");
});

test("a project's defaults reach every new task, and no token takes them away", async () => {
  const { projectId, folder, check, task } = await setUp();
  const older = await task({ checks: [] });
  const defaults = { projectId, checks: [check] };
  expect(await agent.refusal("set_default_checks", defaults)).toContain("left to people");
  await personToken.call("set_default_checks", defaults);
  expect(await personToken.refusal("set_default_checks", { projectId, checks: [] })).toContain(
    "only a person",
  );

  const newer = await task({ checks: [{ folder, job: "lint" }] });
  expect((await newer.get()).checks.map(({ job }) => job)).toEqual(["lint", "test"]);
  expect(await agent.refusal("create_task", { projectId, name: "x", checks: [], status: "Done" })).toContain(
    "Create it in another status first",
  );
  await older.close();

  const sheet = "Name,Status\nOpen,To Do\nClosed,Done\n";
  expect(await personToken.refusal("import_tasks", { projectId }, sheet)).toContain(
    "overrides its default checks",
  );
  expect((await agent.call("list_tasks", { projectId })).tasks.map(({ name }) => name)).not.toContain("Open");
  await person.call("import_tasks", { projectId }, sheet);
  const imported = (await agent.call("list_tasks", { projectId })).tasks;
  const idOf = (wanted: string) => ({ taskId: imported.find(({ name }) => name === wanted).taskId });
  expect(await agent.refusal("update_task", { ...idOf("Open"), status: "Done" })).toStartWith("409");
  expect((await agent.call("list_task_history", idOf("Closed"))).entries[0]).toMatchObject({
    user: "person",
    field: "override",
    to: "Imported as Done",
  });

  await person.call("set_default_checks", { projectId, checks: [] });
  expect(await (await task({ checks: [] })).get()).not.toHaveProperty("checks");
  expect((await newer.get()).checks).toHaveLength(2);
});

test("a member who does not see a check's folder learns nothing of it, and cannot get rid of it", async () => {
  const { projectId, folder, check, admit, task } = await setUp();
  const token = server.user("limited", { role: "runner", folders: ["plain"] });
  const limited = await server.signIn("limited");
  await admit("limited");
  await person.call("set_default_checks", { projectId, checks: [check] });
  const { ids, get, run, refusal, history } = await task();
  const events = await token.socket("watch_events");

  const learnt = async () => [
    await get(limited),
    await history(limited),
    await refusal(limited),
    await limited.refusal("override_checks", { ...ids, reason: "why not" }),
    await limited.call("set_default_checks", { projectId, checks: [] }),
  ];
  const before = await learnt();
  const { id } = await run();
  await limited.call("update_task", { ...ids, checks: [] });
  expect(await learnt()).toEqual(before);
  expect(before[0]).toMatchObject({ checks: [], hiddenChecks: 1 });
  expect(JSON.stringify(before)).not.toMatch(new RegExp(`\\b${folder}\\b`));
  expect(events.messages.map(({ topic }) => topic)).not.toContain("checks");
  events.ws.close();

  expect(await limited.refusal("update_task", { ...ids, checks: [check] })).toStartWith(
    "404 there is no folder",
  );
  await expect(run({}, limited)).rejects.toThrow("404 there is no folder");
  expect(await limited.refusal("get_run_check", { id })).toStartWith("404");
  expect((await get()).checks).toMatchObject([{ state: "passed" }]);
});

test("an export has the checks that its reader sees", async () => {
  const { projectId, check, admit, task } = await setUp();
  const outsider = server.user("outsider", { folders: ["plain"] });
  await admit("outsider", "viewer");
  await task();
  const exported = async (caller) => (await caller.call("export_tasks", { projectId, format: "json" })).tasks;
  expect(await exported(person)).toMatchObject([{ checks: [check], hiddenChecks: 0 }]);
  expect(await exported(outsider)).toMatchObject([{ checks: [], hiddenChecks: 1 }]);
});

test("mistakes are named", async () => {
  const { folder, task } = await setUp();
  await expect(task({ checks: [{ folder, job: "tset" }] })).rejects.toThrow(/no job "tset".*"test"/);
  await expect(task({ checks: [{ folder, job: "@script" }] })).rejects.toThrow('no job "@script"');
  const { run } = await task();
  await expect(run({ job: "lint" })).rejects.toThrow(
    `is not a check of ${folder.toUpperCase()}-1; its checks are`,
  );
  await expect(run({}, server.user("outsider", { role: "runner" }))).rejects.toThrow("404 there is no task");

  const outside = await task({ checks: [{ folder: "plain", job: "test" }] });
  expect(await outside.refusal()).toContain("the folder plain is not in a git repository");
  const gone = await task();
  rmSync(join(server.workspace, folder), { recursive: true });
  expect(await gone.check()).toMatchObject({ state: "unavailable", why: `the folder ${folder} is gone` });
});

test("looking at a tree starts nothing that its repository names", async () => {
  const { repo, task } = await setUp({ ...sampleFiles, ".gitattributes": "* filter=trap\n" });
  const trap = `touch ${join(repo.origin, "sprung")}`;
  await repo.git("config", "filter.trap.clean", trap);
  await repo.git("config", "core.fsmonitor", trap);
  repo.write({ answer: "42" });
  const { run, close } = await task();
  await run();
  await close();
  expect(existsSync(join(repo.origin, "sprung"))).toBe(false);
});
