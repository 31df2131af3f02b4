import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { startServer } from "#tests/support/server.ts";
import { seedRuns } from "../../../scripts/bench/seeds/runs.ts";

async function pages(caller, name: string, input: object) {
  const all = [];
  for (let cursor: string | null | undefined; cursor !== null;) {
    const page = await caller.call(name, { ...input, cursor });
    expect(JSON.stringify(page).length).toBeLessThan(45_000);
    all.push(page);
    cursor = page.cursor;
  }
  return all;
}

test("any filter of the history gives exactly its runs, newest first, across pages", async () => {
  await using server = await startServer();
  const people = ["ann", "bob"].map((name) => server.user(name));
  const { db } = server.services;
  seedRuns(
    db,
    6000,
    people.map(({ id }) => id),
  );
  db.$client.run("DELETE FROM runs WHERE folder NOT IN ('f7', 'f70', 'f71', 'f8', 'f9')");
  const rows = db.$client.query("SELECT * FROM runs ORDER BY seq DESC").all();
  const limited = server.user("limited", { folders: ["f7", "f8/docs"] });
  const within = (path, folder) => path === folder || path.startsWith(`${folder}/`);

  const filters = fc.record(
    {
      folder: fc.constantFrom("f7", "f7/docs", "f8", "f"),
      job: fc.constantFrom("job1", "job4"),
      state: fc.constantFrom("ok", "failed"),
      user: fc.constantFrom("ann", "bob"),
    },
    { requiredKeys: [] },
  );
  await fc.assert(
    fc.asyncProperty(filters, fc.boolean(), async (filter, isLimited) => {
      const expected = rows.filter(
        (row) =>
          (!isLimited || within(row.path, "f7") || within(row.path, "f8/docs")) &&
          (!filter.folder || within(row.path, filter.folder)) &&
          (filter.job ?? row.job) === row.job &&
          (filter.state ?? row.state) === row.state &&
          (!filter.user || people.find(({ name }) => name === filter.user)?.id === row.user_id),
      );
      const listed = await pages(isLimited ? limited : server.admin, "list_runs", { ...filter, limit: 4 });
      expect(listed.flatMap(({ runs }) => runs.map(({ id }) => id))).toEqual(expected.map(({ id }) => id));
    }),
  );

  const own = await server.admin.call("list_runs", { folder: "f7", dir: "." });
  expect(new Set(own.runs.map(({ dir }) => dir))).toEqual(new Set([null]));
  expect(await server.admin.refusal("list_runs", { cursor: "forged" })).toStartWith("400 cursor");
});

test("list_jobs pages within its size, through a folder that is larger than a page", async () => {
  const makefile = (count: number) =>
    Array.from({ length: count }, (_, index) => `job${index}: ## Does thing ${index}\n`).join("");
  const sizes = { a: 300, b: 1500, c: 2, d: 300 };
  const files = Object.fromEntries(
    Object.entries(sizes).map(([id, count]) => [`${id}/Makefile`, makefile(count)]),
  );
  await using server = await startServer({ files });

  const listed = (await pages(server.admin, "list_jobs", {})).flatMap(({ folders }) => folders);
  const names = listed.flatMap(({ id, jobs }) => jobs.map((job) => `${id}/${job.id}`));
  expect(new Set(names).size).toBe(2102);
  expect(names).toHaveLength(2102);
  expect(await server.admin.refusal("list_jobs", { cursor: "3:gone" })).toStartWith("400 cursor");
});

test("list_jobs gives every top-level folder before those inside them", async () => {
  await using server = await startServer({
    files: { "a/Makefile": "all:\n", "a/fixtures/Makefile": "all:\n", "b/Makefile": "all:\n" },
  });
  const { folders } = await server.admin.call("list_jobs");
  expect(folders.map(({ id }) => id)).toEqual(["a", "b", "a/fixtures"]);
  expect(await server.admin.refusal("run_job", { folder: "a", job: "all", args: ["x"] })).toContain(
    "create_workflow",
  );
});
