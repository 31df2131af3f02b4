import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { settled, startConnect } from "#tests/support/agents/connect.ts";
import { isolated } from "#tests/support/agents/isolated.ts";
import { type Script, startModel, steps } from "#tests/support/agents/model.ts";
import { cli, startBinary } from "#tests/support/binary.ts";
import { repository } from "#tests/support/git.ts";
import { until } from "#tests/support/until.ts";
import { stalled } from "../agents/turns.ts";

/** A server, a scripted model and a connected machine with Claude Code. */
async function startAll(script: Script, options: Parameters<typeof startConnect>[2] = {}) {
  const stack = new AsyncDisposableStack();
  const server = stack.use(await startBinary());
  const model = stack.use(startModel(script));
  const { admin } = server;
  const { projectId } = await admin.call("create_project", { name: "App", key: "APP" });
  const machine = stack.use(
    await startConnect(admin, projectId, { clis: ["claude"], env: model.env, ...options }),
  );
  return Object.assign(stack, {
    server,
    admin,
    model,
    machine,
    start: async (input: object = {}): Promise<string> =>
      (await admin.call("create_thread", { ...machine.target, content: "go", ...input })).threadId,
    streaming: (threadId: string) =>
      until(async () => (await admin.call("list_thread_messages", { threadId })).messages[1]?.text),
  });
}

/** Passes connections on to the server. Once cut, it drops them and answers 404 until it is mended. */
async function startFlakyProxy(serverUrl: string) {
  const sockets: Socket[] = [];
  let isCut = false;
  const proxy = createServer((client) => {
    client.on("error", () => {});
    if (isCut)
      return void client.once("data", () =>
        client.end("HTTP/1.1 404 Not Found\r\nconnection: close\r\n\r\nno such backend"),
      );
    const upstream = connect(Number(new URL(serverUrl).port), "127.0.0.1").on("error", () => {});
    sockets.push(client, upstream);
    client.pipe(upstream).pipe(client);
  });
  await new Promise<void>((resolve) => proxy.listen(0, "127.0.0.1", resolve));
  function cut() {
    isCut = true;
    for (const socket of sockets.splice(0)) socket.destroy();
  }
  return {
    url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`,
    cut,
    mend() {
      isCut = false;
    },
    async [Symbol.asyncDispose]() {
      cut();
      proxy.close();
    },
  };
}

isolated(import.meta.path, ["claude"], () => {
  test.each(["SIGKILL", "SIGINT"] as const)(
    "after %s mid-turn, that turn is not run again and the queued one runs",
    async (signal) => {
      await using all = await startAll(({ prompt }) =>
        prompt.includes("second") ? "done" : { stream: stalled() },
      );
      const { admin, machine, model } = all;
      const threadId = await all.start({ content: "first" });
      await all.streaming(threadId);
      await admin.call("send_thread_message", { threadId, content: "second" });
      await machine.kill(signal);
      await until(async () => !(await machine.profile()).isOnline);
      await machine.start();

      expect(await settled(admin, threadId, 4)).toMatchObject([
        {
          text: "first",
          status: "failed",
          errorMessage: expect.stringMatching(/connect .* during the turn/),
        },
        { text: "thinking" },
        { text: "second" },
        { text: "done" },
      ]);
      expect(model.requests).toHaveLength(2);
      expect(model.requests[1]?.history).toContain("first");
    },
  );

  test("no agent works on after its machine's process was killed", async () => {
    await using all = await startAll(
      steps({ tool: "Bash", input: { command: "echo $PPID > pid" } }, () => ({ stream: stalled() })),
    );
    await all.streaming(await all.start({ cliMode: "auto" }));
    const status = `/proc/${readFileSync(join(all.machine.checkout, "pid"), "utf8").trim()}/status`;
    expect(existsSync(status)).toBe(true);
    await all.machine.kill("SIGKILL");
    await until(() => !existsSync(status) || readFileSync(status, "utf8").includes("zombie"), 15);
  });

  test("a reply that ends while the server is down outlives a restart of both", async () => {
    const gate = Promise.withResolvers<string>();
    await using all = await startAll(() => gate.promise);
    const { server, machine, model } = all;
    const threadId = await all.start();
    await until(() => model.requests[0]);
    await server.crash(async () => {
      gate.resolve("kept on disk");
      await until(() => machine.log().includes(`${threadId}: done`));
      await machine.kill("SIGKILL");
    });
    await machine.start();
    expect((await settled(all.admin, threadId, 2))[1]).toMatchObject({
      text: "kept on disk",
      status: "completed",
    });
    expect(model.requests).toHaveLength(1);
  });

  test("a turn streams on across a dropped link, and a proxy's 404 meanwhile", async () => {
    const [cut, mended] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
    async function* words() {
      yield "one";
      await cut.promise;
      yield " two";
      await mended.promise;
      yield " three";
    }
    await using server = await startBinary();
    await using model = startModel(() => ({ stream: words() }));
    await using proxy = await startFlakyProxy(server.url);
    const { admin } = server;
    const { projectId } = await admin.call("create_project", { name: "App", key: "APP" });
    const env = model.env;
    await using machine = await startConnect(admin, projectId, {
      clis: ["claude"],
      env,
      args: ["--url", proxy.url],
    });
    const { threadId } = await admin.call("create_thread", { ...machine.target, content: "go" });
    await until(async () => (await admin.call("list_thread_messages", { threadId })).messages[1]?.text);

    proxy.cut();
    cut.resolve();
    await until(() => machine.log().includes("answered 404"));
    proxy.mend();
    await until(async () => (await machine.profile()).isOnline);
    mended.resolve();
    expect((await settled(admin, threadId, 2))[1]).toMatchObject({
      text: "one two three",
      status: "completed",
    });
    expect(model.requests).toHaveLength(1);
  });

  test("--max-mode makes an auto thread ask, and the agent never holds the machine's token", async () => {
    const script = steps({ tool: "Bash", input: { command: "env > seen" } }, "over");
    await using all = await startAll(script, { args: ["--max-mode", "ask"] });
    const { admin, server, machine } = all;
    const threadId = await all.start({ cliMode: "auto" });
    const asked = await until(
      async () => (await admin.call("get_thread_detail", { threadId })).interactions[0],
    );
    expect(asked).toMatchObject({ tool: "Bash", input: { command: "env > seen" } });
    expect(existsSync(join(machine.checkout, "seen"))).toBe(false);

    await (await server.signIn("admin")).call("answer_thread", {
      threadId,
      interactionId: asked.id,
      allow: true,
    });
    await settled(admin, threadId, 2);
    const seen = readFileSync(join(machine.checkout, "seen"), "utf8");
    expect(seen).toContain(`TASK_UI_THREAD_ID=${threadId}`);
    expect(seen).not.toContain("tui_");
  });

  test("turns run side by side, and a stop interrupts one of them", async () => {
    await using all = await startAll(() => ({ stream: stalled() }));
    const [a = "", b = ""] = await Promise.all([all.start(), all.start()]);
    await Promise.all([a, b].map(all.streaming));
    await all.admin.call("stop_thread", { threadId: a });
    expect((await settled(all.admin, a, 2))[1]).toMatchObject({ status: "interrupted", text: "thinking" });
    expect((await all.admin.call("get_thread", { threadId: b })).status).toBe("running");
  });

  test("a CLI that crashes and a worktree that cannot be made fail with the reason", async () => {
    await using all = await startAll(() => "ok", {
      programs: { codex: "#!/bin/sh\necho out of memory >&2\nexit 7" },
    });
    const failure = async (input: object) =>
      (await settled(all.admin, await all.start(input), 1))[0].errorMessage;
    expect(await failure({ cliType: "codex" })).toMatch(/^codex exited with code 7.*out of memory/);
    const parentPathId = all.machine.target.pathId;
    expect(await failure({ worktree: { parentPathId, branch: "main" } })).toContain("already exists");
    expect(await failure({ worktree: { parentPathId, branch: "new", baseRef: "nope" } })).toContain(
      'no commit "nope"',
    );
    expect(all.model.requests).toEqual([]);
  });

  test("a worktree is offered again after a restart, and can be removed", async () => {
    await using all = await startAll(() => "ok");
    const { admin, machine } = all;
    const threadId = await all.start({ worktree: { parentPathId: machine.target.pathId, branch: "try" } });
    await settled(admin, threadId, 2);
    await machine.kill("SIGTERM");
    await machine.start();

    const { profileId, pathId, path } = await admin.call("get_thread", { threadId });
    await admin.call("send_thread_message", { threadId, content: "again" });
    expect((await settled(admin, threadId, 4))[3].text).toBe("ok");
    await admin.call("remove_worktree", { profileId, pathId });
    expect(existsSync(path)).toBe(false);
    expect((await machine.profile()).paths).toHaveLength(1);
  });

  test("it says why it cannot connect, and ends when its token is revoked", async () => {
    await using all = await startAll(() => "ok", { clis: [] });
    const { server, admin, machine } = all;
    const complaint = async (token: string, ...args: string[]) => {
      const env = { TASK_UI_URL: server.url, TASK_UI_TOKEN: token, PATH: "/usr/bin:/bin" };
      const { code, stderr } = await cli(["connect", ...args], { env });
      expect(code).toBe(1);
      return stderr;
    };
    const app = ["--project", "APP", repository()];
    const viewer = server.user("viewer");
    await admin.call("set_project_member", { id: "APP", user: "viewer", role: "viewer" });

    expect(await complaint("wrong", ...app)).toContain("the token is not valid");
    expect(await complaint(viewer.token, ...app)).toContain("the member role");
    expect(await complaint(admin.token, "--project", "NO", ".")).toContain('no project "NO"');
    expect(await complaint(admin.token, ...app, "/no/such")).toContain("/no/such is not a directory");
    expect(await complaint(admin.token, ...app, "--max-mode", "wild")).toContain("max-mode");
    expect(await complaint(admin.token, ...app, "--name", "laptop")).toContain("already connected");

    server.db.$client.run("DELETE FROM tokens");
    expect(await machine.exited()).toBe(1);
  });
});
