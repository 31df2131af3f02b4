import {
  closeSync,
  cpSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
} from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { databasePath } from "#config/data-dir.ts";
import { permissions } from "#core/permissions.ts";
import type { Db } from "#db/database.ts";
import { migrations } from "#db/migrations/index.ts";
import { connectMachine } from "#tests/support/agents/machine.ts";
import { type BinaryOptions, startBinary, type TestBinary } from "#tests/support/binary.ts";
import { tempDir } from "#tests/support/files.ts";
import { seedArtifacts } from "./artifacts.ts";
import { seedAudit } from "./audit.ts";
import { workspaceFiles } from "./folders.ts";
import { seedDocuments, seedInboxes } from "./inbox.ts";
import { seedNotes } from "./notes.ts";
import { seedRuns } from "./runs.ts";
import { seedTasks } from "./tasks.ts";
import { seedThreads } from "./threads.ts";
import { seedSchedules, seedWorkflows } from "./workflows.ts";

export const sizes = {
  small: {
    folders: 10,
    runs: 1000,
    audit: 2000,
    tasks: 2000,
    notes: 1000,
    artifacts: 1000,
    threads: 100,
    workflows: 10,
    schedules: 100,
  },
  large: {
    folders: 1000,
    runs: 1_000_000,
    audit: 1_000_000,
    tasks: 200_000,
    notes: 100_000,
    artifacts: 100_000,
    threads: 10_000,
    workflows: 1000,
    schedules: 10_000,
  },
};
export type Size = keyof typeof sizes;

/** The key of the project that holds the tasks and threads. */
export const projectKey = "AB";

/** The user `limited` holds these, and every permission but that to see all projects. */
export const limitedFolders = ["f7", "f8/docs", "f9"];

const cacheDir = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "task-ui-bench");

/** The binary, serving its own copy of seeded data. Use it with `await using`. */
export async function startSeeded(size: Size, { files, env }: BinaryOptions = {}): Promise<TestBinary> {
  const dataDir = tempDir();
  cpSync(await seededData(size), dataDir, { recursive: true });
  // Otherwise the server's first checkpoint would wait for the whole copy to reach the disk.
  const database = openSync(databasePath(dataDir), "r");
  fsyncSync(database);
  closeSync(database);
  return startBinary({ dataDir, env, files: { ...workspaceFiles(sizes[size].folders), ...files } });
}

/** Seeding takes a minute or more, so its result is kept until the migrations or the seeders change. */
async function seededData(size: Size): Promise<string> {
  const seeders = readdirSync(import.meta.dir).map((file) =>
    readFileSync(join(import.meta.dir, file), "utf8"),
  );
  const kept = join(cacheDir, size, Bun.hash(JSON.stringify([migrations, seeders.sort()])).toString(36));
  if (existsSync(kept)) return kept;

  rmSync(join(cacheDir, size), { recursive: true, force: true });
  const draft = `${kept}.draft`;
  mkdirSync(draft, { recursive: true, mode: 0o700 });
  await seed(draft, size);
  renameSync(draft, kept);
  return kept;
}

async function seed(dataDir: string, size: Size): Promise<void> {
  await using server = await startBinary({ dataDir, files: { "f7/scripts/noop": "#!/bin/sh\n" } });
  const { db, admin } = server;
  const policy = Object.fromEntries(permissions.map((name) => [name, name !== "project/view"]));
  const limited = server.user("limited", { role: "runner", policy, folders: limitedFolders });
  const agent = server.user("agent", { role: "admin", mcp: true });
  const others = Array.from({ length: 8 }, (_, index) => server.user(`user${index}`));
  const userIds = [agent, limited, ...others].map(({ id }) => id);
  server.user("idle");

  const { projectId } = await admin.call("create_project", { name: "Bench", key: projectKey });
  await admin.call("set_project_member", { id: projectId, user: "limited", role: "admin" });
  for (const owner of [admin, limited]) {
    const machine = await connectMachine(owner, projectId);
    await owner.call("create_thread", { ...machine.target, content: "first" });
    await (await machine.take()).reply("done");
    await machine.disconnect();
  }
  const job = { folder: "f7", job: "noop" };
  await admin.call("create_workflow", { name: "w", steps: Array(5).fill({ kind: "job", ...job }) });
  await admin.call("run_workflow", { workflow: "w", wait: 30 });
  await admin.call("create_schedule", { ...job, cron: "0 0 29 2 *" });

  const counts = sizes[size];
  await server.crash(() => {
    db.$client.run("PRAGMA synchronous = OFF; PRAGMA cache_size = -1000000");
    indexingAfter(db, "runs", () => seedRuns(db, counts.runs, userIds));
    indexingAfter(db, "audit_entries", () => seedAudit(db, counts.audit, userIds));
    seedTasks(db, projectId, agent.id, counts.tasks);
    seedNotes(db, counts.notes, userIds);
    seedArtifacts(db, counts.artifacts, agent.id);
    seedThreads(db, counts.threads / 2, counts.threads);
    seedWorkflows(db, counts.workflows, counts.runs / 10);
    seedSchedules(db, counts.schedules);
    seedDocuments(db, agent.id);
    seedInboxes(db, userIds);
    db.$client.run("PRAGMA wal_checkpoint(TRUNCATE)");
  });
}

/** Building an index over finished rows is several times quicker than keeping it up for each. */
function indexingAfter({ $client: sqlite }: Db, table: string, fill: () => void): void {
  const indexes = sqlite
    .query<{ name: string; sql: string }, [string]>(
      "SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND tbl_name = ? AND sql NOT NULL",
    )
    .all(table);
  for (const { name } of indexes) sqlite.run(`DROP INDEX ${name}`);
  fill();
  for (const { sql } of indexes) sqlite.run(sql);
}
