import { beforeEach, expect, test } from "bun:test";
import type { Mention } from "#features/inbox/mentions.ts";
import { startTracker } from "../../support/tracker.ts";

const { server, project, lead, member } = await startTracker();
const writer = server.user("writer", { role: "runner" });
server.user("blind", { policy: { "note/view": false } });

let made: Mention[] = [];
server.services.mentions.made.add((mention) => made.push(mention));
beforeEach(() => {
  made = [];
});
const told = () => made.splice(0).map(({ user }) => user.name);

test("notes and replies name those who see the board, once each", async () => {
  const body = "**Ship** it, @lead. cc @blind @writer `@member`";
  const { id } = await writer.call("post_note", { body });
  expect(made).toMatchObject([
    {
      author: "writer",
      place: "note",
      page: `/notes#note-${id}`,
      excerpt: "Ship it, @lead. cc @blind @writer @member",
    },
  ]);
  expect(told()).toEqual(["lead"]);

  await writer.call("edit_note", { id, body: "@lead and @member" });
  expect(told()).toEqual(["member"]);

  // A reply that ends the note asks nothing of anyone, and still names them.
  const { replyId } = await lead.call("note_comment", { id, body: "@writer shipped", state: "done" });
  expect(made).toMatchObject([{ user: { name: "writer" }, page: `/notes#note-${replyId}` }]);
});

test("descriptions and comments name those who see the project", async () => {
  const { key, add, tool } = await project();
  const taskId = await add("Fix the cart", { description: "For @viewer, not @outsider" });
  expect(told()).toEqual(["viewer"]);

  const content = `${"filler ".repeat(200)}so what do you think, @lead?`;
  const { commentId } = await member.call("create_task_comment", { taskId, content });
  expect(made).toMatchObject([
    {
      place: "task",
      title: `${key}-1 Fix the cart`,
      page: `/o/team/${key}?task=${key}-1#comment-${commentId}`,
    },
  ]);
  expect(made[0]?.excerpt).toMatch(/^…filler .*think, @lead\?$/);
  expect(told()).toEqual(["lead"]);
  await member.call("update_task_comment", { commentId, content: "@lead @viewer" });
  expect(told()).toEqual(["viewer"]);

  const { artifactId } = await tool("create_task_artifact", { taskId, name: "Plan", content: "Step one" });
  await tool("create_artifact_comment", { artifactId, anchorText: "one", content: "@member @outsider ok?" });
  expect(made).toMatchObject([{ user: { name: "member" }, place: "document", title: "Plan" }]);
});
