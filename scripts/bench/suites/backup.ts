import { Database } from "bun:sqlite";
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { databasePath } from "#config/data-dir.ts";
import { damageOf } from "#db/whole.ts";
import { cli } from "#tests/support/binary.ts";
import { tempDir } from "#tests/support/files.ts";
import { timeOnce } from "../measure.ts";
import { startSeeded } from "../seeds/instance.ts";
import type { Suite } from "../suite.ts";

export default {
  async run(report): Promise<void> {
    await using server = await startSeeded("large");
    const [archive, copy] = [join(tempDir(), "backup.tar.gz"), join(tempDir(), "copy.db")];
    const copying = await timeOnce(() => copyFileSync(databasePath(server.dataDir), copy));
    rmSync(copy);
    const checking = await timeOnce(() => {
      using sqlite = new Database(databasePath(server.dataDir), { readonly: true });
      damageOf(sqlite);
    });

    const commands = [
      { args: ["backup", archive], floor: "copying the database", value: copying },
      {
        args: ["restore", archive, "--data", tempDir()],
        floor: "copying and checking it",
        value: copying + checking,
      },
      { args: ["doctor", server.workspace, "--url", server.url], floor: "checking it", value: checking },
    ];
    for (const { args, floor, value } of commands) {
      const time = await timeOnce(async () => {
        const { code, stdout, stderr } = await cli(args, { env: server.env });
        if (code !== 0) throw new Error(stderr + stdout);
      });
      report({
        name: `\`task-ui ${args[0]}\` on the large instance`,
        value: time,
        unit: "ms",
        baseline: { name: floor, value },
      });
    }
  },
} satisfies Suite;
