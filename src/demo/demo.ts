import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { startApp } from "#app.ts";
import { databasePath, ensureDataDir } from "#config/data-dir.ts";
import { openDatabase } from "#db/database.ts";
import { git, withoutSettings } from "#features/folders/git.ts";
import { killRuns } from "#features/runs/kill-runs.ts";
import { hashPassword } from "#features/users/passwords.ts";
import { Users } from "#features/users/users.ts";
import { randomSecret } from "#lib/secret.ts";
import type { Services } from "../services.ts";
import { callAs } from "./caller.ts";
import { addHistory } from "./history.ts";
import { addBoard, addGuidance, addNotes, addWorkflow, startRuns } from "./sample.ts";
import { sampleFiles } from "./workspace.ts";

export interface Demo extends AsyncDisposable {
  url: string;
  /** The same for each user. It is random, as the admin has a shell on this machine. */
  password: string;
  /** For `/api/mcp`, as the user `claude`. */
  token: string;
}

const people = { admin: "admin", developer: "runner", guest: "viewer" } as const;

/** Serves the sample on loopback. Disposing of it ends its runs and removes all its files. */
export async function startDemo(port: number): Promise<Demo> {
  // A stranger's click must not spend money on this machine's Claude login.
  process.env.TASK_UI_CLAUDE = "off";
  await using undo = new AsyncDisposableStack();
  const root = realpathSync(mkdtempSync(join(tmpdir(), "task-ui-demo-")));
  undo.defer(() => rmSync(root, { recursive: true, force: true }));

  const [workspace, dataDir] = [join(root, "shop"), join(root, "data")];
  const password = randomSecret().slice(0, 16);
  await writeWorkspace(workspace);
  await addPeople(dataDir, password);

  undo.defer(() => killRuns(dataDir));
  const app = await startApp({ workspace, dataDir, host: "127.0.0.1", port, publicUrl: undefined });
  undo.defer(app.stop);
  const token = await populate(app.services);

  const cleanUp = undo.move();
  return { url: app.config.url, password, token, [Symbol.asyncDispose]: () => cleanUp.disposeAsync() };
}

async function writeWorkspace(workspace: string): Promise<void> {
  for (const [name, text] of Object.entries(sampleFiles)) {
    const path = join(workspace, name);
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, text, { mode: text.startsWith("#!") ? 0o700 : 0o600 });
  }
  // Checks and approvals go by commits.
  const author = ["-c", "user.name=developer", "-c", "user.email=developer@example.com"];
  for (const args of [
    ["init", "-b", "main"],
    ["add", "."],
    [...author, "commit", "-m", "Add refunds"],
  ])
    await git(workspace, args, withoutSettings);
}

/** Before the server starts, which would otherwise offer to create the first admin. */
async function addPeople(dataDir: string, password: string): Promise<void> {
  const hash = await hashPassword(password);
  ensureDataDir(dataDir);
  const db = openDatabase(databasePath(dataDir));
  const users = new Users(db, dataDir);
  for (const [name, role] of Object.entries(people)) users.add(name, hash, { role });
  users.update("claude", { role: "runner", mcp: true });
  db.$client.close();
}

async function populate(services: Services): Promise<string> {
  const { db, users, tokens } = services;
  const as = (name: string) => callAs(users.actorOf(users.requireByName(name), "demo"), services);
  const team = { admin: as("admin"), developer: as("developer"), claude: as("claude") };
  addHistory(
    db,
    Object.keys(team).map((name) => users.requireByName(name).id),
  );
  for (const add of [addBoard, addGuidance, addNotes, addWorkflow, startRuns]) await add(team);
  return tokens.create(users.requireByName("claude"), "demo");
}
