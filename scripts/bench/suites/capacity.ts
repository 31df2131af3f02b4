import { descendants } from "#supervisor/process-tree.ts";
import { startBinary } from "#tests/support/binary.ts";
import { startScript, untilOutput } from "#tests/support/runs.ts";
import { apiP99, sharedMemory } from "../measure.ts";
import type { Suite } from "../suite.ts";

/** Ten lines a second, from one process. */
const chatter = `exec perl -e '$| = 1; print "a line\\n" and select undef, undef, undef, 0.1 while 1'`;

/** What one server's live runs cost it, apart from their own work. */
export default {
  async run(report): Promise<void> {
    await using server = await startBinary();
    const { admin } = server;
    await admin.call("update_run_settings", { slots: 1000 });
    const quiet = await apiP99(admin);

    let live = 0;
    for (const count of [100, 500, 1000]) {
      for (; live < count; live++) {
        const run = await startScript(admin, chatter);
        if (live % 10 === 9) await untilOutput(admin, run, "a line");
      }
      report({
        name: `API p99 with ${count.toLocaleString("en")} live runs, each printing 10 lines a second`,
        value: await apiP99(admin),
        unit: "ms",
        baseline: { name: "with none", value: quiet },
      });
    }
    const all = [server.pid(), ...descendants(server.pid())];
    const memory = all.reduce((sum, pid) => sum + sharedMemory(pid), 0);
    report({ name: "Memory for each of them, the job's own included", value: memory / live, unit: "MiB" });
  },
} satisfies Suite;
