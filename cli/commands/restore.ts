import { createReadStream, openSync, statSync } from "node:fs";
import { defineCommand } from "citty";
import { ensureDataDir, resolveDataDir } from "#config/data-dir.ts";
import { pieceSize } from "#features/backup/archive.ts";
import { restoreBackup } from "#features/backup/restore.ts";
import { dataArg } from "../admin/args.ts";
import { becomeOwner } from "../admin/data.ts";
import { failWhenInterrupted } from "../admin/interrupt.ts";
import { say } from "../admin/output.ts";

export default defineCommand({
  meta: { name: "restore", description: "Bring a backup back, into an empty or new data directory" },
  args: {
    file: { type: "positional", required: true, description: "What task-ui backup wrote, or - for stdin" },
    data: dataArg,
  },
  async run({ args: { file, data } }): Promise<void> {
    const source =
      file === "-"
        ? process.stdin
        : createReadStream("", { fd: openSync(file, "r"), highWaterMark: pieceSize });
    const dataDir = resolveDataDir(data);
    const existing = statSync(dataDir, { throwIfNoEntry: false });
    becomeOwner(existing);
    ensureDataDir(dataDir);
    if (!existing) say(`created the data directory ${dataDir}`);
    failWhenInterrupted(source);
    await restoreBackup(source, dataDir);
    say(`restored into ${dataDir}`);
  },
});
