import { expect, test } from "bun:test";
import { SshClient } from "#supervisor/far/ssh-client.ts";
import { tempDir } from "#tests/support/files.ts";
import { lacks } from "#tests/support/tools.ts";

test.skipIf(lacks("ssh-agent"))("ssh reads no config, key or known host of the account or the system", () => {
  const login = { name: "web", address: "127.0.0.1", port: 22, user: "ops", hostKey: "ssh-ed25519 AAAA" };
  const client = new SshClient({ ...login, program: Bun.which("ssh"), agent: "/nowhere" }, tempDir());
  const { cmd, ...options } = client.invocation([], "true");
  // -G prints the settings, and connects to nothing.
  const { stdout, stderr } = Bun.spawnSync(cmd.toSpliced(1, 0, "-G", "-v"), options);
  expect(String(stderr).match(/(?<=Reading configuration data )\S+/g)).toEqual(["/dev/null"]);
  expect(
    String(stdout)
      .match(/^(identityfile|\w*knownhostsfile|forwardagent|stricthost\w+) .*/gm)
      .sort(),
  ).toEqual([
    "forwardagent no",
    "globalknownhostsfile /dev/null",
    "identityfile none",
    "stricthostkeychecking true",
    "userknownhostsfile known_hosts",
  ]);
});
