import { createWriteStream, openSync, rmSync } from "node:fs";
import { defineCommand } from "citty";
import { resolveDataDir } from "#config/data-dir.ts";
import { writeBackup } from "#features/backup/backup.ts";
import { dataArg } from "../admin/args.ts";
import { openData } from "../admin/data.ts";
import { failWhenInterrupted } from "../admin/interrupt.ts";
import { say } from "../admin/output.ts";

export default defineCommand({
  meta: { name: "backup", description: "Write a consistent copy of all data, with the server up or down" },
  args: {
    file: { type: "positional", required: true, description: "A new .tar.gz file, or - for stdout" },
    data: dataArg,
  },
  async run({ args: { file, data: flag } }): Promise<void> {
    const isFile = file !== "-";
    // Opened first, as root goes on as the data's owner, who may not be able to write there.
    const target = isFile
      ? createWriteStream("", { fd: create(file), flush: true })
      : createWriteStream("", { fd: 1 });
    failWhenInterrupted(target);
    try {
      using data = openData(flag);
      await writeBackup(data.db, resolveDataDir(flag), target);
      data.record("backup", { file });
    } catch (error) {
      if (isFile) rmSync(file, { force: true });
      throw error;
    }
    if (isFile) say(`wrote ${file}; it holds the key to all secrets, so keep it as safe as they are`);
  },
});

function create(file: string): number {
  try {
    return openSync(file, "wx", 0o600);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(
      code === "EEXIST" ? `${file} exists, and a backup replaces nothing` : `cannot write ${file} (${code})`,
    );
  }
}
