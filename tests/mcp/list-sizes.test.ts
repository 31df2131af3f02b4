import { expect, test } from "bun:test";
import type { Json } from "#tests/support/caller.ts";
import { startTracker } from "#tests/support/tracker.ts";

const { server, project } = await startTracker();
const { tool, add } = await project();
const text = (length: number, mark: number) => String(mark).padEnd(length, "x");

async function repeat(count: number, make: (index: number) => Promise<unknown>) {
  for (let index = 0; index < count; index++) await make(index);
}

/** Follows the cursor, checks that it took several pages that each fit, and gives the different entries. */
async function collect(read: (cursor?: string) => Promise<Json>, field: string) {
  const pages = [await read()];
  while (pages.at(-1).cursor) pages.push(await read(pages.at(-1).cursor));
  expect(pages.length).toBeGreaterThan(1);
  for (const page of pages) expect(JSON.stringify(page).length).toBeLessThan(45_000);
  const entries = pages.flatMap((page) => page[field].map((entry: Json) => JSON.stringify(entry)));
  expect(new Set(entries).size).toBe(entries.length);
  return entries;
}

test("a task's artifacts page", async () => {
  const taskId = await add("Documented");
  await repeat(100, (index) =>
    tool("create_task_artifact", { taskId, name: text(200, index), runId: text(100, 0) }),
  );
  expect(
    await collect((cursor) => tool("list_task_artifacts", { taskId, cursor }), "artifacts"),
  ).toHaveLength(100);
});

test("open comments page, also while each page is resolved before the next", async () => {
  const { artifactId } = await tool("create_task_artifact", {
    taskId: await add("Reviewed"),
    name: "Plan",
    content: "word",
  });
  await repeat(5, (index) =>
    tool("create_artifact_comment", { artifactId, anchorText: "word", content: text(15_000, index) }),
  );
  async function resolvePage(cursor?: string) {
    const page = await tool("list_artifact_comments", { artifactId, status: "open", cursor });
    const commentIds = page.threads.map(({ commentId }: Json) => commentId);
    await tool("set_artifact_comment_status", { commentIds, status: "resolved" });
    return page;
  }
  expect(await collect(resolvePage, "threads")).toHaveLength(5);
});

test("Project agents page", async () => {
  await repeat(5, (index) =>
    tool("create_project_agent", {
      name: `Agent ${index}`,
      appearance: { color: "#123456" },
      prompt: text(15_000, index),
    }),
  );
  expect(await collect((cursor) => tool("list_project_agents", { cursor }), "agents")).toHaveLength(5);
});

test("projects page", async () => {
  const letter = (index: number) => String.fromCharCode(65 + (index % 26));
  await repeat(200, (index) =>
    server.admin.call("create_project", {
      name: text(80, index),
      key: `Q${letter(index / 26)}${letter(index)}`,
    }),
  );
  expect(await collect((cursor) => server.admin.call("list_projects", { cursor }), "projects")).toHaveLength(
    201,
  );
});

test("one huge entry is cut to fit a tool's list, unless it is asked for whole or over REST", async () => {
  const { tool, call, add } = await project();
  const content = '"\n'.repeat(9000);
  const { artifactId } = await tool("create_task_artifact", {
    taskId: await add("Argued"),
    name: "Plan",
    content: "word",
  });
  const { commentId } = await tool("create_artifact_comment", { artifactId, anchorText: "word", content });
  await repeat(120, (index) => tool("reply_to_artifact_comment", { commentId, content: text(600, index) }));
  await tool("create_project_agent", {
    name: "Wordy",
    appearance: { color: "#123456" },
    prompt: text(50_000, 0),
  });
  await call("create_prompt", { key: "long", content: content + content });

  const lists = { list_artifact_comments: "threads", list_project_agents: "agents", list_prompts: "prompts" };
  for (const [name, field] of Object.entries(lists)) {
    const input = field === "threads" ? { artifactId } : {};
    const [cut, whole] = [await tool(name, input), await tool(name, { ...input, whole: true })];
    expect(JSON.stringify(cut).length).toBeLessThan(45_000);
    expect(JSON.stringify(whole).length).toBeGreaterThan(45_000);
    expect([cut[field][0].truncated, whole[field][0].truncated]).toEqual([true, undefined]);
    expect(await (field === "threads" ? server.admin.call(name, input) : call(name))).toEqual(whole);
  }
  const { threads } = await tool("list_artifact_comments", { artifactId });
  expect(threads[0].replies.at(-1).content).toStartWith("119x");
});
