import { afterAll, describe, expect, test } from "bun:test";
import { connectMachine } from "#tests/support/agents/machine.ts";
import { startBinary } from "#tests/support/binary.ts";
import { expectAccessible, openPage } from "#tests/support/browser.ts";
import { lacks } from "#tests/support/tools.ts";
import { until } from "#tests/support/until.ts";

describe.skipIf(lacks("chromium"))("in the browser", async () => {
  const server = await startBinary({
    files: { "shop/scripts/checkout": "#!/bin/sh\nexit 2\n", "shop/scripts/deploy": "#!/bin/sh\n" },
  });
  afterAll(() => server[Symbol.asyncDispose]());
  const { admin } = server;
  const ann = server.user("ann", { role: "runner" });
  const { projectId } = await admin.call("create_project", { name: "Shop", key: "SHOP" });
  await admin.call("set_project_member", { id: projectId, user: "ann", role: "member" });
  await admin.call("update_folder_settings", { folder: "shop", jobs: { deploy: { approval: true } } });

  test("the inbox fills and empties by itself, counts in the sidebar and works by keyboard", async () => {
    await using page = await openPage(server, "ann", "/inbox");
    const link = (name: string | RegExp) => page.getByRole("link", { name });
    await page.getByText("Nothing needs you").waitFor();

    const held = await server
      .user("bob", { role: "runner" })
      .call("start_run", { folder: "shop", job: "deploy", reason: "The fix for the rounding of taxes" });
    const machine = await connectMachine(ann, projectId);
    await ann.call("create_thread", { ...machine.target, title: "Mend the cart", content: "go" });
    const interaction = { kind: "approval", tool: "Bash", input: {} } as const;
    await (await machine.take()).report({ type: "ask", id: "q", interaction });
    await admin.call("post_note", { body: "@ann the checkout has been slow since Monday; can you look?" });
    const run = await ann.call("run_job", { folder: "shop", job: "checkout", wait: 50 });
    await admin.call("create_task", { projectId, name: "Speed up the checkout", assigneeId: "ann" });
    await link(/^Inbox\s*4$/).waitFor();
    await link("Speed up the checkout").waitFor();
    expect(await page.locator("[data-row-link]").allTextContents()).toEqual([
      "bob asks to run shop/deploy",
      "Mend the cart",
      "admin in a note",
      "shop/checkout",
      "Speed up the checkout",
    ]);
    await expectAccessible(page);

    await (await server.signIn("admin")).call("refuse_run", { id: held.id });
    await link(/asks to run/).waitFor({ state: "detached" });
    for (const key of "jje") await page.keyboard.press(key);
    await link(/^Inbox\s*2$/).waitFor();
    await page.getByText("Dismissed 1 mention").waitFor();
    await page.keyboard.press("z");
    await link("admin in a note").waitFor();
    await page.keyboard.press("Enter");
    await page.waitForURL(`**/runs/${run.id}`);
    await machine.disconnect();
  });

  test("on a phone a section has its own page, and is cleared at once", async () => {
    server.user("cy");
    for (let index = 0; index < 12; index++)
      await admin.call("post_note", { body: `@cy ${"a long line ".repeat(index + 1)}` });
    await using page = await openPage(server, "cy", "/inbox", { phone: true });
    await page.getByRole("link", { name: "Show all" }).tap();
    await page.locator("[data-row-link]").nth(11).waitFor();
    expect(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth)).toBe(true);
    await expectAccessible(page);
    await page.getByRole("button", { name: "Dismiss all" }).tap();
    await page.getByText("No mentions").waitFor();
    await page.getByRole("button", { name: "Undo" }).tap();
    await page.locator("[data-row-link]").nth(11).waitFor();

    await page.goto(`${server.url}/inbox/tasks`);
    await page.getByText("You have no open tasks").waitFor();
    const tab = page.getByRole("link", { name: "My tasks" });
    expect(await tab.evaluate((link) => link.getBoundingClientRect().right <= innerWidth)).toBe(true);
  });

  test("a mention opens at its comment, far down a task or in a resolved thread", async () => {
    server.user("di");
    await admin.call("set_project_member", { id: projectId, user: "di", role: "viewer" });
    const description = "A line\n\n".repeat(60);
    const { taskId } = await admin.call("create_task", { projectId, name: "Long", description });
    await admin.call("create_task_comment", { taskId, content: "@di down here" });
    const { artifactId } = await admin.call("create_task_artifact", { taskId, name: "Plan", content: "One" });
    const remark = { artifactId, anchorText: "One", content: "@di settled" };
    const { commentId } = await admin.call("create_artifact_comment", remark);
    await admin.call("set_artifact_comment_status", { commentIds: [commentId], status: "resolved" });

    await using page = await openPage(server, "di", "/inbox");
    await page.getByRole("link", { name: /Long$/ }).click();
    const comment = page.getByRole("complementary").getByText("down here");
    await until(async () => ((await comment.boundingBox())?.y ?? Number.NaN) < 850);
    await page.goBack();
    await page.getByRole("link", { name: /Plan$/ }).click();
    await page.getByRole("article").getByText("settled").waitFor();
    await expectAccessible(page);
  });

  test("the palette shows every kind of result, and opens one", async () => {
    const { taskId } = await admin.call("create_task", { projectId, name: "Rework the checkout" });
    await admin.call("create_task_artifact", { taskId, name: "Timings", content: "The checkout takes 4 s" });
    await admin.call("post_note", { body: "The checkout is frozen on Friday" });
    const steps = [{ kind: "job", folder: "shop", job: "checkout" }];
    await admin.call("create_workflow", { name: "Nightly checkout", steps });
    await admin.call("run_job", { folder: "shop", job: "checkout", wait: 50 });

    await using page = await openPage(server, "ann", "/runs");
    await page.getByRole("heading", { name: "Runs" }).waitFor();
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox", { name: "Search or run" }).fill("checko");
    const results = page.getByRole("listbox").and(page.locator("[aria-busy=false]"));
    for (const name of ["Run a job", "Workflows", "Tasks", "Documents", "Notes", "Runs"])
      await results.getByRole("group", { name }).getByRole("option").first().waitFor();
    await expectAccessible(page);

    // Enter comes before the results do.
    const { promise: isEntered, resolve: enter } = Promise.withResolvers<void>();
    await page.route("**/api/search?*", (route) => isEntered.then(() => route.continue()));
    await page.getByRole("combobox", { name: "Search or run" }).fill("checkout takes");
    await page.keyboard.press("Enter");
    enter();
    await page.waitForURL("**/documents/*");
    await page.getByText("The checkout takes 4 s").waitFor();
  });
});
