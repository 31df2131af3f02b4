import { join } from "node:path";
import { $ } from "bun";
import pLimit from "p-limit";
import { mostHosts } from "#features/hosts/editor.ts";
import { startBinary } from "#tests/support/binary.ts";
import { tempDir } from "#tests/support/files.ts";
import { ended } from "#tests/support/runs.ts";
import { addHost, type Sshd, startSsh, startSshd } from "#tests/support/sshd.ts";
import { medianTime, timeOnce } from "../measure.ts";
import type { Suite } from "../suite.ts";
import { costOf } from "../walk/cost.ts";

const fleet = 50;
const megabytes = 50;

/** The system's ssh by itself, with a terminal as a run has, and a key and known hosts of its own. */
async function plainSsh(sshd: Sshd): Promise<(command: string) => Promise<unknown>> {
  const dir = tempDir();
  await $`ssh-keygen -q -t ed25519 -N "" -f id`.cwd(dir);
  sshd.authorize(await Bun.file(join(dir, "id.pub")).text());
  const options = ["-F", "/dev/null", "-oUserKnownHostsFile=known", "-oStrictHostKeyChecking=accept-new"];
  const login = ["-tt", "-i", "id", "-p", sshd.port, `${sshd.user}@${sshd.address}`];
  return (command) => $`ssh ${options} ${login} ${command} > /dev/null`.cwd(dir).quiet();
}

export default {
  tools: ["sshd"],
  async run(report): Promise<void> {
    await using server = await startBinary();
    await using sshd = await startSshd();
    const { admin } = server;
    const plain = await plainSsh(sshd);
    const names = Array.from({ length: fleet }, (_, index) => `web${index}`);
    for (const name of names) await addHost(admin, sshd, name, { tags: ["web"] });

    async function run(target: string, command: string): Promise<void> {
      const { state, error } = await ended(admin, await startSsh(admin, [target, command]), 1);
      if (state !== "ok") throw new Error(`${command} on ${target} ended ${state}: ${error}`);
    }

    report({
      name: "No-op over @ssh, from the request to the stored result",
      value: await medianTime(20, () => run("web0", "true")),
      unit: "ms",
      baseline: { name: "ssh -tt", value: await medianTime(20, () => plain("true")) },
    });

    const { slots } = await admin.call("get_run_settings");
    report({
      name: `No-op on a tag of ${fleet} hosts, ${slots} at once, all on this machine`,
      value: await medianTime(3, () => run("tag:web", "true")),
      unit: "ms",
      baseline: {
        name: "ssh -tt",
        value: await medianTime(3, () => pLimit(slots).map(names, () => plain("true"))),
      },
    });

    const flood = `yes ${"x".repeat(99)} | head -c ${megabytes}000000`;
    const rate = async (work: () => unknown): Promise<number> => (megabytes * 1000) / (await timeOnce(work));
    report({
      name: "Output over @ssh, recorded",
      value: await rate(() => run("web0", flood)),
      unit: "MB/s",
      baseline: { name: "ssh -tt, thrown away", value: await rate(() => plain(flood)) },
    });

    const text = Array.from(
      { length: mostHosts - fleet },
      (_, index) => `Host spare${index}\n  HostName 127.0.0.1\n  User deploy\n  IdentityFile ~/.ssh/deploy\n`,
    ).join("\n");
    const { time, stall } = await costOf(server, () => admin.call("import_hosts", { text, tags: ["spare"] }));
    report({ name: `Import of ${mostHosts - fleet} hosts, CPU time`, value: time, unit: "ms" });
    report({
      name: "The longest that it holds the event loop",
      value: stall ?? Number.NaN,
      unit: "ms",
      goal: 50,
    });
    report({
      name: `A page of a tag, among ${mostHosts} hosts`,
      value: await medianTime(50, () => admin.call("list_hosts", { tag: "web" })),
      unit: "ms",
      goal: 10,
    });
  },
} satisfies Suite;
