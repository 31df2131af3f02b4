import { afterAll, expect, test } from "bun:test";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { startBinary } from "#tests/support/binary.ts";
import { checkedProjects, repository, sampleFiles } from "#tests/support/checks.ts";
import { tempDir, writeFiles } from "#tests/support/files.ts";
import { ended, untilOutput } from "#tests/support/runs.ts";
import { startSshd } from "#tests/support/sshd.ts";
import { lacks } from "#tests/support/tools.ts";
import { until } from "#tests/support/until.ts";

const home = tempDir({
  ".ssh/id": "key",
  ".aws/credentials": "key",
  "deploy/file": "",
  ".local/bin/tool": "#!/bin/sh\n",
});
const server = await startBinary({ env: { HOME: home } });
afterAll(() => server[Symbol.asyncDispose]());
const { admin, workspace, dataDir } = server;
const { agent, person, setUp } = await checkedProjects(server);
const scratch = join(dataDir, "scratch");

/** A test.sh that prints the names of the commands that succeed. */
const probe = (commands: Record<string, string>) => ({
  "test.sh": `${Object.entries(commands)
    .map(([name, command]) => `(${command}) >/dev/null 2>&1 && echo "${name}"`)
    .join("\n")}\ntrue\n`,
});

test.skipIf(lacks("ssh-agent"))("a branch's run is trusted with nothing, whoever starts it", async () => {
  const listed = join(home, "deploy");
  const commands = {
    secret: '[ -n "$TOKEN" ]',
    "SSH key": "ssh-add -l",
    "account's keys": `cat ${home}/.ssh/id || cat ~/.ssh/id || cat ${home}/.aws/credentials`,
    "folder's .env": `cat ${workspace}/$TASK_UI_FOLDER/.env`,
    "write to the folder": `echo >> ${workspace}/$TASK_UI_FOLDER/.env`,
    "listed path": `echo >> ${listed}/file`,
    database: `cat ${dataDir}/*.db`,
    "earlier HOME": "cat ~/left",
    HOME: "touch ~/left",
    worktree: "touch built",
    git: "git rev-parse HEAD && git diff --quiet",
    "installed program": "~/.local/bin/tool",
  };
  const { folder, check, repo, task } = await setUp({ ...sampleFiles, ...probe(commands) });
  repo.write({ ".env": "PASSWORD=1", ".git/info/exclude": ".env\nbuilt\n" });
  await admin.call("set_secret", { folder, name: "TOKEN", value: "a long value" });
  await admin.call("create_key", { name: "deploy", folders: [folder] });
  await admin.call("update_confinement", { writablePaths: [listed], unconfinedFolders: [folder] });
  const plain = async () => (await admin.call("run_job", { ...check, wait: 50 })).output.split("\n");
  await plain();
  expect(await plain()).toEqual(Object.keys(commands));

  const { link, run } = await task();
  await Promise.all([repo.push("fix"), link("fix")]);
  for (const caller of [agent, admin]) {
    const { output } = await run({}, caller);
    expect(output.split("\n")).toEqual(["HOME", "worktree", "git", "installed program"]);
  }
});

test("a branch's artifacts are kept apart from the folder's", async () => {
  const { check, repo, task } = await setUp({
    ...sampleFiles,
    "test.sh": 'cp answer "$TASK_UI_ARTIFACTS/app"',
  });
  await admin.call("run_job", { ...check, wait: 50 });
  const { link, run } = await task();
  await Promise.all([repo.push("fix", { answer: "0" }), link("fix")]);
  const { id } = await run();
  const [kept] = (await admin.call("list_run_artifacts", { id })).artifacts;
  expect(kept.path).toContain(id);
});

test("a limited user's branch has only their part of the repository, and no other folder can be its origin", async () => {
  const commands = { own: "cat answer", sibling: "cat ../vault/plan", history: "git show HEAD:vault/plan" };
  const app = Object.entries({ ...sampleFiles, ...probe(commands) }).map(([file, text]) => [
    `app/${file}`,
    text,
  ]);
  const files = { ...Object.fromEntries(app), "vault/plan": "the plan" };
  const { projectId, repo, task } = await setUp(files, { inside: "app" });
  const narrowed = server.user("agent", { projects: [projectId] });
  const { link, run } = await task();
  await Promise.all([repo.push("fix"), link("fix")]);
  expect((await run()).output).toBe("own\nsibling\nhistory");
  expect((await run({}, narrowed)).output).toBe("own");

  const hidden = await repository(join(workspace, "hidden"), files);
  await hidden.git("branch", "fix");
  const pointer = tempDir();
  writeFiles(pointer, { ".git": `gitdir: ${hidden.dir}/.git\n` });
  for (const origin of [hidden.dir, pointer]) {
    await repo.git("remote", "set-url", "origin", origin);
    await expect(run({}, narrowed)).rejects.toThrow('could not get "fix"');
    expect((await run()).state).toBe("ok");
  }
});

test.skipIf(lacks("sshd"))("a private origin is reached with the folder's SSH key", async () => {
  await using sshd = await startSshd();
  const { projectId, folder, repo, task } = await setUp();
  const { link, run, close } = await task();
  await Promise.all([repo.push("fix"), link("fix")]);
  await repo.git("remote", "set-url", "origin", `ssh://${sshd.user}@127.0.0.1:${sshd.port}${repo.origin}`);
  const ssh =
    "ssh -F none -o IdentityFile=none -o StrictHostKeyChecking=no -o UserKnownHostsFile=/dev/null -o LogLevel=error";
  writeFiles(home, { ".gitconfig": `[core]\nsshCommand = ${ssh}\n` });
  await expect(run()).rejects.toThrow("Permission denied");

  sshd.authorize((await admin.call("create_key", { name: "reader", folders: [folder] })).publicKey);
  expect((await run({}, server.user("agent", { projects: [projectId] }))).state).toBe("ok");
  await close();
});

test("an origin that hangs holds up no reading of the task, and its password is in no answer", async () => {
  const { repo, task } = await setUp();
  const { link, check, refusal } = await task();
  await link("fix");
  const answer = Promise.withResolvers<void>();
  const fetch = () => answer.promise.then(() => new Response("", { status: 500 }));
  await using origin = Bun.serve({ hostname: "127.0.0.1", port: 0, idleTimeout: 0, fetch });
  await repo.git("remote", "set-url", "origin", `http://user:hunter2@127.0.0.1:${origin.port}/shop.git`);
  expect(await check()).toMatchObject({ state: "unavailable", why: "the remote has not answered yet" });
  answer.resolve();
  expect(await refusal()).toMatch(/could not get "fix" .* 'http:\/\/127.0.0.1:\d+\/shop.git\/'.* 500/);
});

test("worktrees go when their runs end, also across a crash, and a run that outlives one still proves", async () => {
  const signal = tempDir();
  const script = `mkdir -p cache/module; chmod a-w cache; echo began; until [ -e ${signal}/go ]; do sleep 0.02; done`;
  const { repo, task } = await setUp({ ...sampleFiles, "test.sh": script });
  const [live, held] = [await task(), await task()];
  await Promise.all([live.link("live"), held.link("held"), repo.push("live")]);
  await repo.push("held", { "rules.mk": "" });
  const [running, waiting] = [await live.run({ wait: 0 }), await held.run({ wait: 0 })];
  await untilOutput(admin, running, "began");

  // As a server leaves it that dies in the middle of a fetch.
  const orphan = join(scratch, "01J0000000000000000000000");
  await server.crash(() => writeFiles(orphan, { "worktree/.git/HEAD": "" }));
  await until(() => !existsSync(orphan));
  expect(readdirSync(scratch)).toEqual(expect.arrayContaining([running.id, waiting.id]));

  writeFiles(signal, { go: "" });
  await person.call("approve_run", { id: waiting.id });
  for (const run of [running, waiting]) expect((await ended(admin, run)).state).toBe("ok");
  await live.close();
  await until(() => readdirSync(scratch).length === 0);
  expect(await repo.git("worktree", "list")).not.toContain("\n");
});
