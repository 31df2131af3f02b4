import { describe, expect, test } from "bun:test";
import { existsSync, lstatSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { $ } from "bun";
import { generateKeyPair } from "#features/keys/key-pairs.ts";
import { SshAgent } from "#features/keys/ssh-agent.ts";
import { vaultKeyPath } from "#features/secrets/vault.ts";
import { tempDir } from "#tests/support/files.ts";
import { filesHolding, processesShowing } from "#tests/support/leaks.ts";
import { ended, startScript, untilOutput } from "#tests/support/runs.ts";
import { startServer } from "#tests/support/server.ts";
import { lacks } from "#tests/support/tools.ts";
import { until } from "#tests/support/until.ts";

const files = { "red/Makefile": "all:\n", "red/deep/Makefile": "all:\n", "blue/Makefile": "all:\n" };

async function keygen(...options: string[]) {
  const path = join(tempDir(), "id");
  await $`ssh-keygen -q -f ${path} -N "" ${options}`;
  const fingerprint = (await $`ssh-keygen -l -f ${path}.pub`.text()).split(" ")[1];
  return {
    privateKey: readFileSync(path, "utf8"),
    publicKey: readFileSync(`${path}.pub`, "utf8"),
    fingerprint,
  };
}

describe.skipIf(lacks("ssh-agent"))("SSH keys", () => {
  test("a run in a granted folder signs with a generated key, and other runs have no agent", async () => {
    await using server = await startServer({ files });
    const { admin } = server;
    const key = await admin.call("create_key", { name: "deploy", folders: ["red"] });
    expect(key.publicKey).toMatch(/^ssh-ed25519 \S+ deploy$/);
    const script = `echo '${key.publicKey}' > key.pub; ssh-add -T key.pub && ssh-add -l`;
    const run = await ended(admin, await startScript(admin, script, { folder: "red/deep" }));
    expect(run.output).toContain(`${key.fingerprint} deploy`);

    const socketIn = async (folder: string) =>
      (await ended(admin, await startScript(admin, "echo [$SSH_AUTH_SOCK]", { folder }))).output.trim();
    expect(await socketIn("blue")).toBe("[]");
    await admin.call("update_key", { id: key.id, allFolders: true });
    expect(await socketIn("blue")).not.toBe("[]");
    await admin.call("delete_key", { id: key.id });
    expect(await socketIn("red")).toBe("[]");
  });

  test("a run that is not trusted with secrets has no agent", async () => {
    await using server = await startServer({ files });
    const { admin } = server;
    await admin.call("create_key", { name: "deploy", allFolders: true });
    server.services.runs.extend({ locate: (launch) => Object.assign(launch, { withSecrets: false }) });
    expect((await ended(admin, await startScript(admin, "echo [$SSH_AUTH_SOCK]"))).output.trim()).toBe("[]");
  });

  test("an imported key is in no answer, file or argument list, and its agent lasts exactly as long as the run", async () => {
    await using server = await startServer({ files });
    const { admin } = server;
    const { privateKey, fingerprint } = await keygen("-t", "ed25519");
    const piece = privateKey.split("\n")[4] ?? "";
    const key = await admin.call("create_key", { name: "imported", privateKey, allFolders: true });
    expect(JSON.stringify([key, await admin.call("list_keys")])).not.toContain(piece);

    const run = await startScript(
      admin,
      `echo "$SSH_AUTH_SOCK" > socket; echo waiting; until [ -e go ]; do sleep 0.05; done; ssh-add -l`,
    );
    await untilOutput(admin, run, "waiting");
    expect([...filesHolding(server.dataDir, piece), ...processesShowing(piece)]).toEqual([]);
    const socket = readFileSync(join(server.workspace, "socket"), "utf8").trim();
    await server.restart(() => {
      expect(existsSync(socket)).toBeTrue();
      writeFileSync(join(server.workspace, "go"), "");
      // With no server, only the agent's own end removes its socket.
      return until(() => !existsSync(socket));
    });
    expect((await ended(admin, run)).output).toContain(fingerprint);
  });

  test("a runner's confined job uses the agent, and cannot read what the key is sealed with", async () => {
    await using server = await startServer({ files });
    const { fingerprint } = await server.admin.call("create_key", { name: "deploy", folders: ["red"] });
    const runner = server.user("runner", { role: "runner", policy: { shell: true } });
    const script = `ssh-add -l; cat ${vaultKeyPath(server.dataDir)}`;
    const { output } = await ended(runner, await startScript(runner, script, { folder: "red" }));
    expect(output).toContain(fingerprint);
    expect(output).toContain("Permission denied");
  });

  test("keys import in the common formats, however they were pasted", async () => {
    await using server = await startServer();
    const kinds = [
      ["-t", "ed25519"],
      ["-t", "ecdsa", "-m", "PKCS8"],
      ["-t", "rsa", "-b", "2048", "-m", "PEM"],
    ];
    for (const [index, options] of kinds.entries()) {
      const { privateKey, fingerprint } = await keygen(...options);
      const pasted = `\ufeff\n  ${privateKey.trim().replaceAll("\n", " \r\n  ")}`;
      expect(
        (await server.admin.call("create_key", { name: `key${index}`, privateKey: pasted })).fingerprint,
      ).toBe(fingerprint);
    }
  });

  test("what is not a usable private key is refused with the cause", async () => {
    await using server = await startServer({ files });
    const { admin } = server;
    const { privateKey, publicKey } = await keygen("-t", "ed25519");
    for (const [input, refusal] of [
      [{ privateKey: publicKey }, "400 privateKey: this is a public key"],
      [
        { privateKey: (await keygen("-t", "ed25519", "-N", "open sesame")).privateKey },
        "400 privateKey: the key has a passphrase",
      ],
      [{ privateKey: privateKey.slice(0, 200) }, "400 privateKey: OpenSSH cannot read this key"],
      [{ privateKey: "" }, "400 privateKey: it has no line -----BEGIN"],
      [{ name: "two words" }, '400 "two words" is not a key name'],
      [{ folders: ["missing"] }, "404"],
    ] as const) {
      expect(await admin.refusal("create_key", { name: "a", ...input })).toStartWith(refusal);
    }
    expect((await admin.call("list_keys")).keys).toEqual([]);
    await admin.call("create_key", { name: "a" });
    expect(await admin.refusal("create_key", { name: "a" })).toStartWith("409");
  });

  test("key/edit on one folder cannot take or withdraw another folder's key", async () => {
    await using server = await startServer({ files });
    const red = server.user("red", {
      folders: ["red"],
      policy: { "key/view": true, "key/edit": true, "key/delete": true },
    });
    const make = (name: string, folders: string[]) => server.admin.call("create_key", { name, folders });
    const [blue, spare, both] = [
      await make("blue", ["blue"]),
      await make("spare", []),
      await make("both", ["red", "blue"]),
    ];
    const own = await red.call("create_key", { name: "own" });

    expect((await red.call("list_keys")).keys).toMatchObject([
      { name: "both", folders: ["red"], canChange: false },
      { name: "own", canChange: true },
    ]);
    for (const { id } of [blue, spare])
      expect(await red.refusal("update_key", { id, folders: ["red"] })).toStartWith("404");
    expect(await red.refusal("update_key", { id: both.id, folders: ["red"] })).toStartWith("403");
    expect(await red.refusal("delete_key", { id: both.id })).toStartWith("403");
    expect(await red.refusal("update_key", { id: own.id, allFolders: true })).toStartWith("403");
    expect(await red.refusal("update_key", { id: own.id, folders: ["blue"] })).toStartWith("404");
    expect((await red.call("update_key", { id: own.id, folders: ["red/deep"] })).folders).toEqual([
      "red/deep",
    ]);
  });

  test("an agent works where the path is too long for a socket, with comments of every padding", async () => {
    const name = "d".repeat(120);
    const dir = join(tempDir({ [`${name}/keep`]: "" }), name);
    const agent = await SshAgent.start(dir, join(dir, "end"));
    for (let length = 1; length <= 8; length++) {
      const { privateKey, publicKey } = generateKeyPair("c".repeat(length));
      expect(await agent.add(privateKey)).toBeTrue();
      expect(await agent.publicKeys()).toContain(publicKey);
    }
    writeFileSync(join(dir, "end"), "");
    await until(() => !lstatSync(dirname(agent.socket), { throwIfNoEntry: false }));
  });
});
