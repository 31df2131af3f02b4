import { Database } from "bun:sqlite";
import { existsSync, mkdtempSync, readdirSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import type { Readable } from "node:stream";
import { databasePath } from "#config/data-dir.ts";
import { openDatabase } from "#db/database.ts";
import { damageOf } from "#db/whole.ts";
import { nomadRuns } from "#features/nomad/tables.ts";
import { liveRuns, restoredBoot } from "#features/runs/tables.ts";
import { skipRestoredDeliveries } from "#features/triggers/restore.ts";
import { unpackArchive } from "./archive.ts";

/** Unpacks a backup into an empty data directory. Nothing is left of one that is damaged. */
export async function restoreBackup(source: Readable, dataDir: string): Promise<void> {
  // A freshly made volume comes with lost+found.
  if (readdirSync(dataDir).some((name) => name !== "lost+found")) {
    throw new Error(
      `${dataDir} is not empty, and a restore replaces nothing; move it away or choose another with --data`,
    );
  }
  const stage = mkdtempSync(join(dataDir, "restore-"));
  try {
    await unpackArchive(source, stage).catch((error: Error) => {
      throw new Error(`cannot unpack the backup: ${error.message}`);
    });
    checkDatabase(databasePath(stage));
    endWhatWasLive(databasePath(stage));
    // The database comes last, as its presence is what makes this a data directory.
    const database = basename(databasePath(stage));
    for (const name of [...readdirSync(stage).filter((entry) => entry !== database), database]) {
      renameSync(join(stage, name), join(dataDir, name));
    }
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

function checkDatabase(path: string): void {
  if (!existsSync(path)) throw new Error("the file holds no task-ui database");
  using sqlite = new Database(path);
  const damage = damageOf(sqlite);
  if (damage) throw new Error(`the backup's database is damaged: ${damage}`);
}

function endWhatWasLive(path: string): void {
  const db = openDatabase(path);
  try {
    // What was live then has probably run since. As after a reboot, it is interrupted and not started again.
    db.update(liveRuns).set({ bootId: restoredBoot }).run();
    // The server that made the backup may be using those jobs still.
    db.update(nomadRuns).set({ isRegistered: false }).run();
    skipRestoredDeliveries(db);
  } finally {
    db.$client.close();
  }
}
