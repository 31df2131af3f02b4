import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { namedUsers } from "#features/notes/mentions.ts";
import { codeBlock, codeSpan } from "#lib/markdown.ts";
import { writeFiles } from "#tests/support/files.ts";
import { commitAll } from "#tests/support/git.ts";
import { startServer } from "#tests/support/server.ts";
import { until } from "#tests/support/until.ts";
import { startShops } from "./shop.ts";

const { server, admin, shop } = await startShops();
const editor = { policy: { "folder/view": true, "folder/edit": true } };

test("secrets are masked, and output and commits stay text that names nobody", async () => {
  const { folder, commit, member, fail, task } = await shop();
  await member("ada");
  await admin.call("set_secret", { folder, name: "TOKEN", value: "hunter2-hunter2" });
  commit("``` [here](https://example.com) @ada");
  await fail("hunter2-hunter2\n```\n# Urgent @ada\n````\n<img src=x> ![](https://example.com/x)");

  const { description } = await task();
  expect(description).not.toContain("hunter2");
  const html = Bun.markdown.html(description);
  expect(html).toContain("# Urgent @ada");
  expect(html).not.toMatch(/<(h1|img|a href="https:\/\/example)/);
  expect(server.services.db.$client.query("SELECT * FROM mentions").all()).toEqual([]);
});

test("a report in someone's name leaves their mention in that task unanswered", async () => {
  const { key, member, fail, pass } = await shop();
  await fail();
  const ada = await member("ada");
  await ada.call("create_task_comment", { taskId: `${key}-1`, content: "@admin is this yours?" });
  await fail();
  await fail();
  await pass();
  const waiting = server.services.db.$client.query("SELECT 1 FROM mentions WHERE NOT is_dismissed");
  expect(waiting.all()).toHaveLength(1);
});

test("no text leaves a code block or span", async () => {
  const pieces = [
    "`",
    "```",
    "~~~",
    "\n",
    "\r",
    "\n\n",
    " ",
    "\t",
    "\\",
    "@ada ",
    "<b>",
    "# ",
    "[a](b)",
    "|",
  ];
  const texts = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(""));
  const staysText = fc.property(texts, (text) => {
    const markdown = `Before ${codeSpan(text)} between\n\n${codeBlock(text)}\n\nafter`;
    expect(Bun.markdown.html(markdown).replace(/(<code[^>]*>)[^<]*/g, "$1")).toBe(
      '<p>Before <code></code> between</p>\n<pre><code class="language-text"></code></pre>\n<p>after</p>\n',
    );
    expect(namedUsers(markdown, () => [{ name: "ada" }])).toEqual([]);
  });
  await fc.assert(staysText, { seed: 1, numRuns: 500 });
});

test("output and commits reach a project only while an admin has linked the folder", async () => {
  const { folder, projectId, fail, task, comments } = await shop({ isLinked: false });
  const unlinked = async () => (await admin.call("get_folder_reporting", { folder })).jobs.test.unlinked;
  await fail("first");
  expect((await task()).description).toContain("no admin has linked");
  expect(JSON.stringify(await task())).not.toMatch(/first|Open the shop/);
  expect(await unlinked()).toEqual([folder]);

  await admin.call("update_project", { projectId, folders: [folder] });
  await fail("second");
  expect(await comments()).toEqual([expect.stringContaining("second")]);
  expect(await unlinked()).toEqual([]);

  await admin.call("update_project", { projectId, folders: [] });
  await fail("third");
  expect((await comments()).join()).not.toMatch(/third|Open the shop/);
});

test("setting it takes folder/edit and the member role, and a wrong name is refused", async () => {
  const { key, folder, member } = await shop({ reports: false });
  const refusal = (caller, test: object) =>
    caller.refusal("update_folder_settings", { folder, jobs: { test } });
  expect(await refusal(await member("plain"), { reportTo: key })).toStartWith("403");
  expect(await refusal(server.user("stranger", editor), { reportTo: key })).toContain("no project");
  expect(await refusal(await member("reader", editor, "viewer"), { reportTo: key })).toContain("member role");
  expect(await refusal(admin, { delegateTo: "Fixer" })).toContain("needs a project in reportTo");
  expect(await refusal(admin, { reportTo: key, delegateTo: "Nobody" })).toContain("Nobody");
});

test("a hidden project is in no answer, and outlasts a change to the other rules", async () => {
  const { key, folder, projectId, set, fail, statuses } = await shop();
  const stranger = server.user("stranger", editor);
  const { id } = await fail();
  const answers = [
    await set({ timeout: 60 }, stranger),
    await stranger.call("list_folder_settings"),
    await stranger.call("get_folder_reporting", { folder }),
    await stranger.call("list_failure_reports", { folder }),
    await stranger.call("get_run_reports", { id }),
  ];
  expect(JSON.stringify(answers)).not.toMatch(new RegExp(`${projectId}|"${key}`));
  const { folders } = await admin.call("list_folder_settings", { folder });
  expect(folders).toMatchObject([{ jobs: { test: { reportTo: projectId, timeout: 60 } } }]);
  expect(await statuses()).toEqual(["To Do"]);
});

test("reports carry the rights of whoever set them up, until someone else takes over", async () => {
  const { key, folder, projectId, member, set, fail, pass, task, comments } = await shop({ reports: false });
  await set({ reportTo: key }, await member("eve", editor));
  await fail();
  await fail();
  expect((await task()).createdBy).toBe("eve");
  const obstacle = async () => (await admin.call("get_folder_reporting", { folder })).jobs.test.obstacle;

  server.user("eve", { folders: ["elsewhere"] });
  expect(await obstacle()).toContain("does not see what fails");
  await admin.call("remove_project_member", { id: projectId, user: "eve" });
  expect(await obstacle()).toContain("no longer a member");
  await admin.call("remove_user", { user: "eve" });
  expect(await obstacle()).toContain("no longer exists");
  await fail("unheard");
  expect(await comments()).toHaveLength(1);

  await set({ reportTo: key });
  await fail("heard");
  await pass();
  expect(await comments()).toHaveLength(3);
  expect((await task()).status).toBe("Done");
});

test("a report of the root's job has no commits of the folders that are not linked", async () => {
  const failing = "#!/bin/sh\nexit 1\n";
  await using own = await startServer({
    files: { "scripts/all": failing, "open/scripts/a": failing, "closed/scripts/a": failing },
  });
  commitAll(own.workspace);
  for (const path of ["top.txt", "open/a.txt", "closed/a.txt"]) {
    writeFiles(own.workspace, { [path]: "" });
    commitAll(own.workspace, `Add ${path}`);
  }
  await own.admin.call("create_project", { name: "All", key: "ALL", folders: ["_", "open"] });
  await own.admin.call("update_folder_settings", { folder: "_", jobs: { all: { reportTo: "ALL" } } });
  await own.admin.call("start_run", { folder: "_", job: "all" });
  const { description } = await until(() =>
    own.admin.call("get_task", { projectId: "ALL", taskId: "ALL-1" }),
  );
  expect(description.match(/(?<=Add )\S+/g)).toEqual(["open/a.txt", "top.txt"]);
});
