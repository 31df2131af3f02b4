import { startConnect } from "#tests/support/agents/connect.ts";
import type { Json } from "#tests/support/caller.ts";
import {
  failingClaude,
  fillProject,
  folderFiles,
  seedFolder,
  seedInstance,
  seedThread,
} from "#tests/support/everything/seed.ts";
import { projectKey, type Size, startSeeded } from "../seeds/instance.ts";
import { wordOf } from "../seeds/tasks.ts";
import type { Walk } from "./walk.ts";

const folder = "f7/docs";

/** Stands in for Claude Code, and ends each turn at once. */
export const instantClaude = `#!/bin/sh
  [ "$1" = --version ] && exec echo 1.0.0
  read -r prompt
  echo '{"type":"result","is_error":false,"result":"done"}'`;

/** Use it with `await using`. */
export async function startWalk(size: Size, user: string): Promise<Walk & AsyncDisposable> {
  const files = { ...folderFiles(folder, "plain"), [`${folder}/scripts/sleep`]: "#!/bin/sh\nsleep 600\n" };
  const server = await startSeeded(size, { files, env: { TASK_UI_CLAUDE: failingClaude() } });
  const [owner, browser] = [await server.signIn("admin"), await server.signIn(user)];
  const agent = server.user(user, { mcp: true });
  server.user("bystander");

  const { projectId } = await owner.call("get_project", { projectId: projectKey });
  const machine = await startConnect(agent, projectId, {
    programs: { claude: instantClaude },
    args: ["--name", "desk"],
  });
  await owner.call("update_project", { projectId, folders: [folder] });
  const project = await fillProject(owner, projectId, "plain", folder);
  const refs = {
    ...(await seedInstance(owner)),
    ...(await seedThread(browser, project, "plain")),
    ...project,
    ...(await seedFolder(owner, folder, "plain")),
    dir: "plain",
  };

  const first = (query: string, ...values: string[]): Json =>
    server.db.$client.query(query).values(...values)[0]?.[0];
  const crowded = {
    ...refs,
    folder: "f7",
    dir: "docs",
    job: "job3",
    user: "user1",
    mention: "*",
    search: "deploy",
    query: wordOf(1),
    operation: "run_job",
    workflow: "w7",
    listId: first("SELECT list_id FROM task_counts ORDER BY count DESC"),
    // The list that holds a tenth of the tasks.
    "export_tasks.listId": first("SELECT list_id FROM tasks WHERE number = 5"),
    threadId: first("SELECT id FROM threads WHERE user_id = ? ORDER BY rowid", agent.id),
    "list_artifacts.path": "flat",
    "get_job_source.file": "justfile",
  };
  const owned = new AsyncDisposableStack();
  owned.use(server);
  owned.defer(async () => void (await machine.kill("SIGTERM")));
  const stop = (): Promise<void> => owned.disposeAsync();
  return { server, user, browser, agent, owner, machine, refs, crowded, owned, [Symbol.asyncDispose]: stop };
}
