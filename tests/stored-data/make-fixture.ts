/**
 * `npm run fixture` stores a little of everything through the API, and keeps a backup of it in
 * fixtures/, with what each read then answered. It replaces only the fixture of the current version.
 */
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { hostname } from "node:os";
import { join } from "node:path";
import { version } from "#config/version.ts";
import { cli, startBinary } from "#tests/support/binary.ts";
import { Arguments, answerOf } from "#tests/support/everything/arguments.ts";
import {
  failingClaude,
  folderFiles,
  seedFolder,
  seedInstance,
  seedProject,
  seedThread,
} from "#tests/support/everything/seed.ts";
import { removeTempDirs } from "#tests/support/files.ts";
import { root } from "../../scripts/build.ts";
import { factsIn, fixturesDir, folder, marker, secret } from "./fixtures.ts";

const directory = join(fixturesDir, version);
const backup = join(directory, "backup.tar.gz");

async function makeFixture() {
  await using server = await startBinary({
    files: folderFiles(folder, marker),
    env: { TASK_UI_CLAUDE: failingClaude() },
  });
  const owner = await server.signIn("admin");
  await owner.call("create_user", { name: "bystander", password: "another password" });
  await owner.call("update_user", { user: "bystander", role: "runner", folders: [folder] });
  await owner.call("create_token", { user: "bystander", name: `${marker}-token` });
  await owner.call("set_secret", secret);
  await owner.call("update_retention", { runCount: 100_000 });
  await owner.call("write_artifact", { path: `${marker}-by-hand.md`, content: marker });
  await owner.call("post_note", { body: `@admin ${marker}-note` });
  const project = await seedProject(owner, "SHOP", marker, folder);
  const refs = {
    ...(await seedInstance(owner)),
    ...(await seedThread(owner, project, marker)),
    ...project,
    ...(await seedFolder(owner, folder, marker)),
  };

  const reads = [];
  for (const call of Arguments.all().filter(({ operation }) => operation.effect === "read")) {
    const input = call.least(refs);
    const { status, text } = await answerOf(owner, call.operation, input);
    if (status === 200) reads.push({ operation: call.operation.name, input, facts: factsIn(text) });
  }

  rmSync(directory, { recursive: true, force: true });
  mkdirSync(directory, { recursive: true });
  const { code, stderr } = await cli(["backup", backup], { env: server.env });
  if (code !== 0) throw new Error(stderr);
  writeFileSync(join(directory, "reads.jsonl"), reads.map((read) => `${JSON.stringify(read)}\n`).join(""));

  const packed = readFileSync(backup);
  const everything = Buffer.from(Bun.gunzipSync(packed)).toString("latin1") + JSON.stringify(reads);
  const local = [root, "/task-ui-", ...(hostname().length > 8 ? [hostname()] : [])].find((text) =>
    everything.includes(text),
  );
  if (local) throw new Error(`the fixture holds ${everything.substr(everything.indexOf(local) - 60, 160)}`);
  if (packed.length > 200_000) throw new Error(`the backup has grown to ${packed.length} bytes`);
  console.log(`wrote ${readdirSync(directory).join(" and ")} in ${directory}`);
}

await makeFixture().finally(removeTempDirs);
