import { expect, test } from "bun:test";
import { startBinary } from "#tests/support/binary.ts";
import { until } from "#tests/support/until.ts";

test("an agent plans a feature, a person comments on the plan, and the agent settles the comment", async () => {
  await using server = await startBinary();
  const bot = server.user("bot", { mcp: true });
  server.user("owner");
  await server.admin.call("create_project", { name: "Shop", key: "SHOP" });
  for (const user of ["bot", "owner"])
    await server.admin.call("set_project_member", { id: "SHOP", user, role: "member" });
  const person = await server.signIn("owner");
  const live = await person.socket("watch_events");
  const { tool } = await bot.mcp("?project=SHOP&toolsets=tasks");

  const { refId } = await tool("create_task", { name: "Gift cards", taskTypeKey: "epic" });
  for (const name of ["Issue codes", "Redeem codes"]) await tool("create_task", { name, parentId: refId });
  const { artifactId } = await tool("create_task_artifact", {
    taskId: refId,
    name: "Plan",
    content: "# Plan\n\nCodes expire after one year.\n",
  });
  await until(() => live.messages.some(({ topic, id }) => topic === "documents" && id === artifactId));
  live.ws.close();
  await person.call("create_artifact_comment", {
    artifactId,
    anchorText: "expire after one year",
    content: "Make it three.",
  });
  await server.crash();

  const [{ commentId, content }] = (await tool("list_artifact_comments", { artifactId, status: "open" }))
    .threads;
  expect(content).toBe("Make it three.");
  await tool("replace_in_task_artifact", { artifactId, oldString: "one year", newString: "three years" });
  await tool("reply_to_artifact_comment", { commentId, content: "Changed." });
  await tool("set_artifact_comment_status", { commentIds: [commentId], status: "resolved" });

  expect((await person.call("list_artifact_comments", { artifactId })).threads).toMatchObject([
    {
      status: "resolved",
      authorName: "owner",
      anchor: { text: "expire after three years" },
      replies: [{ authorName: "bot" }],
    },
  ]);
  expect(await person.call("get_task", { projectId: "SHOP", taskId: refId })).toMatchObject({
    subtasks: [{ refId: "SHOP-2" }, { refId: "SHOP-3" }],
    artifacts: [{ version: 2, openComments: 0 }],
  });

  const file = await (await person.request("export_tasks", { projectId: "SHOP" })).bytes();
  expect((await person.call("preview_task_import", { projectId: "SHOP" }, file)).count).toBe(3);
});

test("of many agents that claim the same ready tasks at once, one wins each, and none starts a blocked one", async () => {
  await using server = await startBinary();
  await server.admin.call("create_project", { name: "Shop", key: "SHOP" });
  const agents = [];
  for (const name of ["a1", "a2", "a3", "a4", "a5", "a6"]) {
    const user = server.user(name, { mcp: true });
    await server.admin.call("set_project_member", { id: "SHOP", user: name, role: "member" });
    agents.push({ name, ...(await user.mcp("?project=SHOP&toolsets=tasks")) });
  }
  for (const blockers of [[], [], [1, 2], [3], [3], [4, 5]]) {
    const blockedBy = blockers.map((number) => `SHOP-${number}`);
    await server.admin.call("create_task", { projectId: "SHOP", name: "Step", blockedBy });
  }

  const rounds = [];
  for (;;) {
    const { tasks } = await server.admin.call("list_tasks", { projectId: "SHOP", ready: true });
    const refs: string[] = tasks.map(({ refId }: { refId: string }) => refId);
    if (refs.length === 0) break;
    rounds.push(refs.join(" "));
    for (const taskId of refs) {
      const claim = { taskId, ifStatus: "To Do", status: "In Progress", assigneeId: "me" };
      const answers = await Promise.all(
        agents.map(({ name, tool }) => tool("update_task", claim).then(() => name, String)),
      );
      const [winner, ...others] = answers.filter((answer) => !answer.includes("is In Progress, not To Do"));
      expect(others).toEqual([]);
      const done = await server.admin.call("update_task", { taskId, status: "Done" });
      expect(done.assignee.name).toBe(winner);
    }
  }
  expect(rounds).toEqual(["SHOP-1 SHOP-2", "SHOP-3", "SHOP-4 SHOP-5", "SHOP-6"]);
});
