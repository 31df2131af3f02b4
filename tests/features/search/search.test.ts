import { expect, test } from "bun:test";
import * as fc from "fast-check";
import type { Caller, Json } from "#tests/support/caller.ts";
import { ended } from "#tests/support/runs.ts";
import { startTracker } from "#tests/support/tracker.ts";
import { until } from "#tests/support/until.ts";

const ok = "#!/bin/sh\n";
const { server, project, member, outsider } = await startTracker({
  files: {
    "api/Makefile":
      "predeploy:\n\ttrue\ndeploy-docs:\n\ttrue\nship: ## Deploy to the zebra cluster\n\ttrue\n",
    "api/scripts/deploy": ok,
    "my site/scripts/deploy": ok,
    "cre\u0300me/scripts/whip": ok,
    "zebra/scripts/zebra": "#!/bin/sh\nexit 1\n",
  },
});
const { admin } = server;

const search = (caller: Caller, query: string, limit?: number) => caller.call("search", { query, limit });
const titles = async (caller: Caller, query: string, kind: string) =>
  (await search(caller, query))[kind].map(({ title }: Json) => title);
const kindsFound = async (caller: Caller, query: string) =>
  Object.entries<Json>(await search(caller, query)).flatMap(([kind, found]) =>
    found.length > 0 ? kind : [],
  );

const shop = await project({ folders: ["api"] });
const taskId = await shop.add("Zebra stripes", { description: "Café crème for C++" });
const { artifactId } = await shop.tool("create_task_artifact", {
  taskId,
  name: "Plan",
  content: "A zebra herd",
});
const note = await admin.call("post_note", { body: "Good morning" });
const { replyId } = await admin.call("note_comment", { id: note.id, body: "The **zebra** is loose" });
const steps = [{ kind: "job", folder: "zebra", job: "zebra" }];
const workflow = await admin.call("create_workflow", {
  name: "Nightly",
  description: "Feeds the zebra",
  steps,
});
const run = await admin.call("run_job", { folder: "zebra", job: "zebra", wait: 50 });

test("one word finds every kind, each with its page", async () => {
  const board = `/o/team/${shop.key}`;
  expect(await search(admin, "ZEBR")).toMatchObject({
    folders: [{ title: "zebra", page: "/folders/zebra" }],
    jobs: [
      { title: "zebra", page: "/folders/zebra?run=zebra" },
      { title: "ship", detail: "api" },
    ],
    workflows: [{ title: "Nightly", page: `/workflows/${workflow.id}` }],
    tasks: [{ title: "Zebra stripes", state: "To Do", page: `${board}?task=${shop.key}-1` }],
    documents: [
      { title: "Plan", detail: `${shop.key}-1 Zebra stripes`, page: `${board}/documents/${artifactId}` },
    ],
    notes: [{ title: "The zebra is loose", detail: "admin", page: `/notes#note-${replyId}` }],
    runs: [{ title: "zebra/zebra", state: "failed", page: `/runs/${run.id}` }],
  });
  for (const query of ["zebra giraffe", "", "  ", '"'])
    expect(await kindsFound(admin, query), query).toEqual([]);
});

test("each kind keeps to the user's rights, and to a token's", async () => {
  expect(await kindsFound(outsider, "zebra")).toEqual(["folders", "jobs", "workflows", "notes", "runs"]);
  const blind = server.user("blind", { policy: { "note/view": false, "workflow/view": false } });
  expect(await kindsFound(blind, "zebra")).toEqual(["folders", "jobs", "runs"]);
  const limited = server.user("limited", { folders: ["my site"] });
  expect(await kindsFound(limited, "zebra")).toEqual(["notes"]);
  expect(await kindsFound(limited, run.id)).toEqual([]);

  const narrowed = server.user("admin", { projects: [shop.projectId] });
  expect(await kindsFound(narrowed, "zebra")).toEqual(["jobs", "tasks", "documents"]);
  expect(await titles(narrowed, "zebra", "jobs")).toEqual(["ship"]);
  const other = server.user("admin", { projects: [(await project()).projectId] });
  expect(await kindsFound(other, "zebra")).toEqual([]);
  expect(await kindsFound(other, `${shop.key}-1`)).toEqual([]);
});

test("jobs come by name, then its start, then any part, then the description", async () => {
  expect(await titles(member, "deploy", "jobs")).toEqual([
    "deploy",
    "deploy",
    "deploy-docs",
    "predeploy",
    "ship",
  ]);
  for (const query of ["site deploy", "run my site/deploy"])
    expect((await search(member, query)).jobs).toMatchObject([{ page: "/folders/my%20site?run=deploy" }]);
  expect(await titles(member, "Crème", "jobs")).toEqual(["whip"]);
  expect((await search(member, "deploy", 2)).jobs).toHaveLength(2);
});

test("runs are found by argument, reason, user, state, ID and link; old ones by their job", async () => {
  const ann = server.user("ann", { role: "runner" });
  const request = { folder: "api", job: "deploy", args: ["eu-west"], reason: "Überprüfung" };
  const { id, url } = await ended(ann, await ann.call("start_run", request));
  for (const query of ["EU-west", "Überprüfung", "deploy ann", "api ok", id, id.toLowerCase(), url])
    expect(await titles(member, query, "runs"), query).toEqual(["api/deploy eu-west"]);
  expect(await titles(member, "deploy failed", "runs")).toEqual([]);

  await admin.call("run_job", { folder: "my site", job: "deploy", wait: 50 });
  const sqlite = server.services.db.$client;
  sqlite.run("UPDATE runs SET seq = seq + 100000 WHERE path = 'my site'");
  expect(await titles(member, "deploy", "runs")).toEqual(["my site/deploy", "api/deploy eu-west"]);
  expect(await titles(member, "failed", "runs")).toEqual(["zebra/zebra"]);
});

test("tasks are found by ref, and without accents", async () => {
  for (const query of [`${shop.key.toLowerCase()}-1`, "cafe CREME", "c++", '"zebra stripes"'])
    expect(await titles(member, query, "tasks"), query).toEqual(["Zebra stripes"]);
});

test("a thread shows the reply that has every word", async () => {
  const { id } = await admin.call("post_note", { body: "Wartung" });
  for (const body of ["Die Überwachung steht", "- Die Überwachung\n  - läuft"])
    await admin.call("note_comment", { id, body });
  expect(await titles(member, "lauft überwachung", "notes")).toEqual(["Die Überwachung läuft"]);
});

test("a document is found by what it says now, for as long as it and its task exist", async () => {
  const taskId = await shop.add("Host");
  const add = async (name: string, content: string, contentType?: string) =>
    (await shop.tool("create_task_artifact", { taskId, name, content, contentType })).artifactId;
  await add("Walrus", "tusks");
  const html =
    '<style>.hidden{}</style><p class="lead">The <b>walrus</b> sleeps</p><p>caf&eacute;-b&#97;r&nbsp;海象</p>';
  const artifactId = await add("Page", html, "html");
  const found = (query: string) => titles(member, query, "documents");
  expect(await found("walrus")).toEqual(["Walrus", "Page"]);
  for (const query of ["sleep walr", "cafe-bar", "海象"]) expect(await found(query), query).toEqual(["Page"]);
  for (const query of ["hidden", "lead", shop.projectId]) expect(await found(query), query).toEqual([]);

  await shop.tool("update_task_artifact", { artifactId, name: "Sheet", content: "<p>narwhal</p>" });
  expect(await found("sleeps")).toEqual([]);
  expect(await found("narwhal")).toEqual(["Sheet"]);
  await member.call("delete_task_artifact", { artifactId });
  expect(await found("narwhal")).toEqual([]);
  await member.call("delete_task", { taskId });
  expect(await found("walrus")).toEqual([]);
});

test("documents that the index lacks are added after a start", async () => {
  server.services.db.$client.run("DELETE FROM document_entries");
  expect(await titles(member, "herd", "documents")).toEqual([]);
  await server.restart();
  await until(async () => (await titles(member, "herd", "documents")).includes("Plan"));
});

test("nothing that is typed is syntax", async () => {
  const pieces = [
    ...`"'*^:(){}-+%_\\/.,#\0 `,
    " AND ",
    " NOT ",
    "NEAR(",
    "name:",
    "zebra",
    "é",
    "İ",
    "́",
    "海",
    "🦓",
  ];
  await fc.assert(
    fc.asyncProperty(fc.array(fc.constantFrom(...pieces), { maxLength: 8 }), async (parts) => {
      expect((await admin.request("search", { query: parts.join("") })).status).toBe(200);
    }),
    { seed: 1, numRuns: 200 },
  );
  for (const query of ["%", "z_bra", "zebra OR giraffe"])
    expect(await kindsFound(admin, query), query).toEqual([]);
  expect(await admin.refusal("search", { query: "x".repeat(201) })).toStartWith("400 query");
});
