import { copyFileSync, existsSync, linkSync, mkdirSync, openSync, readdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Writable } from "node:stream";
import { databasePath, scratchPath } from "#config/data-dir.ts";
import { incomingName } from "#core/blobs.ts";
import type { Db } from "#db/database.ts";
import { copyDatabase } from "#db/migrate.ts";
import { mapFile } from "#db/whole.ts";
import { newId } from "#lib/ids.ts";
import { type OpenFile, writeArchive } from "./archive.ts";

/** Only appended to, and too many to link first. Retention may take one meanwhile, which harms nothing. */
const recordings = "runs";

/** The live database, what belongs to running processes, and runs' caches. */
function isLeftOut(name: string): boolean {
  const isLive = [databasePath(""), "server.lock"].some((file) => name.startsWith(file));
  return isLive || name === scratchPath("") || name === "homes" || basename(name) === incomingName;
}

/** Writes the data directory as it stood at one moment, while a server may go on using it. */
export async function writeBackup(db: Db, dataDir: string, target: Writable): Promise<void> {
  const stage = scratchPath(dataDir, `backup-${newId()}`);
  mkdirSync(stage, { recursive: true, mode: 0o700 });
  try {
    // A file that the snapshot names may be new just before it, or deleted just after. Links from both sides hold either.
    holdFiles(dataDir, stage);
    takeSnapshot(db, databasePath(stage));
    holdFiles(dataDir, stage);
    await writeArchive(Iterator.concat(opened(stage, ""), opened(dataDir, recordings)), target);
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}

/** The copy is read once and deleted, so it need not reach the disk. */
function takeSnapshot({ $client: sqlite }: Db, path: string): void {
  mapFile(sqlite);
  sqlite.run("PRAGMA synchronous = OFF");
  try {
    copyDatabase(sqlite, path);
  } finally {
    sqlite.run("PRAGMA synchronous = FULL");
  }
}

function unlessGone<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}

function* filesIn(
  root: string,
  directory: string,
  skips: (name: string) => boolean = () => false,
): Generator<string> {
  for (const entry of unlessGone(() => readdirSync(join(root, directory), { withFileTypes: true })) ?? []) {
    const name = join(directory, entry.name);
    if (skips(name)) continue;
    if (entry.isDirectory()) yield* filesIn(root, name, skips);
    // The password file and the key may be links to where they are managed.
    else if (entry.isFile() || entry.isSymbolicLink()) yield name;
  }
}

function holdFiles(dataDir: string, stage: string): void {
  for (const name of filesIn(dataDir, "", (name) => name === recordings || isLeftOut(name))) {
    mkdirSync(dirname(join(stage, name)), { recursive: true, mode: 0o700 });
    // Stored contents never change. The files at the top are replaced whole, and the newer one counts.
    const isTop = basename(name) === name;
    if (!isTop && existsSync(join(stage, name))) continue;
    if (isTop) unlessGone(() => copyFileSync(join(dataDir, name), join(stage, name)));
    else unlessGone(() => linkSync(join(dataDir, name), join(stage, name)));
  }
}

function* opened(root: string, directory: string): Generator<OpenFile> {
  for (const name of filesIn(root, directory)) {
    const fd = unlessGone(() => openSync(join(root, name), "r"));
    if (fd !== undefined) yield { name, fd };
  }
}
