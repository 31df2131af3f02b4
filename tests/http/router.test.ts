import { afterAll, expect, test } from "bun:test";
import { operations } from "#catalog.ts";
import { publicRoutes } from "#public-routes.ts";
import { startServer } from "#tests/support/server.ts";

const server = await startServer({ url: "https://example.com/ops/" });
afterAll(() => server[Symbol.asyncDispose]());
const { admin, anonymous } = server;
const browser = await server.signIn("admin");

test.each([
  ["a token, under any host name", admin, { host: "other.test" }, 200],
  ["a token from another site's page", admin, { origin: "https://evil.test" }, 403],
  ["a token from a rebound name", admin, { host: "evil.test", origin: "http://evil.test" }, 403],
  ["a cookie on the base link", browser, { host: "example.com", origin: "https://example.com" }, 200],
  ["a cookie through a proxy that sends its own host", browser, { origin: "https://example.com" }, 200],
  ["a cookie on loopback", browser, { host: "localhost:8080", origin: "http://localhost:8080" }, 200],
  [
    "a cookie from another local port",
    browser,
    { host: "localhost:8080", origin: "http://localhost:9" },
    403,
  ],
  ["a cookie from a sandboxed frame", browser, { origin: "null" }, 403],
  ["a cookie under another host name", browser, { host: "localhost.evil.test" }, 403],
])("%s", async (_, caller, headers, status) => {
  const response = await caller.fetch("/api/me", { headers });
  expect(response.status).toBe(status);
  if (status === 403) expect((await response.json()).error).toContain("TASK_UI_URL");
});

test("the API answers with and without the base path, and the health check to anyone", async () => {
  for (const path of ["/api/me", "/ops/api/me"]) expect((await admin.fetch(path)).status).toBe(200);
  expect((await anonymous.fetch("/healthz", { headers: { host: "probe.test" } })).status).toBe(200);
});

test("OAuth discovery and unknown routes are 404, not the web app", async () => {
  for (const path of [
    "/.well-known/oauth-authorization-server",
    "/ops/.well-known/x",
    "/api/nothing",
    "/assets/..%2Findex.html",
  ]) {
    const response = await anonymous.fetch(path);
    expect([response.status, (await response.json()).code]).toEqual([404, "not_found"]);
  }
});

test("a bad body is refused by name, and the server goes on", async () => {
  const post = async (body) => {
    const response = await admin.fetch("/api/runs", { method: "POST", body });
    return `${response.status} ${(await response.json()).error}`;
  };
  const large = Buffer.alloc(33 * 2 ** 20, " ");
  expect(await post("{")).toStartWith("400 the request's body is not JSON");
  expect(await post("[]")).toBe("400 the request's body must be a JSON object");
  expect(await post("")).toBe("400 folder: required; job: required");
  expect(
    await post(`{"folder":"_","job":"x","args":${"[".repeat(40_000)}${"]".repeat(40_000)}}`),
  ).toStartWith("400");
  expect(await post(large)).toBe("413 the request's body is over the limit of 32 MiB");
  expect(await post(new Blob([large]).stream().pipeThrough(new TransformStream()))).toStartWith("413");
  expect((await admin.call("whoami")).name).toBe("admin");
});

test("the OpenAPI document holds every operation, with its parameters and body", async () => {
  const document = await (await anonymous.fetch("/api/openapi.json")).json();
  const { paths } = document;
  expect(paths["/healthz"].get.security).toEqual([]);
  const described = Object.values(paths).flatMap((methods) =>
    Object.values(methods).map(({ operationId }) => operationId),
  );
  expect(described.sort()).toEqual(
    [...operations, ...Object.values(publicRoutes).flat()].map(({ name }) => name).sort(),
  );
  expect(new Set(described).size).toBe(described.length);
  expect(document.servers).toEqual([{ url: "https://example.com/ops" }]);
  expect(paths["/api/runs/{id}"].get.parameters).toMatchObject([
    { name: "id", in: "path", required: true },
    { name: "lines", in: "query", required: false },
    { name: "wait", schema: { maximum: 900 } },
  ]);
  expect(paths["/api/runs"].post.requestBody.content["application/json"].schema.required).toEqual([
    "folder",
    "job",
  ]);
});
