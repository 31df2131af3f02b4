import { afterAll, expect, test } from "bun:test";
import { contextText } from "#config/context.ts";
import { Caller } from "#tests/support/caller.ts";
import { startServer } from "#tests/support/server.ts";

const server = await startServer({ files: { "app/scripts/hello": "#!/bin/sh\necho hello\n" } });
afterAll(() => server[Symbol.asyncDispose]());
const agent = server.user("agent", { mcp: true });
const { client, tool } = await agent.mcp();

const headers = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const ping = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });

async function post(caller: Caller, body = ping, path = "/api/mcp") {
  const response = await caller.fetch(path, { method: "POST", headers, body });
  const { error } = await response.json();
  return [response.status, error?.code, error?.message];
}

test("only the token of an MCP agent user gets in", async () => {
  expect(await post(server.anonymous)).toEqual([401, -32001, expect.stringContaining("Bearer")]);
  expect(await post(Caller.bearer(server.url, "wrong"))).toEqual([401, -32001, "the token is not valid"]);
  expect((await post(await server.signIn("agent")))[0]).toBe(401);
  expect(await post(server.admin)).toEqual([403, -32600, "MCP is off for this user"]);
  expect((await post(agent))[0]).toBe(200);
});

test("bad messages get the protocol's errors", async () => {
  expect(await post(agent, "{nope")).toEqual([400, -32700, expect.stringContaining("not JSON")]);
  expect((await post(agent, ""))[1]).toBe(-32700);
  expect((await post(agent, JSON.stringify({ jsonrpc: "2.0", id: 1, method: "server/discover" })))[1]).toBe(
    -32601,
  );
  expect((await agent.fetch("/api/mcp")).status).toBe(405);
  await expect(tool("list_job")).rejects.toThrow('there is no tool "list_job"; did you mean "list_jobs"?');
});

test("the instructions fit what Claude Code reads, closing line and all", async () => {
  const instructions = client.getInstructions() ?? "";
  expect(instructions).toStartWith(contextText);
  expect(instructions).toEndWith("Call whoami to see what you may do.");
  expect(instructions.length).toBeLessThanOrEqual(4096);

  const uri = "taskui://context";
  expect((await client.listResources()).resources).toMatchObject([{ uri, mimeType: "text/markdown" }]);
  expect((await client.readResource({ uri })).contents).toEqual([
    { uri, mimeType: "text/markdown", text: contextText },
  ]);
  await expect(client.readResource({ uri: "taskui://other" })).rejects.toThrow("there is no resource");
});

test("whoami gives each area of the context a line, and is the API's answer too", async () => {
  const me = await tool("whoami");
  expect(me).toEqual(await agent.call("whoami"));
  expect(me).toMatchObject({ name: "agent", role: "viewer", folders: ["app"] });
  expect(me.areas).toHaveLength(contextText.match(/^- /gm)?.length ?? 0);
  const may = Object.fromEntries(me.areas.map((area) => [area.name, area.may]));
  expect(may).toMatchObject({
    jobs: ["view"],
    notes: ["view"],
    secrets: [],
    triggers: ["view"],
    inventory: ["view"],
  });
  const admin = await server.user("root", { role: "admin", mcp: true }).call("whoami");
  expect(admin.areas.find(({ name }) => name === "inventory").may).toEqual(["view", "run"]);
});

test("a refused call names the permission and points to whoami", async () => {
  await expect(tool("run_job", { folder: "app", job: "hello" })).rejects.toThrow(
    "you need the run permission (403); call whoami to see what you can do",
  );
  await expect(tool("list_runs", { limt: 5 })).rejects.toThrow(
    'unknown argument "limt"; did you mean "limit"? (400)',
  );
  expect(await tool("list_runs", { limit: "5", state: "OK", job: null })).toEqual({ runs: [], cursor: null });
});

test("toolsets narrow the tools", async () => {
  const names = async (query: string) =>
    (await (await agent.mcp(query)).client.listTools()).tools.map(({ name }) => name);
  expect(await names("?toolsets=jobs")).toContain("run_job");
  expect(await names("?toolsets=tasks,threads")).not.toContain("run_job");
  await expect((await agent.mcp("?toolsets=tasks")).tool("list_jobs")).rejects.toThrow("there is no tool");
  expect((await post(agent, ping, "/api/mcp?toolsets=job"))[2]).toStartWith('there is no toolset "job"');
});

test("a waiting call answers over SSE", async () => {
  const params = { name: "run_job", arguments: { folder: "app", job: "hello", wait: 30 } };
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params });
  const response = await server
    .user("runner", { role: "runner", mcp: true })
    .fetch("/api/mcp", { method: "POST", headers, body });
  expect(response.headers.get("content-type")).toBe("text/event-stream");
  expect(await response.text()).toContain(String.raw`\"output\":\"hello\"`);
});
