import { accessSync, constants, existsSync, mkdirSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

export function resolveDataDir(flag: string | undefined): string {
  const dataHome = process.env.XDG_DATA_HOME || join(homedir(), ".local/share");
  return resolve(flag || process.env.TASK_UI_DATA || join(dataHome, "task-ui"));
}

export function databasePath(dataDir: string): string {
  return join(dataDir, "task-ui.db");
}

/** The one home of temporary files. Backups leave it out, and confined runs reach only their own part. */
export function scratchPath(dataDir: string, name = ""): string {
  return join(dataDir, "scratch", name);
}

/** Makes the data directory if it is missing, and says whether this is its first use. */
export function ensureDataDir(dataDir: string): boolean {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    accessSync(dataDir, constants.W_OK);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw new Error(`cannot write to the data directory ${dataDir} (${code}); choose another with --data`);
  }
  return !existsSync(databasePath(dataDir));
}
