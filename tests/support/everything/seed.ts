import { join } from "node:path";
import { connectMachine } from "../agents/machine.ts";
import type { Caller, Json } from "../caller.ts";
import { type Files, tempDir } from "../files.ts";
import { withParts } from "./part.ts";

/**
 * The arguments that name what was seeded. A key is a field, or for a field whose meaning varies
 * `OPERATION.FIELD` or `FEATURE.FIELD`.
 */
export type Refs = Record<string, Json>;

/** A word in all seeded text, so that one search finds everything. */
export const searchWord = "findme";

/** A `claude` that fails at once, which is enough for a prompt to leave its thread and its run. */
export const failingClaude = () => join(tempDir({ claude: "#!/bin/sh\nexit 1\n" }), "claude");

export function folderFiles(folder: string, marker: string): Files {
  const build = `#!/bin/sh\n# ${marker}\necho ${marker} ${searchWord} | tee "$TASK_UI_ARTIFACTS/${marker}.txt"\n`;
  return {
    [`${folder}/scripts/build`]: build,
    [`${folder}/scripts/${marker}`]: build,
    [`${folder}/${marker}/Makefile`]: "all:\n",
  };
}

/** One of each thing that belongs to no folder or project. */
export const seedInstance = (owner: Caller) => withParts({}, (part) => part.seedInstance?.(owner));

/** One of each thing that belongs to a folder from `folderFiles`. Each has the marker in its text. */
export async function seedFolder(owner: Caller, folder: string, marker: string): Promise<Refs> {
  const text = `${marker} ${searchWord}`;
  const call = owner.call.bind(owner);
  await call("update_folder_settings", { folder, jobs: { [marker]: { timeout: 600 } } });
  await call("set_secret", { folder, name: marker.toUpperCase(), value: "a value to mask" });
  const secret = (await call("list_secrets")).secrets.find((each: Json) => each.folder === folder);
  const key = await call("create_key", { name: marker, folders: [folder] });

  const run = await call("run_job", { folder, job: "build", wait: 50 });
  const [artifact] = (await call("list_run_artifacts", { id: run.id })).artifacts;
  const prompt = await call("ask_prompt", { folder, prompt: text, wait: 50 });

  const steps = [{ kind: "job", folder, job: "build" }];
  const workflow = await call("create_workflow", { name: marker, description: text, steps });
  const workflowRun = await call("run_workflow", { workflow: workflow.id, input: text, wait: 50 });
  const schedule = await call("create_schedule", { folder, job: marker, cron: "@yearly", paused: true });
  const refs = {
    folder,
    folders: [folder],
    unconfinedFolders: [folder],
    dir: `../${folder}`,
    run: run.id,
    "runs.id": run.id,
    "approvals.id": run.id,
    "artifacts.id": run.id,
    "summarize_run.id": run.id,
    "read_claude_work.id": prompt.runId,
    "notes.id": prompt.noteId,
    parent: prompt.noteId,
    "artifacts.path": artifact.path,
    "list_artifacts.path": artifact.path.replace(/\/[^/]*$/, ""),
    "download_artifact_directory.path": artifact.path.replace(/\/[^/]*$/, ""),
    "secrets.id": secret.id,
    "keys.id": key.id,
    steps,
    workflow: workflow.id,
    "workflows.id": workflowRun.id,
    "schedules.id": schedule.id,
  };
  return withParts(refs, (part) => part.seedFolder?.(owner, refs, marker));
}

/** A new project with one of each thing in it, and a deleted project beside it. */
export async function seedProject(owner: Caller, key: string, marker: string, folder: string): Promise<Refs> {
  const text = `${marker} ${searchWord}`;
  const { projectId } = await owner.call("create_project", { name: text, key, folders: [folder] });
  const deleted = await owner.call("create_project", { name: text, key: `${key}X` });
  await owner.call("delete_project", { projectId: deleted.projectId });
  return {
    ...(await fillProject(owner, projectId, marker, folder)),
    "restore_project.projectId": deleted.projectId,
  };
}

export async function fillProject(
  owner: Caller,
  projectId: string,
  marker: string,
  folder: string,
): Promise<Refs> {
  const text = `${marker} ${searchWord}`;
  const add = (operation: string, input: object = {}) =>
    owner.call(operation, { projectId, name: text, ...input });

  const { listId } = await add("create_task_list");
  const { labelId } = await add("create_task_label");
  const { projectAgentId } = await add("create_project_agent", { appearance: { color: "#336699" } });
  const { taskId } = await add("create_task", { description: text, tags: [marker], label: text, listId });
  const other = (await add("create_task", { listId })).taskId;
  const trashed = (await add("create_task", { listId })).taskId;
  await owner.call("delete_task", { taskId: trashed });
  await owner.call("update_task", { taskId, description: `${text} again`, priority: "High" });
  const { entries } = await owner.call("list_task_history", { taskId });
  const { commentId } = await owner.call("create_task_comment", { taskId, content: text });
  const { attachmentId } = await owner.call("create_task_attachment", { taskId, name: marker }, text);

  const { artifactId } = await owner.call("create_task_artifact", { taskId, name: text, content: text });
  const remark = await owner.call("create_artifact_comment", {
    artifactId,
    content: text,
    anchorText: marker,
  });
  const { skillId } = await add("create_skill", { name: "guide", description: text, content: text });
  await owner.call("update_skill", { skillId, edits: [{ op: "write", path: "notes.md", content: text }] });
  const { promptId } = await owner.call("create_prompt", { projectId, key: marker, content: text });
  await owner.call("set_thread_budget", { projectId, maxDepth: 2 });
  const refs = {
    projectId,
    projects: [projectId],
    "projects.id": projectId,
    listId,
    moveTo: listId,
    labelId,
    reassignTo: labelId,
    labels: [labelId],
    projectAgentId,
    delegatedToAgentId: projectAgentId,
    agents: [projectAgentId],
    filters: { delegatedToAgentId: projectAgentId },
    taskId,
    task: taskId,
    taskIds: [taskId],
    identifiers: [taskId],
    parentId: other,
    afterId: other,
    beforeId: other,
    "restore_tasks.taskIds": [trashed],
    "get_task_history_entry.id": entries[0].id,
    commentId,
    attachmentId,
    artifactId,
    "documents.commentId": remark.commentId,
    commentIds: [remark.commentId],
    skillId,
    otherId: skillId,
    promptId,
  };
  return withParts(refs, (part) => part.seedProject?.(owner, refs, marker, folder));
}

/** A machine of the owner's in a seeded project, and a thread on it that waits for an answer. */
export async function seedThread(owner: Caller, project: Refs, marker: string): Promise<Refs> {
  const text = `${marker} ${searchWord}`;
  const paths = [{ path: `/${marker}` }, { path: `/${marker}-tree`, parent: `/${marker}`, branch: marker }];
  const machine = await connectMachine(owner, project.projectId, { name: marker, hostname: marker, paths });
  const { target } = machine;
  const request = { ...target, content: text, title: text, taskId: project.taskId };
  const { threadId } = await owner.call("create_thread", request);
  await (await machine.take()).reply(text);
  await owner.call("send_thread_message", { threadId, content: text });
  const interaction = { kind: "approval", tool: "Bash", input: { command: text } } as const;
  await (await machine.take()).report({ type: "ask", id: "question", interaction });
  const { messageId } = await owner.call("send_thread_message", { threadId, content: text });
  const worktree = (await machine.profile()).paths[1].pathId;
  await machine.disconnect();
  return {
    profileId: target.profileId,
    pathId: target.pathId,
    "remove_worktree.pathId": worktree,
    worktree: { parentPathId: target.pathId, branch: "topic" },
    steps: [{ kind: "thread", ...target, content: "hello" }],
    threadId,
    sourceThreadId: threadId,
    messageId,
  };
}
