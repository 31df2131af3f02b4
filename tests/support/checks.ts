import { join } from "node:path";
import type { Caller } from "./caller.ts";
import { type Files, tempDir, writeFiles } from "./files.ts";
import { git as gitIn } from "./git.ts";
import type { UserOptions } from "./people.ts";

/** A git checkout that a test works in. */
function checkout(dir: string) {
  const git = async (...args: string[]) => gitIn(dir, ...args);
  return {
    dir,
    git,
    write: (files: Files) => writeFiles(dir, files),
    /** Writes the files, commits all that has changed, and gives the commit. */
    async commit(files: Files = {}) {
      writeFiles(dir, files);
      await git("add", "--all");
      await git("commit", "--quiet", "--allow-empty", "--message=next");
      return git("rev-parse", "HEAD");
    },
  };
}

/** Makes `dir` a repository with these files, an origin, and a second clone for branches. */
export async function repository(dir: string, files: Files) {
  writeFiles(dir, files);
  const [folder, origin, clone] = [checkout(dir), tempDir(), checkout(tempDir())];
  await folder.git("init", "--quiet", "--initial-branch=main");
  await folder.commit();
  await folder.git("clone", "--quiet", "--bare", ".", origin);
  await folder.git("remote", "add", "origin", origin);
  await clone.git("clone", "--quiet", origin, ".");
  return {
    ...folder,
    origin,
    clone,
    /** Commits to a branch of the origin, which begins at the first commit, and gives its head. */
    async push(branch: string, changes: Files = {}) {
      await clone.git("switch", "--quiet", branch).catch(() => clone.git("switch", "-qc", branch, "main"));
      const head = await clone.commit(changes);
      await clone.git("push", "--quiet", "--force", "origin", branch);
      return head;
    },
  };
}

/** `test` passes when the file `answer` says 42. */
export const sampleFiles = {
  Makefile: "include rules.mk\n.PHONY: test lint\ntest:\n\t@sh test.sh $(WANTED)\nlint:\n\t@echo tidy\n",
  "rules.mk": "WANTED ?= 42\n",
  "test.sh": 'echo "answer $(cat answer)"; [ "$(cat answer)" = "$1" ]\n',
  answer: "42",
};

interface Instance {
  workspace: string;
  admin: Caller;
  user(name: string, options?: UserOptions): Caller;
  signIn(name: string): Promise<Caller>;
}

/** Gives each test a project and a repository of its own. `agent` and `person` are runners and its admins. */
export async function checkedProjects(server: Instance) {
  const agent = server.user("agent", { role: "runner", mcp: true });
  const personToken = server.user("person", { role: "runner" });
  const person = await server.signIn("person");
  let made = 0;

  async function setUp(files: Files = sampleFiles, { inside = "" } = {}) {
    const key = `C${String.fromCharCode(65 + Math.floor(made / 26), 65 + (made++ % 26))}`;
    const top = key.toLowerCase();
    const folder = join(top, inside);
    const repo = await repository(join(server.workspace, top), files);
    const { projectId } = await server.admin.call("create_project", { name: "Shop", key, folders: [folder] });
    const admit = (user: string, role = "admin") =>
      server.admin.call("set_project_member", { id: projectId, user, role });
    await Promise.all([admit("agent"), admit("person")]);
    const check = { folder, job: "test" };

    /** Makes a task with the check `test`, unless `fields` say otherwise. */
    async function task(fields: object = {}) {
      const made = await agent.call("create_task", { projectId, name: "Fix it", checks: [check], ...fields });
      const ids = { taskId: made.refId as string };
      const inProject = { ...ids, projectId };
      const done = { ...ids, status: "Done" };
      return {
        ...ids,
        ids,
        done,
        path: made.taskPath as string,
        get: (caller = agent) => caller.call("get_task", inProject),
        check: async () => (await agent.call("get_task", inProject)).checks[0],
        run: (more: object = {}, caller = agent) =>
          caller.call("run_job", { ...check, task: ids.taskId, wait: 50, ...more }),
        close: (caller = agent) => caller.call("update_task", done),
        refusal: (caller = agent) => caller.refusal("update_task", done),
        link: (name: string, caller = agent) =>
          caller.call("update_task_link", {
            ...inProject,
            op: "upsert",
            id: "b",
            link: { kind: "branch", name },
          }),
        history: async (caller = agent) =>
          (await caller.call("list_task_history", ids)).entries as Array<Record<string, string | null>>,
      };
    }
    return { projectId: projectId as string, key, folder, check, repo, admit, task };
  }
  return { agent, person, personToken, setUp };
}
