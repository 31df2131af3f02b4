import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { operations } from "#catalog.ts";
import { version } from "#config/version.ts";
import { cli, startBinary } from "#tests/support/binary.ts";
import { answerOf } from "#tests/support/everything/arguments.ts";
import { failingClaude, folderFiles } from "#tests/support/everything/seed.ts";
import { tempDir } from "#tests/support/files.ts";
import { ended, startScript } from "#tests/support/runs.ts";
import { until } from "#tests/support/until.ts";
import { factsIn, fixturesDir, folder, marker, secret } from "./fixtures.ts";

const versions = readdirSync(fixturesDir);

test("this version has a fixture, which `npm run fixture` makes", () => {
  expect(versions).toContain(version);
});

test.each(versions)("the data of %s restores, and reads as it did", async (made) => {
  const dataDir = tempDir();
  const restored = await cli(["restore", join(fixturesDir, made, "backup.tar.gz"), "--data", dataDir]);
  expect(restored).toMatchObject({ code: 0 });
  await using server = await startBinary({
    dataDir,
    empty: true,
    files: folderFiles(folder, marker),
    env: { TASK_UI_CLAUDE: failingClaude() },
  });
  const owner = await server.signIn("admin");

  const reads = Bun.JSONL.parse(readFileSync(join(fixturesDir, made, "reads.jsonl"), "utf8"));
  expect(reads.flatMap(({ facts }) => facts).length).toBeGreaterThan(100);
  for (const { operation: name, input, facts } of reads) {
    const { status, text } = await answerOf(
      owner,
      operations.find((known) => known.name === name),
      input,
    );
    expect(status, `${name}: ${text}`).toBe(200);
    expect(factsIn(text), name).toEqual(expect.arrayContaining(facts));
  }

  // Older documents join the index just after the start.
  await until(async () => (await owner.call("search", { query: marker })).documents.length > 0);
  const found = await owner.call("search", { query: marker });
  for (const kind of ["jobs", "workflows", "tasks", "notes"]) expect(found[kind], kind).not.toEqual([]);
  expect((await owner.call("search", { query: "build" })).runs).not.toEqual([]);

  const check = await startScript(owner, `test "$${secret.name}" = "${secret.value}"`, { folder });
  expect((await ended(owner, check)).state).toBe("ok");
  expect((await owner.call("run_workflow", { workflow: marker, wait: 50 })).state).toBe("ok");
});
