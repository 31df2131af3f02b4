import { afterAll, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { $ } from "bun";
import * as fc from "fast-check";
import { readSshConfig } from "#features/hosts/ssh-config.ts";
import { tempDir } from "#tests/support/files.ts";
import { startServer } from "#tests/support/server.ts";
import { lacks } from "#tests/support/tools.ts";

const server = await startServer();
afterAll(() => server[Symbol.asyncDispose]());
const { admin } = server;
const sample = readFileSync(join(import.meta.dir, "team.ssh_config"), "utf8");
const preview = (text: string, more = {}) => admin.call("import_hosts", { text, preview: true, ...more });
const refusal = (text: string) => admin.refusal("import_hosts", { text, user: "ops" });
const sampleHosts = [
  { name: "web-1", address: "web-1.example.org", port: 2200, user: "deploy" },
  { name: "web-2", address: "web-2.example.org", port: 2200, user: "deploy" },
  { name: "db", address: "10.0.0.7", port: 2222, user: "ops" },
];

test("an import adds the hosts unconfirmed, says what it left out, and changes none that exist", async () => {
  await using fresh = await startServer();
  const hosts = async () => (await fresh.admin.call("list_hosts")).hosts;
  const { skipped } = await fresh.admin.call("import_hosts", { text: sample, preview: true });
  expect(skipped.map(({ line, what }) => `${line} ${what}`)).toEqual([
    "2 Include ~/.orbstack/ssh/config",
    "11 IdentityFile",
    "13 Host inner",
    "22 ServerAliveInterval",
  ]);
  expect(await hosts()).toEqual([]);

  await fresh.admin.call("import_hosts", { text: sample, tags: ["Team"], except: ["web-2"] });
  expect(await hosts()).toMatchObject([
    { ...sampleHosts[2], tags: ["team"], state: "unconfirmed" },
    sampleHosts[0],
  ]);
  const again = await fresh.admin.call("import_hosts", { text: sample.replace("10.0.0.7", "10.0.0.8") });
  expect(again.hosts).toEqual([sampleHosts[1]]);
  expect(again.skipped).toContainEqual({
    line: 8,
    what: "Host db",
    why: "there is a host of this name already",
  });
  expect((await hosts())[0].address).toBe("10.0.0.7");
});

test.each(
  Object.entries({
    "a BOM and CRLF": `\uFEFF${sample.replaceAll("\n", "\r\n")}`,
    "tabs and equals signs": sample.replace(/^ *(\w+) /gm, "\t$1 = "),
    "keywords in lower case": sample.replace(/^ *\w+/gm, (keyword) => keyword.toLowerCase()),
    "quotes and comments": sample.replace(/(HostName|User) (.*)/g, `$1 "$2" # it's ours`),
    "the spaces of a web page": sample.replaceAll(" ", "\u00a0"),
  }),
)("a config with %s gives the same hosts", async (_, text) => {
  expect((await preview(text)).hosts).toEqual(sampleHosts);
});

test("nothing in it is run, and no other file is read", async () => {
  const dir = tempDir({ more: "Host included\nUser ops\n" });
  const text = `Include ${dir}/more
    Match exec "touch ${dir}/ran"
      Port 1
    Host plain
      PermitLocalCommand yes
      LocalCommand touch ${dir}/ran
      KnownHostsCommand /bin/touch ${dir}/ran
    Host proxied
      ProxyCommand touch ${dir}/ran
    Host quoted
      HostName $(touch ${dir}/ran)`;
  const { hosts } = await preview(text, { user: "ops" });
  expect(hosts).toEqual([{ name: "plain", address: "plain", port: 22, user: "ops" }]);
  expect(existsSync(join(dir, "ran"))).toBeFalse();
});

test.each([
  ["Host -oProxyCommand\nUser u", 'it starts with "-"'],
  ["Host a\nUser u\nHostName -v", 'the address "-v" is refused'],
  ["Host a\nUser u\nHostName b:22", "with no user or port"],
  ["Host a\nUser u\nPort 70000", "not a number from 1 to 65535"],
  ['Host a\nUser "u', "line 2 has no value, or an open quote"],
  ["Host a", "it has no User"],
])("%j is left out with the cause", async (text, cause) => {
  expect(await preview(text)).toMatchObject({
    hosts: [],
    skipped: [{ line: 1, why: expect.stringContaining(cause) }],
  });
});

test("what is no config, or too large a one, is refused whole", async () => {
  expect(await refusal("")).toContain("no Host line");
  expect(await refusal("web-1,10.0.0.5\n")).toContain("no Host line");
  expect(await refusal(Buffer.from(sample, "utf16le").toString())).toContain("UTF-16");
  const names = Array.from({ length: 2001 }, (_, index) => `h${index}`);
  expect(await refusal(`Host ${names.join(" ")}`)).toBe("413 text: it names more than 2000 hosts");
  expect((await admin.call("list_hosts")).hosts).toEqual([]);
});

test.skipIf(lacks("ssh-agent"))("each host comes out as OpenSSH itself reads it", async () => {
  const setting = fc.constantFrom(
    "HostName %h.lan",
    "hostname=10.0.0.1",
    "User one",
    'User "two"',
    "Port 23",
    "Port 24 # x",
  );
  const patterns = fc.subarray(["a", "ab", "b", "a*", "?", "*", "!ab", "!b*"], {
    minLength: 1,
    maxLength: 3,
  });
  const block = fc.tuple(patterns, fc.array(setting, { maxLength: 3 }));
  const property = fc.asyncProperty(fc.array(block, { minLength: 2, maxLength: 6 }), async (blocks) => {
    const lines = blocks.flatMap(([names, settings]) => [`Host ${names.join(" ")}`, ...settings]);
    const text = [...lines, "Host a ab b", "User last"].join("\n");
    const file = join(tempDir({ config: text }), "config");
    const { hosts } = await readSshConfig(text, undefined);
    expect(hosts).toHaveLength(3);
    for (const { name, address, port, user } of hosts) {
      // -G prints the settings, and connects to nothing.
      const said = (await $`ssh -T -G -F ${file} ${name}`.text()).split("\n");
      expect(said).toEqual(expect.arrayContaining([`hostname ${address}`, `port ${port}`, `user ${user}`]));
    }
  });
  await fc.assert(property, { seed: 13, numRuns: 20 });
});
