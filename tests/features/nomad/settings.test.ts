import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { parseConstraint } from "#features/nomad/job-spec.ts";
import type { Json } from "#tests/support/caller.ts";
import { commitAll } from "#tests/support/git.ts";
import { filesHolding } from "#tests/support/leaks.ts";
import { ended } from "#tests/support/runs.ts";
import { startServer, type TestServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";

const job = "#!/bin/sh\necho here\n";
const files = {
  "app/scripts/build": job,
  "app/scripts/test": job,
  "app/web/scripts/build": job,
  "other/scripts/build": job,
};

// What needs a cluster is in tests/e2e/nomad.test.ts. This one only takes note of what it is sent, and turns it down.
const received: Array<{ path: string; token: string | null; body: string }> = [];
const listener = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  async fetch(request) {
    const { pathname, search } = new URL(request.url);
    received.push({
      path: pathname + search,
      token: request.headers.get("x-nomad-token"),
      body: await request.text(),
    });
    if (pathname.startsWith("/moved")) return Response.redirect("/v1/elsewhere", 307);
    return request.method === "DELETE" ? Response.json({}) : new Response("not today", { status: 400 });
  },
});
const address = listener.url.origin;

let server: TestServer;
const call = (name: string, input: object = {}) => server.admin.call(name, input);
beforeAll(async () => {
  server = await startServer({ files });
});
afterAll(() => Promise.all([server[Symbol.asyncDispose](), listener.stop(true)]));

describe("the connection", () => {
  test("comes before any placement on Nomad", async () => {
    expect(await server.admin.refusal("set_placement", { folder: "app", driver: "exec" })).toContain(
      "Nomad has no address",
    );
  });

  test.each([
    "nomad.test:4646",
    "ftp://nomad.test",
    "https://me:word@nomad.test",
    "https://nomad.test/?region=eu",
  ])("is not %s", async (address) => {
    expect(await server.admin.refusal("update_nomad_settings", { address })).toStartWith(
      "400 address must be",
    );
  });

  test("keeps its token sealed, and never takes it to another address", async () => {
    const token = crypto.randomUUID();
    const saved = await call("update_nomad_settings", {
      address: `${address}/`,
      token: ` ${token}\n`,
      region: "eu",
    });
    expect(saved).toMatchObject({ address, hasToken: true });
    expect(
      JSON.stringify([saved, await call("get_nomad_settings"), await call("list_audit_entries")]),
    ).not.toContain(token);
    expect(filesHolding(server.dataDir, token)).toEqual([]);

    await call("update_nomad_settings", { address, namespace: "ci" });
    expect(await server.admin.refusal("list_nomad_nodes")).toBe("409 Nomad refused: 400 not today");
    expect(received.at(-1)).toMatchObject({ path: "/v1/nodes?per_page=200&namespace=ci&region=eu", token });

    expect((await call("update_nomad_settings", { address: `${address}/moved` })).hasToken).toBe(false);
    expect(await server.admin.refusal("list_nomad_nodes")).toContain("307");
    expect(received.at(-1)).toMatchObject({ path: expect.stringMatching(/^\/moved/), token: "" });
    await call("update_nomad_settings", { address });
  });
});

describe("a placement", () => {
  async function whereItGoes(folder: string, job: string, more: object = {}) {
    const run = await ended(server.admin, await call("start_run", { folder, job, ...more }));
    const { placement } = await call("get_run_placement", { id: run.id });
    expect(run.state).toBe(placement ? "failed" : "ok");
    return placement?.cpu ?? "here";
  }

  test("of a job comes before that of the nearest folder, and built-in jobs stay here", async () => {
    await call("set_placement", { folder: "_", driver: "exec", cpu: 1 });
    await call("set_placement", { folder: "app", driver: "exec", cpu: 2 });
    await call("set_placement", { folder: "app", job: "test", driver: "local" });
    expect(await whereItGoes("other", "build")).toBe(1);
    expect(await whereItGoes("app", "build")).toBe(2);
    expect(await whereItGoes("app/web", "build")).toBe(2);
    expect(await whereItGoes("app", "test")).toBe("here");
    expect(await whereItGoes("app", "@script", { args: ["true"] })).toBe("here");
    commitAll(server.workspace);
    expect(await whereItGoes("app", "@git:status")).toBe("here");

    await call("delete_placement", { folder: "app" });
    expect(await whereItGoes("app/web", "build")).toBe(1);
    expect(await server.admin.refusal("delete_placement", { folder: "app" })).toBe(
      "404 app has no placement of its own",
    );
  });

  test("becomes a batch job that holds neither the command nor a secret, and that never starts again", async () => {
    await call("set_secret", { name: "TOKEN", value: "sesame-81d2" });
    const needs = { driver: "docker", image: "debian:12", cpu: 700, memory: 900, nodePool: "ci" };
    await call("set_placement", {
      folder: "other",
      ...needs,
      constraints: [" attr.kernel.name == linux\r", ""],
    });
    const run = await ended(
      server.admin,
      await call("start_run", { folder: "other", job: "build", args: ["peculiar"] }),
    );
    expect(run).toMatchObject({ state: "failed", error: "Nomad refused: 400 not today" });

    const body = received.findLast(({ path }) => path.startsWith("/v1/jobs"))?.body ?? "";
    expect(body).not.toMatch(/sesame|peculiar|scripts/);
    expect(JSON.parse(body).Job).toMatchObject({
      ID: `task-ui-${run.id}`,
      Type: "batch",
      NodePool: "ci",
      Constraints: [{ LTarget: `\${attr.kernel.name}`, Operand: "=", RTarget: "linux" }],
      TaskGroups: [
        {
          RestartPolicy: { Attempts: 0 },
          ReschedulePolicy: { Attempts: 0 },
          Tasks: [
            { Driver: "docker", Config: { image: "debian:12" }, Resources: { CPU: 700, MemoryMB: 900 } },
          ],
        },
      ],
    });
    await until(() => received.some(({ path }) => path.startsWith(`/v1/job/task-ui-${run.id}?purge=true`)));
  });

  test.each([
    [{ driver: "docker" }, "the docker driver needs an image"],
    [{ driver: "exec", image: "debian" }, "only the docker driver takes an image"],
    [{ driver: "docker", image: "--privileged" }, "an image's name"],
    [{ driver: "exec", constraints: ["class is ci"] }, 'the constraint "class is ci" should read like'],
    [{ driver: "exec", job: "biuld" }, "biuld"],
  ])("is refused as %j", async (input, cause) => {
    expect(await server.admin.refusal("set_placement", { folder: "app", ...input })).toContain(cause);
  });

  test("of a folder above shows to a limited user as their folder's own", async () => {
    const limited = server.user("limited", { role: "runner", folders: ["app"] });
    const { placements } = await limited.call("get_folder_placements", { folder: "app" });
    expect(placements.map(({ folder, job, driver }: Json) => [folder, job, driver])).toEqual([
      ["app", undefined, "exec"],
      ["app", "test", "local"],
    ]);
  });
});

test.each([
  ["node.class=ci", "node.class", "=", "ci"],
  [`\${meta.rack} != "r 1"`, "meta.rack", "!=", "r 1"],
  ["attr.cpu.numcores >= 4", "attr.cpu.numcores", ">=", "4"],
  ["attr.os.name REGEXP ^deb", "attr.os.name", "regexp", "^deb"],
  ["meta.gpu is_set", "meta.gpu", "is_set", ""],
])("reads the constraint %s", (line, attribute, Operand, RTarget) => {
  expect(parseConstraint(line)).toEqual({ LTarget: `\${${attribute}}`, Operand, RTarget });
});
