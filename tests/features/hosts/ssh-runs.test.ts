import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { join } from "node:path";
import * as fc from "fast-check";
import type { Caller } from "#tests/support/caller.ts";
import { tempDir } from "#tests/support/files.ts";
import { filesHolding, processesShowing } from "#tests/support/leaks.ts";
import { ended, untilOutput } from "#tests/support/runs.ts";
import { startServer, type TestServer } from "#tests/support/server.ts";
import { addHost, type Sshd, startSsh, startSshd } from "#tests/support/sshd.ts";
import { lacks } from "#tests/support/tools.ts";
import { until } from "#tests/support/until.ts";

describe.skipIf(lacks("sshd"))("@ssh on one host", () => {
  let server: TestServer;
  let sshd: Sshd;
  let admin: Caller;
  beforeAll(async () => {
    [server, sshd] = await Promise.all([startServer(), startSshd()]);
    admin = server.admin;
    await addHost(admin, sshd, "web");
  });
  afterAll(() => Promise.all([server[Symbol.asyncDispose](), sshd.stop()]));
  const ssh = async (...args: string[]) => ended(admin, await startSsh(admin, args));
  const stateOf = async (host: string) => (await admin.call("get_host", { host })).state;

  test("it has a terminal, an exit code and a place in the history, over one connection", async () => {
    const before = sshd.logins();
    const run = await ssh(
      "web",
      'test -t 0 && echo "$TASK_UI_HOST $TASK_UI_USER $HOME"; printf last; exit 255',
    );
    expect(run).toMatchObject({ state: "failed", exitCode: 255, output: `web admin ${sshd.home}\nlast` });
    expect(run.error).toBeUndefined();
    expect(sshd.logins()).toBe(before + 1);
    expect((await admin.call("list_runs", { job: "@ssh" })).runs[0].id).toBe(run.id);
    expect((await admin.call("list_host_runs", { host: "WEB" })).runs[0].id).toBe(run.id);
    expect(await stateOf("web")).toBe("reachable");
    await until(() => readdirSync(sshd.home).length === 0);
  });

  test("it takes input, a new size and Ctrl-C, and ~. is only text", async () => {
    const script =
      'stty size; read -r line; until [ "$(stty size)" = "30 90" ]; do sleep 0.05; done; echo "got $line"; exec sleep 300';
    const run = await startSsh(admin, ["web", script], { size: { cols: 100, rows: 20 } });
    const { ws } = await admin.socket("watch_terminal", { id: run.id });
    await untilOutput(admin, run, "20 100");
    ws.send(JSON.stringify({ type: "resize", cols: 90, rows: 30 }));
    ws.send(Buffer.from("~.é\r"));
    await untilOutput(admin, run, "got ~.é");
    ws.send(Buffer.from("\x03"));
    expect(await ended(admin, run)).toMatchObject({ state: "failed", exitCode: 130 });
  });

  test("Stop lets it clean up, and Kill leaves no survivor", async () => {
    const gentle = await startSsh(admin, [
      "web",
      "trap 'echo tidy; exit 3' TERM; echo up; while :; do sleep 0.05; done",
    ]);
    await untilOutput(admin, gentle, "up");
    await admin.call("stop_run", { id: gentle.id });
    expect(await ended(admin, gentle)).toMatchObject({
      state: "stopped",
      exitCode: 3,
      output: expect.stringContaining("tidy"),
    });

    const time = `300.${process.pid}`;
    const stubborn = await startSsh(admin, [
      "web",
      `trap '' TERM; sleep ${time} & setsid sleep ${time} & echo up; sleep ${time}`,
    ]);
    await untilOutput(admin, stubborn, "up");
    expect(processesShowing(time)).not.toEqual([]);
    await admin.call("kill_run", { id: stubborn.id });
    expect((await ended(admin, stubborn)).state).toBe("killed");
    expect(processesShowing(time)).toEqual([]);
  });

  test("its artifacts come back", async () => {
    const run = await ssh(
      "web",
      'mkdir "$TASK_UI_ARTIFACTS/logs"; echo far > "$TASK_UI_ARTIFACTS/logs/a b.txt"',
    );
    const { artifacts } = await admin.call("list_run_artifacts", { id: run.id });
    expect(artifacts.map(({ path }) => path)).toEqual([expect.stringMatching(/logs\/a b\.txt$/)]);
    expect(await (await admin.request("download_artifact", { path: artifacts[0].path })).text()).toBe(
      "far\n",
    );
  });

  test("a command that clears out the temporary directory keeps its exit code", async () => {
    await using other = await startSshd();
    await addHost(admin, other, "tidy");
    expect(await ssh("tidy", `rm -r ${other.home}/*; exit 5`)).toMatchObject({
      state: "failed",
      exitCode: 5,
    });
  });

  test("a key that may have no terminal still takes input", async () => {
    sshd.authorize(
      `restrict ${(await admin.call("create_key", { name: "bare", allFolders: true })).publicKey}`,
    );
    await addHost(admin, sshd, "bare", { key: "bare" });
    const run = await startSsh(admin, ["bare", 'test -t 0 || echo ready; read -r code; exit "$code"']);
    await untilOutput(admin, run, "ready");
    (await admin.socket("watch_terminal", { id: run.id })).ws.send(Buffer.from("6\r"));
    expect(await ended(admin, run)).toMatchObject({ state: "failed", exitCode: 6 });
  });

  test("a child with nohup outlives the run", async () => {
    const [up, go, done] = ["up", "go", "done"].map((name) => join(tempDir(), name));
    const child = `: > ${up}; until [ -e ${go} ]; do sleep 0.05; done; : > ${done}`;
    const run = await ssh(
      "web",
      `nohup sh -c '${child}' > /dev/null 2>&1 & until [ -e ${up} ]; do sleep 0.05; done`,
    );
    expect(run.state).toBe("ok");
    writeFileSync(go, "");
    await until(() => existsSync(done));
  });

  // Only bash reads a file of its user's at such a login.
  test.skipIf(!userInfo().shell?.endsWith("bash"))(
    "a login's greeting spoils no artifact, and its refusal is the reason",
    async () => {
      await using other = await startSshd();
      await addHost(admin, other, "chatty");
      writeFileSync(join(other.home, ".bashrc"), "printf Welcome\n");
      const run = await ssh("chatty", 'echo kept > "$TASK_UI_ARTIFACTS/kept"');
      expect([run.state, run.notices]).toEqual(["ok", undefined]);
      expect((await admin.call("list_run_artifacts", { id: run.id })).artifacts).toHaveLength(1);

      writeFileSync(join(other.home, ".bashrc"), "echo This account is closed.; exit 1\n");
      expect((await ssh("chatty", "true")).error).toContain("This account is closed.");
      expect(await stateOf("chatty")).toBe("unreachable");
    },
  );

  test("a host gets only the secrets listed for it, masked, and in no file or argument list", async () => {
    const value = `hush-${crypto.randomUUID()}`;
    await admin.call("set_secret", { name: "LISTED", value });
    await admin.call("set_secret", { name: "OTHER", value: "not for hosts" });
    await addHost(admin, sshd, "trusted", { secrets: ["LISTED"] });
    const script = 'echo "[$LISTED] [$OTHER] [$SSH_AUTH_SOCK] $(printf %s $LISTED | wc -c)"';
    expect((await ssh("web", script)).output.trim()).toBe("[] [] [] 0");

    const run = await startSsh(admin, ["trusted", `${script}; read -r _`]);
    await untilOutput(admin, run, `[***] [] [] ${value.length}`);
    const holders = [server.dataDir, sshd.home].flatMap((dir) => filesHolding(dir, value));
    expect([...holders, ...processesShowing(value)]).toEqual([]);
    await admin.call("kill_run", { id: run.id });

    await admin.call("update_host", { host: "trusted", secrets: ["MISSING"] });
    expect((await ssh("trusted", "true")).error).toContain(
      "the secret MISSING, which the folder _ does not have",
    );
  });

  test("arguments stay arguments on the far side", async () => {
    const dir = tempDir({ keep: '#!/bin/sh\nprintf "%s\\0" "$@" > "$0.out"\n' });
    const tricky = [
      "'",
      '"',
      "\\",
      "\n",
      "\r",
      "\t",
      " ",
      ";",
      "&",
      "|",
      "*",
      "~",
      "#",
      "!",
      "-",
      "%s",
      "\x03",
      "\x04",
      "\x7f",
    ];
    const traps = [
      `$(touch ${dir}/ran)`,
      `\`touch ${dir}/ran\``,
      `'; touch ${dir}/ran; '`,
      "$HOME",
      "\n~.",
      "ぁあ\u0081",
    ];
    const unit = fc.oneof(
      fc.constantFrom(...tricky, ...traps),
      fc.string({ unit: "grapheme", maxLength: 2 }),
    );
    const words = fc.array(
      fc.string({ unit }).filter((word) => !word.includes("\0")),
      { minLength: 60, maxLength: 150 },
    );
    const property = fc.asyncProperty(words, async (args) => {
      expect((await ssh("web", join(dir, "keep"), ...args)).state).toBe("ok");
      expect(readFileSync(join(dir, "keep.out"), "utf8").split("\0").slice(0, -1)).toEqual(args);
    });
    const examples = [[["", ...tricky, ...traps, "'x".repeat(50_000)]]];
    await fc.assert(property, { seed: 13, numRuns: 5, examples, endOnFailure: true });
    expect(existsSync(join(dir, "ran"))).toBeFalse();
  });

  test("what would be an option of ssh, an unknown host and an empty command are refused by name", async () => {
    const refusal = (...args: string[]) => admin.refusal("start_run", { folder: "_", job: "@ssh", args });
    expect(await refusal("-oProxyCommand=true", "true")).toBe(
      '400 the host name "-oProxyCommand=true" is refused: it starts with "-", like an option',
    );
    expect(await refusal("web", "-t", "true")).toContain("takes none of ssh's options");
    expect(await refusal("nowhere", "true")).toBe("404 there is no host nowhere");
    expect(await refusal("web", " ")).toStartWith("400 @ssh takes a host's name or tag:NAME");
    expect(await ssh("web", "no-such-program", "x")).toMatchObject({ state: "failed", exitCode: 127 });
  });

  test("a restart of the server adopts the run", async () => {
    const go = join(tempDir(), "go");
    const run = await startSsh(admin, [
      "web",
      `echo a; until [ -e ${go} ]; do sleep 0.05; done; echo b; read -r x; exit $x`,
    ]);
    await untilOutput(admin, run, "a");
    await server.restart(() => writeFileSync(go, ""));
    await untilOutput(admin, run, "b");
    (await admin.socket("watch_terminal", { id: run.id })).ws.send(Buffer.from("7\r"));
    expect(await ended(admin, run)).toMatchObject({ state: "failed", exitCode: 7 });
  });

  test("a lost connection ends the run with the reason, and the command with it", async () => {
    const time = `301.${process.pid}`;
    const run = await startSsh(admin, ["web", `trap '' HUP; echo up; sleep ${time}`]);
    await untilOutput(admin, run, "up");
    sshd.drop();
    const { state, exitCode, error } = await ended(admin, run);
    expect([state, exitCode]).toEqual(["interrupted", null]);
    expect(error).toStartWith(`the connection to web (127.0.0.1, port ${sshd.port}) failed: `);
    expect(await stateOf("web")).toBe("unreachable");
    await until(() => processesShowing(time).length === 0);
  });

  test.each(["ed25519", "ecdsa"])(
    "a host key that has changed to %s is refused until an admin confirms it",
    async (type) => {
      await using other = await startSshd();
      const host = (await addHost(admin, other, type)).name;
      await other.reinstall(type);
      const run = await ssh(host, "true");
      expect(run.state).toBe("failed");
      expect(run.error).toStartWith(`the host key of ${host} has changed, so nothing was sent`);
      expect([await stateOf(host), other.logins()]).toEqual(["key_changed", 0]);
      expect((await admin.call("check_host", { host })).state).toBe("key_changed");

      await admin.call("confirm_host_key", { host, fingerprint: other.fingerprint() });
      expect((await ssh(host, "true")).state).toBe("ok");
    },
  );

  test("a key that the host does not know, and a host that is down, each say so", async () => {
    await using other = await startSshd();
    await addHost(admin, other, "shut");
    await admin.call("create_key", { name: "stranger", allFolders: true });
    await admin.call("update_host", { host: "shut", key: "stranger" });
    expect((await ssh("shut", "true")).error).toStartWith(`the host shut does not let ${other.user} in`);
    await other.stop();
    expect(await ssh("shut", "true")).toMatchObject({
      state: "failed",
      error: expect.stringMatching(/failed: Connection refused$/),
    });
    expect(await stateOf("shut")).toBe("unreachable");
  });
});
