import { afterAll, beforeAll, expect, test } from "bun:test";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isolated } from "#tests/support/agents/isolated.ts";
import { cli, startBinary, type TestBinary } from "#tests/support/binary.ts";
import type { Json } from "#tests/support/caller.ts";
import { tempDir } from "#tests/support/files.ts";
import { commitAll } from "#tests/support/git.ts";
import { filesHolding, processesShowing } from "#tests/support/leaks.ts";
import { startNomad, type TestNomad } from "#tests/support/nomad.ts";
import { startSlowRelay } from "#tests/support/relay.ts";
import { ended, untilOutput } from "#tests/support/runs.ts";
import { until } from "#tests/support/until.ts";
import { deliver, push, settled } from "#tests/support/webhooks.ts";

const sh = (body: string) => `#!/bin/sh\n${body}\n`;
const files = {
  ".gitattributes": "app/data.txt export-ignore\n",
  "app/data.txt": "committed\n",
  "payroll/scripts/pay": sh("echo salaries"),
  "app/scripts/pry": sh(
    "cat data.txt; cd ..; ls; git cat-file --batch-all-objects --batch | grep -ac 'salarie[s]'",
  ),
  "app/scripts/where": sh(
    'echo "$(git rev-parse HEAD) $(cat data.txt) $TASK_UI_USER $NOMAD_CPU_LIMIT $NOMAD_MEMORY_LIMIT"',
  ),
  "app/scripts/args": sh('for word; do printf "<%s>" "$word"; done; exit 7'),
  "app/scripts/ask": sh('stty size; printf "Name? "; read name; echo "hello $name"; stty size'),
  "app/scripts/secret": sh('echo "is $TOKEN"; read _; printf %s "$TOKEN" | wc -c'),
  "app/scripts/leave": sh(
    'cd "$TASK_UI_ARTIFACTS"; mkdir sub; seq 300000 > sub/long.txt; ln sub/long.txt twin.txt; ln -s /etc/passwd link',
  ),
  "app/scripts/tree": sh(
    "trap 'echo cleaning; exit 3' TERM; setsid sleep 7391 & sleep 7391 & echo ready; wait",
  ),
  "app/scripts/stubborn": sh("trap '' TERM; setsid sleep 7392 & echo ready; sleep 7392"),
  "app/scripts/linger": sh("trap '' HUP; sleep 7393 & seq 50000"),
  "app/scripts/gpu": sh("true"),
  "app/scripts/hooked": sh(
    'echo $NOMAD_CPU_LIMIT $TASK_UI_TRIGGER_BRANCH $(grep -c refs/heads "$TASK_UI_TRIGGER_PAYLOAD"); sleep 7394',
  ),
  "app/scripts/doomed": sh("kill -KILL $$"),
  "app/atkins.yml": `vars:\n  file: none\njobs:\n  pipe:\n    steps:\n      - run: cat data.txt; echo \${{ file }}\n`,
  ".atkins/skills/shared.yml":
    "when:\n  files: [.gitmodules]\njobs:\n  hello:\n    steps:\n      - run: echo hello\n",
};

isolated(import.meta.path, ["nomad"], () => {
  let nomad: TestNomad;
  let server: TestBinary;
  let commit: string;
  const call = (name: string, input: object = {}) => server.admin.call(name, input);
  const start = (job: string, more: object = {}) => call("start_run", { folder: "app", job, ...more });
  const finish = async (job: string, more?: object) => ended(server.admin, await start(job, more));
  const place = (job: string | undefined, needs: object) =>
    call("set_placement", { folder: "app", job, driver: "raw_exec", ...needs });
  const waitsBecause = (run: Json, reason: string) =>
    until(async () => {
      const current = await call("get_run", { id: run.id });
      expect(current.notices?.join()).toContain(reason);
      return current;
    });
  const untilSwept = () => until(async () => (await nomad.api("GET", "jobs")).length === 0, 60);

  beforeAll(async () => {
    [nomad, server] = await Promise.all([startNomad(["one"]), startBinary({ files })]);
    commit = commitAll(server.workspace);
    await call("update_nomad_settings", { address: nomad.address, token: nomad.token });
    await place(undefined, { cpu: 150, memory: 200 });
  });
  afterAll(() => Promise.all([nomad[Symbol.asyncDispose](), server[Symbol.asyncDispose]()]));

  test("runs the folder's commit with what was asked for, says what it left out, and leaves nothing in Nomad", async () => {
    writeFileSync(join(server.workspace, "app/data.txt"), "edited\n");
    const run = await finish("where");
    writeFileSync(join(server.workspace, "app/data.txt"), files["app/data.txt"]);

    expect(run).toMatchObject({ state: "ok", exitCode: 0, output: `${commit} committed admin 150 200` });
    expect(run.notices).toEqual([expect.stringContaining("without the folder's uncommitted changes")]);
    expect((await call("get_run_placement", { id: run.id })).placement).toMatchObject({
      node: "one",
      commit,
    });
    await untilSwept();
  });

  test("a limited user's run gets only their folders", async () => {
    const limited = server.user("limited", { role: "runner", folders: ["app"] });
    const run = await ended(limited, await limited.call("start_run", { folder: "app", job: "pry" }));
    expect(run.output.split(/\s+/)).toEqual(["committed", "app", "0"]);
    expect((await call("get_run_placement", { id: run.id })).placement.commit).toBe(commit);
    expect((await finish("pry")).output.split(/\s+/)).toEqual(["committed", "app", "payroll", "1"]);
  });

  test("a restored copy leaves the original's jobs alone", async () => {
    await place("gpu", { constraints: ["meta.gpu = yes"] });
    const [run, waiting] = [await start("tree"), await start("gpu")];
    await untilOutput(server.admin, run, "ready");
    await waitsBecause(waiting, "cannot place it yet");
    const [archive, dataDir] = [join(tempDir(), "backup.tar.gz"), tempDir()];
    await cli(["backup", archive], { env: server.env });
    await cli(["restore", archive, "--data", dataDir]);
    {
      await using copy = await startBinary({ dataDir, files });
      for (const each of [run, waiting]) expect((await ended(copy.admin, each)).state).toBe("interrupted");
      await copy.admin.call("list_nomad_nodes");
    }
    for (const { id } of [run, waiting]) {
      expect(await nomad.api("GET", `job/task-ui-${id}`)).toMatchObject({ Stop: false });
      await call("stop_run", { id });
      expect((await ended(server.admin, { id })).state).toBe("stopped");
    }
  });

  test("arguments stay arguments, and the exit code comes back", async () => {
    const args = [
      "a b",
      "$(touch x)",
      "it's",
      "",
      `\${NOMAD_ALLOC_ID}`,
      "`id`;*",
      "é\\n",
      `${server.workspace}/app`,
    ];
    const run = await finish("args", { args });
    expect(run).toMatchObject({
      state: "failed",
      exitCode: 7,
      output: args.map((word) => `<${word}>`).join(""),
    });
    expect(run.notices).toBeUndefined();
  });

  test("an atkins pipeline runs there, with the node's own task-ui", async () => {
    const file = `${server.workspace}/app/data.txt`;
    expect((await finish("pipe", { args: [`file=${file}`] })).output).toContain(`committed\n${file}`);
  });

  test("a folder that is a repository of its own gets that alone, and is told what it lacks", async () => {
    const folder = "app/inner";
    const dir = join(server.workspace, folder);
    const own = {
      "scripts/list.sh": "echo *\n",
      ".gitmodules": "[submodule]\n",
      ".gitattributes": "*.png filter=lfs\n",
    };
    mkdirSync(join(dir, "scripts"), { recursive: true });
    for (const [name, text] of Object.entries(own)) writeFileSync(join(dir, name), text, { mode: 0o755 });
    commitAll(dir);
    expect(await ended(server.admin, await until(() => start("list.sh", { folder })))).toMatchObject({
      output: "scripts",
      notices: [expect.stringContaining("submodules"), expect.stringContaining("Git LFS files")],
    });
    expect((await finish("@shared:hello", { folder })).error).toMatch(
      /needs \S+shared.yml, which is outside it/,
    );
    rmSync(dir, { recursive: true });
  });

  test("the terminal takes input and sizes, also after the server has been killed", async () => {
    const run = await start("ask", { size: { cols: 100, rows: 30 } });
    await untilOutput(server.admin, run, "Name?");
    await server.crash();
    const { ws } = await server.admin.socket("watch_terminal", { id: run.id });
    ws.send(JSON.stringify({ type: "resize", cols: 90, rows: 20 }));
    ws.send(Buffer.from("café\r"));
    expect(await ended(server.admin, run)).toMatchObject({
      state: "ok",
      output: "30 100\nName? café\nhello café\n20 90",
    });
  });

  test("a secret reaches the job, and neither Nomad, the node's disk, a process's arguments nor the output", async () => {
    const value = "sesame-4f1c9a7e";
    await call("set_secret", { name: "TOKEN", value });
    const run = await start("secret");
    await untilOutput(server.admin, run, "is ***");
    expect(JSON.stringify(await nomad.api("GET", `job/task-ui-${run.id}`))).not.toContain(value);
    for (const dir of [nomad.server.dir, nomad.clients.one.dir, server.dataDir])
      expect(filesHolding(dir, value)).toEqual([]);
    expect([value, nomad.token].flatMap(processesShowing)).toEqual([]);
    expect(filesHolding(server.dataDir, nomad.token)).toEqual([]);

    (await server.admin.socket("watch_terminal", { id: run.id })).ws.send(Buffer.from("\r"));
    expect((await ended(server.admin, run)).output).toEndWith(String(value.length));
  });

  test("artifacts come back, and links do not", async () => {
    const run = await finish("leave");
    const { artifacts } = await call("list_run_artifacts", { id: run.id });
    expect(artifacts.map(({ path, size }: Json) => [path, size]).sort()).toEqual([
      ["sub/long.txt", 1_988_895],
      ["twin.txt", 1_988_895],
    ]);
    expect(run.notices).toEqual(['the artifact "link" was not kept: it is not a plain file']);
  });

  test("a trigger's payload gets there, and a timeout ends a run", async () => {
    const hook = await call("create_trigger", { sender: "github", folder: "app", job: "hooked" });
    await call("update_folder_settings", { folder: "app", timeout: 3 });
    const { runId: id } = await settled(server.admin, hook, await deliver(hook, push()));
    await call("update_folder_settings", { folder: "app", timeout: null });
    expect(await ended(server.admin, { id })).toMatchObject({
      error: "timed out after 3 s",
      output: "150 main 1",
    });
  });

  test("Stop signals the whole tree once, and Kill needs no consent", async () => {
    const [polite, stubborn] = [await start("tree"), await start("stubborn")];
    for (const run of [polite, stubborn]) await untilOutput(server.admin, run, "ready");
    await call("stop_run", { id: polite.id });
    await call("kill_run", { id: stubborn.id });
    expect(await ended(server.admin, polite)).toMatchObject({
      state: "stopped",
      exitCode: 3,
      output: "ready\ncleaning",
    });
    expect(await ended(server.admin, stubborn)).toMatchObject({ state: "killed", exitCode: 137 });
    expect(["sleep\x007391", "sleep\x007392"].flatMap(processesShowing)).toEqual([]);
  });

  test("a run ends with its main process, keeps its last line and leaves no process on the node", async () => {
    expect(await ended(server.admin, await start("linger"), 1)).toMatchObject({
      state: "ok",
      output: "50000",
    });
    await until(() => processesShowing("sleep\x007393").length === 0);
  });

  test("output that arrives long after the exit code is kept", async () => {
    using relay = await startSlowRelay(nomad.address, "tty=true", 2000);
    const connect = (address: string) => call("update_nomad_settings", { address, token: nomad.token });
    await connect(relay.url);
    const run = await finish("args", { args: ["late"] }).finally(() => connect(nomad.address));
    expect(run).toMatchObject({ exitCode: 7, output: "<late>" });
  });

  test("an unplaceable run waits with the reason, holds no slot, outlasts a reboot and can be stopped", async () => {
    await call("update_run_settings", { slots: 1 });
    await place("gpu", { constraints: ["meta.gpu = yes"] });
    const run = await start("gpu");
    expect(await waitsBecause(run, `1 node ruled out by \${meta.gpu} = yes`)).toMatchObject({
      state: "queued",
      startedAt: null,
    });
    expect((await finish("@script", { args: ["true"] })).state).toBe("ok");
    await call("stop_run", { id: run.id });
    expect((await ended(server.admin, run)).state).toBe("stopped");
    await untilSwept();

    const second = await start("gpu");
    await waitsBecause(second, "cannot place it yet");
    const [node] = await nomad.api("GET", "nodes");
    await server.crash(() => {
      server.db.$client.run("UPDATE live_runs SET boot_id = 'the boot before'");
      return nomad.api("POST", "client/metadata", { NodeID: node.ID, Meta: { gpu: "yes" } });
    });
    expect(await ended(server.admin, second)).toMatchObject({ state: "ok" });
  });

  test("a job that is stopped in Nomad fails its run", async () => {
    await place("gpu", { memory: 1_000_000 });
    const run = await start("gpu");
    await waitsBecause(run, "too little memory on 1 node");
    await nomad.api("DELETE", `job/task-ui-${run.id}`);
    expect(await ended(server.admin, run)).toMatchObject({
      state: "failed",
      error: "the run never began: its job was stopped in Nomad",
    });
  });

  test("a run that is killed on its node says what may have done it", async () => {
    const run = await start("tree");
    await untilOutput(server.admin, run, "ready");
    await nomad.api("DELETE", `job/task-ui-${run.id}`);
    expect((await ended(server.admin, run)).notices?.join()).toContain("Nomad stopped its allocation");
    expect((await finish("doomed")).notices?.join()).toContain("more than its 200 MiB");
  });

  test("no more than runsAtOnce go, and the others follow in order", async () => {
    await call("update_nomad_settings", { runsAtOnce: 1 });
    const first = await start("tree");
    await untilOutput(server.admin, first, "ready");
    const second = await start("where");
    await waitsBecause(second, "already go there at once");
    const third = await start("args");
    await waitsBecause(third, "already go there at once");
    await finish("@script", { args: ["true"] });
    await call("stop_run", { id: first.id });
    const { state, endedAt } = await ended(server.admin, second);
    expect([state, endedAt <= (await ended(server.admin, third)).startedAt]).toEqual(["ok", true]);
    await call("update_nomad_settings", { runsAtOnce: 30 });
  });

  test("a token that Nomad refuses holds the run by name, until an admin gives a good one", async () => {
    await call("update_nomad_settings", { token: crypto.randomUUID() });
    const run = await start("where");
    await waitsBecause(run, "Nomad refused the token");
    await call("update_nomad_settings", { token: nomad.token });
    expect((await ended(server.admin, run)).state).toBe("ok");
  });

  test("a token that may not enter allocations is told what it needs", async () => {
    const Rules = 'namespace "default" { capabilities = ["submit-job", "read-job"] }';
    await nomad.api("POST", "acl/policy/weak", { Name: "weak", Rules });
    const { SecretID } = await nomad.api("POST", "acl/token", { Type: "client", Policies: ["weak"] });
    await call("update_nomad_settings", { token: SecretID });
    const { error } = await finish("where");
    await call("update_nomad_settings", { token: nomad.token });
    expect(error).toContain("it needs alloc-exec");
  });

  test("while Nomad is away a running run is interrupted and a new one waits; then all is cleared up", async () => {
    const running = await start("tree");
    await untilOutput(server.admin, running, "ready");
    await nomad.server.kill();
    expect(await ended(server.admin, running)).toMatchObject({
      state: "interrupted",
      exitCode: null,
      error: expect.stringContaining("the connection to the Nomad node one broke off"),
    });
    const held = await start("where");
    await waitsBecause(held, "Nomad cannot be reached");

    nomad.server.restart();
    await until(async () => (await ended(server.admin, held)).endedAt, 100);
    const { state, error } = await ended(server.admin, held);
    expect([state, error]).toEqual(["ok", undefined]);
    await untilSwept();
    await until(() => processesShowing("sleep\x007391").length === 0);
  });
});
