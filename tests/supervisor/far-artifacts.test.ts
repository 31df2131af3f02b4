import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { type Header, pack } from "tar-stream";
import { fetchArtifacts } from "#supervisor/far/artifacts.ts";
import type { Line } from "#supervisor/far/line.ts";
import { tempDir } from "#tests/support/files.ts";

/** What is kept of an archive that a far machine might send in place of its artifacts. */
async function receive(...entries: Array<Partial<Header> & { name: string }>) {
  const archive = pack();
  for (const entry of entries) archive.entry(entry, entry.type ? "" : "text");
  archive.finalize();
  const line: Line = {
    open(_, { stdout }) {
      const exited = Array.fromAsync(archive, stdout).then(() => 0);
      return { exited, write() {}, endInput() {}, resize() {}, close() {} };
    },
  };
  const dir = tempDir({ "home/.keep": "", outside: "mine" });
  const notices: string[] = [];
  await fetchArtifacts(line, "/far", join(dir, "home"), (text) => notices.push(text));
  const all = readdirSync(dir, { recursive: true }).map(String).sort();
  return { made: all.filter((path) => !["home", "home/.keep", "outside"].includes(path)), notices };
}

test("a name never leads out of the run's directory", async () => {
  expect(await receive({ name: "good" }, { name: "../escaped" })).toEqual({
    made: ["home/good"],
    notices: ['not all artifacts came back: "../escaped" leads out of the directory'],
  });
  expect((await receive({ name: "/absolute" })).made).toEqual(["home/absolute"]);
});

test("nor does a link of either kind", async () => {
  expect((await receive({ name: "twin", type: "link", linkname: "../outside" })).made).toEqual([]);
  expect(await receive({ name: "up", type: "symlink", linkname: ".." }, { name: "up/escaped" })).toEqual({
    made: ["home/up", "home/up/escaped"],
    notices: ['the artifact "up" was not kept: it is not a plain file'],
  });
});
