import { afterAll } from "bun:test";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Json } from "#tests/support/caller.ts";
import { git } from "#tests/support/git.ts";
import { ended } from "#tests/support/runs.ts";
import { startServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";

/** Exits with its first argument, having printed its second. */
const script = '#!/bin/sh\nprintf "%s\\n" "$2"\nexit $1\n';

/** One server for a file of tests, each of which makes its own folder and project. */
export async function startShops() {
  const server = await startServer();
  afterAll(() => server[Symbol.asyncDispose]());
  const { admin } = server;
  let made = 0;

  const delivered = () => until(() => !server.services.db.$client.query("SELECT 1 FROM report_queue").get());

  /** A repository with the jobs `test` and `lint`, of which `test` reports to a project that is linked to it. */
  async function shop({ isLinked = true, reports = true } = {}) {
    const key = `S${String.fromCharCode(65 + Math.floor(made / 26), 65 + (made++ % 26))}`;
    const folder = key.toLowerCase();
    const dir = join(server.workspace, folder);
    mkdirSync(join(dir, "scripts"), { recursive: true });
    for (const name of ["test", "lint"]) writeFileSync(join(dir, "scripts", name), script, { mode: 0o755 });
    git(dir, "init", "--initial-branch=main");
    function commit(subject: string) {
      writeFileSync(join(dir, "latest"), subject);
      git(dir, "add", ".");
      git(dir, "commit", "-m", subject);
    }
    commit("Open the shop");

    const folders = isLinked ? [folder] : [];
    const { projectId } = await admin.call("create_project", { name: "Shop", key, folders });
    const set = (test: object | null, caller = admin) =>
      caller.call("update_folder_settings", { folder, jobs: { test } });
    if (reports) await set({ reportTo: key });

    async function run(code: number, text = "", job = "test") {
      const args = code ? [`${code}`, text] : [];
      const done = await ended(admin, await admin.call("start_run", { folder, job, args }));
      await delivered();
      return done;
    }
    const get = (taskId: string) => admin.call("get_task", { projectId, taskId });
    /** With their descriptions, the oldest first. */
    async function tasks(): Promise<Json[]> {
      const { tasks } = await admin.call("list_tasks", { projectId });
      const ids: string[] = tasks.map(({ taskId }: Json) => taskId);
      return Promise.all(ids.sort().map(get));
    }
    return {
      key,
      folder,
      dir,
      projectId: projectId as string,
      commit,
      set,
      run,
      tasks,
      fail: (text = "it broke") => run(3, text),
      pass: () => run(0),
      /** The project's first task. */
      task: () => get(`${key}-1`),
      update: (changes: object) => admin.call("update_task", { taskId: `${key}-1`, ...changes }),
      statuses: async () => (await tasks()).map(({ status }) => status),
      async comments(taskId = `${key}-1`): Promise<string[]> {
        const { comments } = await admin.call("list_task_comments", { taskId });
        return comments.map(({ content }: Json) => content);
      },
      async member(name: string, options: Parameters<typeof server.user>[1] = {}, role = "member") {
        const user = server.user(name, options);
        await admin.call("set_project_member", { id: projectId, user: name, role });
        return user;
      },
    };
  }
  return { server, admin, shop, delivered };
}
