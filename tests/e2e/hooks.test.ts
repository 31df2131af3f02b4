import { expect, test } from "bun:test";
import { join } from "node:path";
import { cli, startBinary } from "#tests/support/binary.ts";
import { tempDir } from "#tests/support/files.ts";
import { answering, startListener } from "#tests/support/listener.ts";
import { until } from "#tests/support/until.ts";
import { deliver, deliveriesOf, post, push, settled, signed } from "#tests/support/webhooks.ts";
import { release, tracedJobs, traceOf, untilHolding } from "#tests/support/workflows.ts";

const files = { ...tracedJobs, "app/scripts/tag": '#!/bin/sh\necho "$TASK_UI_TRIGGER_TAG" >> trace\n' };

test("a sender that tries until it is answered gets one run for each push, through kills", async () => {
  await using server = await startBinary({ files });
  const kit = server.user("kit", { role: "runner" });
  const hook = await kit.call("create_trigger", {
    sender: "github",
    folder: "app",
    job: "tag",
    events: ["tag"],
  });
  const tags = Array.from({ length: 12 }, (_, index) => `v${index}`);
  const sent = tags.map((tag) => signed(hook, push(`refs/tags/${tag}`)));
  for (const [index, each] of sent.entries()) {
    const answered = until(() => post(hook, each));
    if (index % 4 === 1) await server.crash();
    await answered;
  }
  for (const each of sent) expect((await post(hook, each)).state).toBe("duplicate");

  const deliveries = await deliveriesOf(kit, hook);
  await settled(kit, hook, { deliveryId: deliveries[0].id });
  expect(deliveries).toHaveLength(tags.length);
  expect(traceOf(server)).toEqual(tags);
});

test("a failure while the server is down is told, and so is one that was still being retried", async () => {
  await using server = await startBinary({
    files: { ...files, "app/scripts/late": "#!/bin/sh\nscripts/hold; exit 1\n" },
  });
  using listener = startListener(answering(503));
  await server.admin.call("create_receiver", {
    name: "team",
    kind: "slack",
    address: `${listener.url}/hush`,
  });
  for (const job of ["fail", "late"]) await server.admin.call("start_run", { folder: "app", job });
  await Promise.all([listener.until(1), untilHolding(server)]);

  const taken: string[] = [];
  await server.crash(() => {
    release(server);
    listener.answer = ({ json }) => new Response(String(taken.push(json.text)));
  });
  await until(() => taken.length === 2);
  expect(taken.sort()).toEqual(["app/fail failed", "app/late failed"]);
  expect(server.log()).not.toContain("hush");
});

test("a restored backup knows its deliveries, and runs none that was in line", async () => {
  await using server = await startBinary({ files });
  const hook = await server.admin.call("create_trigger", { sender: "github", folder: "app", job: "hold" });
  const first = signed(hook, push());
  await post(hook, first);
  await deliver(hook, push());
  const [archive, dataDir] = [join(tempDir(), "backup.tar.gz"), tempDir()];
  expect((await cli(["backup", archive], { env: server.env })).code).toBe(0);
  expect((await cli(["restore", archive, "--data", dataDir])).code).toBe(0);

  await using restored = await startBinary({ files, dataDir });
  expect((await deliveriesOf(restored.admin, hook))[0]).toMatchObject({
    state: "skipped",
    reason: expect.stringContaining("backup"),
  });
  expect((await post({ ...hook, hookUrl: `${restored.url}/api/hooks/${hook.id}` }, first)).state).toBe(
    "duplicate",
  );
});
