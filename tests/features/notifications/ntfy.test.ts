import { expect, test } from "bun:test";
import { join } from "node:path";
import { isolated } from "#tests/support/agents/isolated.ts";
import { tempDir } from "#tests/support/files.ts";
import { freePort } from "#tests/support/ports.ts";
import { startServer } from "#tests/support/server.ts";
import { tool } from "#tests/support/tools.ts";
import { until } from "#tests/support/until.ts";

isolated(import.meta.path, ["ntfy"], () => {
  test("the real ntfy takes a token, and shows users' text as it was written", async () => {
    const host = `127.0.0.1:${freePort()}`;
    const token = `tk_${"a".repeat(29)}`;
    await using _ntfy = Bun.spawn([tool("ntfy"), "serve"], {
      env: {
        NTFY_LISTEN_HTTP: host,
        NTFY_LOG_LEVEL: "error",
        NTFY_AUTH_FILE: join(tempDir(), "auth.db"),
        NTFY_AUTH_DEFAULT_ACCESS: "read-only",
        NTFY_AUTH_USERS: `kit:${Bun.password.hashSync("unused", { algorithm: "bcrypt", cost: 10 })}:admin`,
        NTFY_AUTH_TOKENS: `kit:${token}`,
      },
    });
    await until(async () => (await fetch(`http://${host}/v1/health`)).ok);

    const job = "café, =?UTF-8?Q?hi?= 100%";
    await using server = await startServer({ files: { [`app/scripts/${job}`]: "#!/bin/sh\nexit 3\n" } });
    const { admin } = server;
    const address = `http://${host}/builds`;
    const fields = { name: "phone", kind: "ntfy", address, events: ["failure", "mention"], quotes: true };
    const { id } = await admin.call("create_receiver", fields);
    expect((await admin.call("test_receiver", { id })).error).toBe("it answered 403: forbidden");
    await admin.call("replace_receiver_address", { id, address, token });

    const text = '@admin {{.x}} "😀" \\n =?UTF-8?B?aGk=?=';
    await server.user("sam", { role: "runner" }).call("post_note", { body: text });
    const run = await admin.call("run_job", { folder: "app", job, wait: 50 });
    const messages = await until(async () => {
      const taken = Bun.JSONL.parse(await (await fetch(`${address}/json?poll=1`)).text());
      return taken.length === 2 && taken;
    });
    expect(messages).toMatchObject([
      { title: "sam mentioned admin in a note", message: text, tags: ["speech_balloon"] },
      { title: `app/${job} failed`, message: "Exit code 3.\nStarted by admin.", click: run.url, priority: 4 },
    ]);
  });
});
