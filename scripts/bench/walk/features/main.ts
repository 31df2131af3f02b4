import { settled } from "#tests/support/agents/connect.ts";
import { connectMachine } from "#tests/support/agents/machine.ts";
import type { Json } from "#tests/support/caller.ts";
import { password } from "#tests/support/people.ts";
import { until } from "#tests/support/until.ts";
import { after, call, fresh, type Prepare, serial, used } from "../inputs.ts";
import type { Walk } from "../walk.ts";

const liveRun: Prepare = async (walk) => ({
  id: (await call(walk, "start_run", { job: "sleep", replace: true })).id,
});

async function liveWorkflowRun(walk: Walk): Promise<{ id: string }> {
  const steps = [{ kind: "job", folder: walk.refs.folder, job: "sleep" }];
  const { id: workflow } = await call(walk, "create_workflow", { steps });
  return { id: (await call(walk, "run_workflow", { workflow })).id };
}

/** A thread that has had its turn in a new worktree, on a real machine. */
async function threadInWorktree(walk: Walk): Promise<Json> {
  const { target } = walk.machine;
  const worktree = { parentPathId: target.pathId, branch: `topic${serial()}` };
  const { threadId } = await call(walk, "create_thread", { ...target, worktree });
  await settled(walk.browser, threadId, 2);
  return walk.browser.call("get_thread", { threadId });
}

async function askingThread(walk: Walk): Promise<object> {
  const machine = await connectMachine(walk.browser, walk.refs.projectId, { name: `asking${serial()}` });
  const { threadId } = await call(walk, "create_thread", machine.target);
  const interaction = { kind: "approval", tool: "Bash", input: {} } as const;
  await (await machine.take()).report({ type: "ask", id: "question", interaction });
  return { threadId };
}

/** A run that someone else asked for, and that waits for approval. */
const heldRun: Prepare = async ({ server, owner, refs: { folder } }) => {
  await owner.call("update_folder_settings", { folder, jobs: { plain: { approval: true } } });
  const asker = server.user("asker", { role: "runner" });
  return { id: (await asker.call("start_run", { folder, job: "plain", replace: true })).id };
};

/** Lets the runs that earlier calls started come to their end. */
export const quiet: Prepare = async ({ server }) => {
  const live = server.db.$client.query(
    "SELECT 1 FROM live_runs CROSS JOIN runs USING (id) WHERE job != 'sleep' AND NOT held",
  );
  await until(() => !live.get());
  return {};
};

async function newAgent({ owner }: Walk): Promise<{ user: string }> {
  const user = `agent${serial()}`;
  await owner.call("create_user", { name: user, password });
  await owner.call("update_user", { user, mcp: true });
  return { user };
}

const agentWithToken: Prepare = async (walk) => ({ user: await used(walk, "enable_mcp", "user") });

const letters = (number: number): string =>
  String(number).replace(/\d/g, (digit) => "ABCDEFGHIJ".charAt(Number(digit)));

export default {
  create_project: () => ({ key: `K${letters(serial())}`, organization: "team" }),
  enable_mcp: newAgent,
  rotate_mcp: agentWithToken,
  disable_mcp: agentWithToken,
  run_job: quiet,
  start_run: quiet,
  ask_prompt: quiet,
  summarize_run: quiet,
  summarize_workflow_run: quiet,
  async download_artifact_directory(walk) {
    await call(walk, "write_artifact", { path: "reports/summary.txt" });
    return { path: "reports" };
  },
  export_tasks: ({ crowded }) => ({ listId: crowded["export_tasks.listId"] }),
  get_thread_diff: async (walk) => ({ threadId: (await threadInWorktree(walk)).threadId }),
  async remove_worktree(walk) {
    const { profileId, pathId } = await threadInWorktree(walk);
    return { profileId, pathId };
  },
  answer_thread: askingThread,
  delete_project: fresh("create_project"),
  restore_project: async (walk) => ({ projectId: await used(walk, "delete_project", "projectId") }),
  remove_project_member: after("set_project_member"),
  remove_user: fresh("create_user", { user: "name" }),
  remove_token: async (walk) => ({ name: await used(walk, "create_token", "name") }),
  get_approval: heldRun,
  approve_run: heldRun,
  refuse_run: heldRun,
  stop_run: liveRun,
  kill_run: liveRun,
  delete_key: fresh("create_key"),
  delete_artifact: after("write_artifact"),
  delete_note: fresh("post_note"),
  edit_note: fresh("post_note"),
  delete_task: fresh("create_task"),
  delete_tasks: async (walk) => ({ taskIds: [(await call(walk, "create_task")).taskId] }),
  restore_tasks: async (walk) => ({ taskIds: await used(walk, "delete_tasks", "taskIds") }),
  archive_tasks: async (walk) => ({ taskIds: [(await call(walk, "create_task")).taskId] }),
  archive_task_list: fresh("create_task_list"),
  archive_project_agent: fresh("create_project_agent"),
  delete_task_list: fresh("create_task_list"),
  delete_task_label: fresh("create_task_label"),
  delete_task_comment: fresh("create_task_comment"),
  delete_task_attachment: fresh("create_task_attachment"),
  delete_task_artifact: fresh("create_task_artifact"),
  delete_task_type: after("save_task_type"),
  replace_in_task_artifact: ({ refs }, { oldString }) => ({
    artifactId: refs.artifactId,
    newString: `${oldString} `,
  }),
  create_artifact_comment: () => ({ anchorText: "plain" }),
  delete_skill: fresh("create_skill"),
  delete_saved_prompt: fresh("create_prompt"),
  async copy_skill(walk) {
    const shared = { scope: "organization", organization: "team", projectId: undefined };
    return { skillId: (await call(walk, "create_skill", shared)).skillId };
  },
  delete_thread: fresh("create_thread"),
  delete_workflow: fresh("create_workflow", { workflow: "id" }),
  run_workflow: fresh("create_workflow", { workflow: "id" }),
  stop_workflow_run: liveWorkflowRun,
  async retry_workflow_run(walk) {
    const id = await used(walk, "stop_workflow_run", "id");
    await walk.browser.call("get_workflow_run", { id, wait: 30 });
    return { id };
  },
  delete_schedule: fresh("create_schedule"),
} satisfies Record<string, Prepare>;
