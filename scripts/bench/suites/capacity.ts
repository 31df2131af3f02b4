import { descendants } from "#supervisor/process-tree.ts";
import { startBinary } from "#tests/support/binary.ts";
import { startScript, untilOutput } from "#tests/support/runs.ts";
import { apiP99, cpuTime, sharedMemory, timeOnce } from "../measure.ts";
import type { Suite } from "../suite.ts";

/** Ten lines a second, from one process. */
const chatter = `exec perl -e '$| = 1; print "a line\\n" and select undef, undef, undef, 0.1 while 1'`;

/** What live runs cost one server, when their own work is next to nothing. */
export default {
  async run(report): Promise<void> {
    await using server = await startBinary();
    const { admin } = server;
    await admin.call("update_run_settings", { slots: 1000 });
    const quiet = await apiP99(admin);
    const total = (measure: (pid: number) => number): number =>
      [server.pid(), ...descendants(server.pid())].reduce((sum, pid) => sum + measure(pid), 0);

    let live = 0;
    for (const count of [100, 400]) {
      for (; live < count; live++) {
        const run = await startScript(admin, chatter);
        if (live % 10 === 9) await untilOutput(admin, run, "a line");
      }
      report({
        name: `API p99 with ${count} live runs, each printing 10 lines a second`,
        value: await apiP99(admin),
        unit: "ms",
        baseline: { name: "with none", value: quiet },
      });
    }
    const before = total(cpuTime);
    const seconds = (await timeOnce(() => Bun.sleep(5000))) / 1000;
    const each = "for each, the job's own included";
    report({
      name: `CPU time a second ${each}`,
      value: (total(cpuTime) - before) / seconds / live,
      unit: "ms",
    });
    report({ name: `Memory ${each}`, value: total(sharedMemory) / live, unit: "MiB" });
  },
} satisfies Suite;
