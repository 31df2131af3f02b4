import { expect, test } from "bun:test";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type Files, tempDir, writeFiles } from "#tests/support/files.ts";
import { git } from "#tests/support/git.ts";
import { ended } from "#tests/support/runs.ts";
import { startServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";
import { deliver, deliveriesOf, push, settled } from "#tests/support/webhooks.ts";

function commit(dir: string, files: Files) {
  writeFiles(dir, files);
  git(dir, "add", "--", ...Object.keys(files));
  git(dir, "commit", "-qm", "Change");
  return git(dir, "rev-parse", "HEAD");
}

/** A folder that is a clone, and a trigger of a runner's that pulls it. */
async function start() {
  const server = await startServer({ files: { "plain/scripts/build": "#!/bin/sh\n" } });
  const origin = tempDir();
  git(origin, "init", "-qb", "main");
  commit(origin, { version: "1\n", "scripts/build": "#!/bin/sh\ncat version >> built\n" });
  git(server.workspace, "clone", "-q", origin, "app");
  const app = join(server.workspace, "app");
  const kit = server.user("kit", { role: "runner", policy: { shell: true } });
  const fields = { sender: "github", folder: "app", job: "build", pull: "app", branches: ["*"] };
  const hook = await until(() => kit.call("create_trigger", fields));
  const pushed = (sha: string, branch = "main") => deliver(hook, push(`refs/heads/${branch}`, sha));
  const read = (name: string) => readFileSync(join(app, name), "utf8");
  return Object.assign(server, { origin, app, kit, hook, fields, pushed, read });
}

test("each push is pulled as far as its own commit, with the folder's keys, and then run", async () => {
  await using server = await start();
  const { origin, kit, hook, pushed, read } = server;
  const commits = [commit(origin, { version: "2\n" }), commit(origin, { version: "3\n" })];
  await server.admin.call("create_key", { name: "deploy", folders: ["app"] });
  git(server.app, "config", "remote.origin.uploadpack", "ssh-add -l >&2; git-upload-pack");
  const receipts = [];
  for (const sha of commits) receipts.push(await pushed(sha));
  expect(receipts[0]).toMatchObject({ status: 202, state: "pulling" });

  const { pullRunId } = await settled(kit, hook, receipts[1]);
  expect(read("built")).toBe("2\n3\n");
  expect((await ended(kit, { id: pullRunId })).output).toMatch(/ED25519.*Fast-forward/s);
  expect(await kit.refusal("create_trigger", { ...server.fields, pull: "plain" })).toContain(
    "plain is not in a git checkout",
  );
  expect(await kit.refusal("create_trigger", { ...server.fields, folder: "plain" })).toContain(
    "nothing that the trigger runs works in the checkout of app",
  );
});

test("a pull that cannot fast-forward changes nothing, runs nothing and says why", async () => {
  await using server = await start();
  const { origin, app, kit, hook, pushed, read } = server;
  const sha = commit(origin, { version: "2\n", added: "theirs" });
  const reason = async (branch?: string) => (await settled(kit, hook, await pushed(sha, branch))).reason;

  expect(await reason("other")).toContain("follows another branch than the one that was pushed");
  writeFiles(app, { version: "mine\n" });
  expect(await reason()).toBe("the pull failed: the checkout has changes that are not committed");
  commit(app, { version: "mine\n" });
  expect(await reason()).toContain("cannot fast-forward");
  expect(read("version")).toBe("mine\n");

  git(app, "reset", "-q", "--hard", "HEAD~");
  writeFiles(app, { added: "mine" });
  expect(await reason()).toContain("a file that it does not track may be in the way");
  expect(read("added")).toBe("mine");

  rmSync(join(app, "added"));
  const [{ id: deliveryId }] = await deliveriesOf(kit, hook);
  await kit.call("retry_trigger_delivery", { id: hook.id, deliveryId });
  await settled(kit, hook, { deliveryId });
  expect(read("built")).toBe("2\n");
});

test("closed hours keep the checkout as it is, and approval is asked for the new commit", async () => {
  await using server = await start();
  const { origin, admin, kit, hook, pushed, read } = server;
  const sha = commit(origin, { version: "2\n" });
  const later = new Date(Date.now() + 3 * 86_400_000).toLocaleDateString("en", { weekday: "short" });
  await admin.call("update_folder_settings", { folder: "app", hours: [`${later.toLowerCase()} 9-10`] });
  expect((await pushed(sha)).state).toBe("skipped");
  expect(read("version")).toBe("1\n");

  await admin.call("update_folder_settings", { folder: "app", hours: null, approval: true });
  await pushed(sha);
  const runId = await until(async () => (await deliveriesOf(kit, hook))[0].runId, 10);
  expect((await admin.call("get_approval", { id: runId })).approval.commit).toBe(sha);
});

test("a push that mends a large job file is pulled, after one that broke it", async () => {
  await using server = await start();
  const { origin, kit, hook, pushed, read } = server;
  const filler = Array.from({ length: 20_000 }, (_, index) => `V${index} = ${index}\n`).join("");
  git(origin, "rm", "-q", "scripts/build");
  const broken = await settled(kit, hook, await pushed(commit(origin, { Makefile: `${filler}other:\n` })));
  expect(broken.state).toBe("skipped");
  const sha = commit(origin, { Makefile: `${filler}build:\n\techo mended > built\n` });
  expect((await settled(kit, hook, await pushed(sha))).reason).toBeNull();
  expect(read("built")).toBe("mended\n");
});
