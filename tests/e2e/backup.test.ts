import { expect, test } from "bun:test";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { scratchPath } from "#config/data-dir.ts";
import { pieceSize } from "#features/backup/archive.ts";
import { binaryPath, cleanEnv, cli, startBinary } from "#tests/support/binary.ts";
import { Caller } from "#tests/support/caller.ts";
import { tempDir, writeFiles } from "#tests/support/files.ts";
import { ended, startScript, untilOutput } from "#tests/support/runs.ts";
import { until } from "#tests/support/until.ts";

test("a backup taken under load restores whole, and nothing that was live runs again", async () => {
  await using server = await startBinary();
  const { admin } = server;
  await admin.call("set_secret", { name: "PHRASE", value: "open sesame" });
  const past = await ended(admin, await startScript(admin, "echo history"));
  await admin.call("update_run_settings", { slots: 1 });
  const live = await startScript(
    admin,
    'echo x > "$TASK_UI_ARTIFACTS/draft"; while :; do echo tick; sleep 0.01; done',
  );
  const queued = await startScript(admin, "echo again");
  await untilOutput(admin, live, "tick");

  let writes = 0;
  const write = () => admin.call("write_artifact", { path: `f${writes}`, content: `content ${writes++}` });
  await write();
  const file = join(tempDir(), "backup.tar.gz");
  const backup = cli(["backup", file], { env: server.env });
  while (Bun.peek.status(backup) === "pending") await write();
  expect(await backup).toMatchObject({ code: 0, stdout: "" });
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readdirSync(scratchPath(server.dataDir))).toEqual([live.id]);
  const names = await Bun.$`tar tzf ${file}`.text();
  expect(names).toContain("secrets.key");
  expect(names).not.toMatch(/scratch|incoming|server\.lock|\.db-/);
  expect((await cli(["backup", file], { env: server.env })).stderr).toContain("exists");

  const dataDir = join(tempDir(), "data");
  expect(await cli(["restore", file, "--data", dataDir])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("created"),
  });
  await using copy = await startBinary({ dataDir, empty: true });
  const again = Caller.bearer(copy.url, admin.token);
  expect((await (await copy.signIn("admin")).call("whoami")).role).toBe("admin");
  expect((await ended(again, past)).output).toBe("history");
  expect(await ended(again, live)).toMatchObject({
    state: "interrupted",
    output: expect.stringContaining("tick"),
  });
  expect(await ended(again, queued)).toMatchObject({ state: "interrupted", output: "" });
  expect((await ended(again, await startScript(again, 'test "$PHRASE" = "open sesame"'))).state).toBe("ok");

  // The copy holds the first so many writes, each with its content.
  let held = 0;
  while ((await again.request("read_artifact", { path: `f${held}` })).status !== 404) {
    expect((await again.call("read_artifact", { path: `f${held}` })).content).toBe(`content ${held++}`);
  }
  expect(held).toBeWithin(1, writes + 1);

  for (const name of readdirSync(dataDir, { recursive: true })) {
    const stat = statSync(join(dataDir, name), { throwIfNoEntry: false });
    if (stat && !stat.isSocket()) expect(stat.mode & 0o077, name).toBe(0);
  }
});

test("a file of several pieces comes back byte for byte", async () => {
  await using server = await startBinary();
  const content = randomBytes(2.5 * pieceSize);
  writeFiles(server.dataDir, { "runs/large": content, "runs/empty": "" });
  const [file, data] = [join(tempDir(), "backup"), tempDir()];
  await cli(["backup", file], { env: server.env });
  await cli(["restore", file, "--data", data]);
  expect(readFileSync(join(data, "runs/large")).equals(content)).toBeTrue();
  expect(statSync(join(data, "runs/empty")).size).toBe(0);
});

test("Ctrl C leaves nothing of a backup or of a restore", async () => {
  await using server = await startBinary();
  const [out, restored] = [tempDir(), tempDir()];
  async function interrupt(args: string[], hasBegun: () => unknown) {
    await using child = Bun.spawn([await binaryPath(), ...args], {
      env: cleanEnv(),
      stdin: "pipe",
      stderr: "pipe",
    });
    await until(hasBegun);
    child.kill("SIGINT");
    expect(await child.stderr.text()).toContain("interrupted");
    expect(await child.exited).toBe(1);
  }

  // It takes no room, and minutes to pack.
  const recording = join(server.dataDir, "runs/huge");
  await Bun.write(recording, "");
  truncateSync(recording, 2 ** 36);
  const file = join(out, "backup.tar.gz");
  await interrupt(["backup", file, "--data", server.dataDir], () => Bun.file(file).size > 0);
  await interrupt(["restore", "-", "--data", restored], () => readdirSync(restored).length > 0);
  for (const dir of [out, join(server.dataDir, "scratch"), restored]) expect(readdirSync(dir)).toEqual([]);
});

test("a restore replaces nothing, and leaves nothing of a damaged or foreign file", async () => {
  await using server = await startBinary();
  const dir = tempDir({ "text.gz": "not an archive", "in/readme": "hello" });
  await cli(["backup", join(dir, "good")], { env: server.env });
  await Bun.write(join(dir, "cut"), (await Bun.file(join(dir, "good")).bytes()).subarray(0, -20));
  const flipped = await Bun.file(join(dir, "good")).bytes();
  flipped[flipped.length - 6] ^= 1;
  await Bun.write(join(dir, "flipped"), flipped);
  // A whole archive, of a database whose last page is noise.
  await Bun.$`mkdir db && tar xzf good -C db`.cwd(dir);
  const database = Bun.file(join(dir, "db/task-ui.db"));
  await database.write((await database.bytes()).fill(0xff, -4096));
  await Bun.$`tar czf rotten -C db task-ui.db`.cwd(dir);
  await Bun.$`tar czf foreign -C in readme && tar czPf escaping --transform s,^,../, -C in readme`.cwd(dir);

  expect((await cli(["restore", join(dir, "good")], { env: server.env })).stderr).toContain("is not empty");
  const causes = {
    cut: "cannot unpack",
    flipped: "cannot unpack",
    rotten: "database is damaged",
    "text.gz": "cannot unpack",
    foreign: "no task-ui database",
    escaping: 'it holds "../readme"',
  };
  for (const [name, cause] of Object.entries(causes)) {
    const data = tempDir();
    expect(await cli(["restore", join(dir, name), "--data", data])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(cause),
    });
    expect(readdirSync(data)).toEqual([]);
  }
});
