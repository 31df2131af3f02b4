import { expect, test } from "bun:test";
import { binaryPath, cli, startBinary, type TestBinary } from "#tests/support/binary.ts";
import { Caller } from "#tests/support/caller.ts";
import { tempDir } from "#tests/support/files.ts";
import { clientSecret, startProvider, Visitor } from "#tests/support/identity-provider.ts";
import { password } from "#tests/support/people.ts";
import { until } from "#tests/support/until.ts";

const env = { TASK_UI_LOG: "json" };
const uuid = /^[\da-f-]{36}$/;

const linesOf = (server: TestBinary) =>
  server
    .log()
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));

/** The lines of one request, once its own is there. */
function linesFor(server: TestBinary, id: string) {
  return until(() => {
    const lines = linesOf(server).filter(({ requestId }) => requestId === id);
    return lines.some(({ msg }) => msg === "request") && lines;
  });
}

const named = (caller: Caller, id: string) =>
  new Caller(caller.url, { ...caller.headers, "x-request-id": id });

/** A request that fails for no fault of its caller's. */
async function fault(server: TestBinary) {
  server.db.$client.run("ALTER TABLE schedules RENAME TO gone");
  const response = await server.admin.request("list_schedules");
  server.db.$client.run("ALTER TABLE gone RENAME TO schedules");
  const id = response.headers.get("x-request-id");
  expect([response.status, (await response.json()).error]).toEqual([500, expect.stringContaining(id)]);
  return id;
}

test("each request has one line and an ID, which is the caller's if that is well formed", async () => {
  await using server = await startBinary({ env, files: { Makefile: "long:\n\t@sleep 300\n" } });
  const idOf = async (caller: Caller, path: string) => (await caller.fetch(path)).headers.get("x-request-id");

  expect(await linesFor(server, await idOf(server.admin, "/api/runs/none?lines=5"))).toEqual([
    {
      time: expect.stringMatching(/^\d{4}-.*Z$/),
      level: "info",
      msg: "request",
      requestId: expect.stringMatching(uuid),
      method: "GET",
      path: "/api/runs/none",
      route: "GET /api/runs/:id",
      status: 404,
      code: "not_found",
      ms: expect.any(Number),
      user: "admin",
      via: "token test-0",
      address: "127.0.0.1",
    },
  ]);
  for (const path of ["/", "/healthz", "/api/me", "/assets/none", '/a%0A"b']) {
    expect(await linesFor(server, await idOf(server.anonymous, path))).toHaveLength(1);
  }
  expect(await idOf(named(server.admin, "Root=1-67891233-abcdef"), "/api/me")).toBe("Root=1-67891233-abcdef");
  for (const id of ['a"b', "a b", "a".repeat(129), ""]) {
    expect(await idOf(named(server.admin, id), "/api/me")).toMatch(uuid);
  }

  (await named(server.admin, "socket").socket("watch_events")).ws.close();
  expect(await linesFor(server, "socket")).toMatchObject([{ status: 101, user: "admin" }]);

  const { tool } = await named(server.user("agent", { role: "runner", mcp: true }), "agent").mcp();
  await expect(tool("get_run", { id: "none" })).rejects.toThrow("404");
  await tool("run_job", { folder: "_", job: "long", wait: 1 });
  const calls = () => linesOf(server).filter(({ tool }) => tool);
  await until(() => calls().length === 2);
  expect(calls()).toMatchObject([
    { msg: "request", tool: "get_run", status: 200, code: "not_found", user: "agent" },
    { msg: "tool call", tool: "run_job", requestId: "agent" },
  ]);

  expect(await linesFor(server, await fault(server))).toMatchObject([
    { level: "error", msg: "no such table: schedules", stack: expect.stringContaining("\n    at ") },
    { level: "info", status: 500, code: "internal" },
  ]);
});

test("no line holds a secret, a token, a password or a sign-in's code", async () => {
  await using server = await startBinary({ env });
  using provider = await startProvider(server.url);
  const { admin, anonymous } = server;
  const browser = await server.signIn("admin");
  await anonymous.fetch("/api/session", {
    method: "POST",
    body: JSON.stringify({ name: password, password }),
  });
  await admin.fetch("/api/session", { method: "POST", body: `{"password": "${password}` });
  await admin.call("set_secret", { folder: "_", name: "KEY", value: "the-value-of-a-secret" });
  await admin.fetch(`/api/users/admin/password?password=${password}`, { method: "PUT" });
  await named(admin, admin.token).refusal("remove_token", { user: "admin", name: admin.token });
  const { token } = await admin.call("create_metrics_token");
  await Caller.bearer(server.url, token).fetch("/metrics");

  await admin.call("set_sso_settings", { ...provider.settings, letInAnyone: true });
  const visitor = new Visitor(server.url);
  const callback = await visitor.atProvider(await visitor.begin(), "ana");
  await fetch(callback);
  await visitor.finish(callback);
  await expect(visitor.finish(callback)).rejects.toThrow("replay");
  await named(visitor.caller, "last").call("whoami");
  await linesFor(server, "last");

  const cookies = [browser, visitor.caller].map(({ headers }) => headers.cookie.split("=")[1]);
  const ofSignIn = ["code", "state"].map((name) => callback.searchParams.get(name));
  expect(server.log()).toContain("/sso/callback");
  for (const secret of ["horse", "the-value", admin.token, token, clientSecret, ...cookies, ...ofSignIn]) {
    expect(server.log()).not.toContain(secret);
  }
});

test("a JSON log leaves out the first admin's link, and says in JSON why a server cannot start", async () => {
  await using server = await startBinary({ env, empty: true });
  expect(server.log()).toContain("there is no admin yet; create one with `task-ui passwd NAME`");
  expect(server.log()).not.toContain("/setup");

  const serve = (format: string) =>
    cli([
      "serve",
      tempDir(),
      "--data",
      server.dataDir,
      "--listen",
      new URL(server.url).host,
      "--log",
      format,
    ]);
  const taken = await serve("JSON");
  expect([taken.code, JSON.parse(taken.stderr).msg]).toEqual([
    1,
    expect.stringContaining("the port is taken"),
  ]);
  expect((await serve("xml")).stderr).toBe('task-ui: the log format "xml" is neither text nor json\n');
});

test("the text log has no line for a request, and an error's line has the request's ID", async () => {
  await using server = await startBinary();
  const before = server.log();
  await server.admin.call("whoami");
  const id = await fault(server);
  await until(() => server.log().includes(id));
  expect(server.log()).toStartWith(`${before}[error] request ${id}: SQLiteError: no such table`);
});

test("requests are answered after the log's reader has gone", async () => {
  const command = ["bash", "-c", 'exec "$0" "$@" 2> >(exec sed "/serving/q" >&2)', await binaryPath()];
  await using server = await startBinary({ env, command });
  for (let round = 0; round < 50; round++) expect((await server.admin.call("whoami")).name).toBe("admin");
});
