import { expect } from "bun:test";
import { controls, expectSoon, projectTest } from "#tests/support/board.ts";
import { expectAccessible } from "#tests/support/browser.ts";
import type { Json } from "#tests/support/caller.ts";
import { until } from "#tests/support/until.ts";
import { seedTasks } from "../../scripts/bench/seeds/tasks.ts";

projectTest("MOVE", "cards move by drag and by keyboard, and follow an agent's changes", async (project) => {
  const { add, open, tool, get } = project;
  const saved = async (status: string) =>
    (await tool("list_tasks", { statuses: [status] })).tasks.map(({ name }: Json) => name);
  await add("One", "Two", "Three", {
    name: "Four",
    status: "In Progress",
    priority: "High",
    tags: ["api"],
    dueDate: "2020-01-31",
  });
  await using page = await open();
  const { link, titles, pick } = controls(page);
  const card = (name: string) => page.getByRole("listitem").filter({ has: link(name) });
  await page.getByText("Jan 31, 2020, overdue").waitFor();
  await expectAccessible(page);

  await card("Three").dragTo(card("One"), { targetPosition: { x: 120, y: 8 } });
  await expectSoon(() => saved("To Do"), ["Three", "One", "Two"]);
  await card("One").dragTo(page.getByRole("region", { name: "In Progress" }));
  await expectSoon(() => saved("In Progress"), ["Four", "One"]);
  await card("Four").dragTo(page.getByRole("region", { name: "Planning" }));
  await expectSoon(() => titles("Planning"), ["Four"]);

  await page.reload();
  await link("Three").waitFor();
  for (const key of ["ArrowDown", "Shift+ArrowDown"]) await page.keyboard.press(key);
  await expectSoon(() => saved("To Do"), ["Two", "Three"]);
  for (const key of ["Shift+ArrowRight", "Shift+ArrowDown"]) await page.keyboard.press(key);
  await expectSoon(() => saved("Planning"), ["Four", "Three"]);
  await page.getByRole("status").getByText("MOVE-3 moved to Planning, after MOVE-4").waitFor();
  await page.keyboard.press("p");
  await page.getByRole("option", { name: "Critical" }).waitFor();
  await expectAccessible(page);
  await pick("Critical");
  await expectSoon(async () => (await get("MOVE-3")).priority, "Critical");
  await page.keyboard.press("Enter");
  await page.getByRole("complementary", { name: "Task MOVE-3" }).getByLabel("Title").waitFor();
  await page.keyboard.press("Escape");
  await page.locator(":focus", { hasText: /^Three$/ }).waitFor();

  await tool("update_task", { taskId: "MOVE-2", name: "Two, done", status: "Done" });
  await expectSoon(() => titles("Done"), ["Two, done"]);
});

projectTest("BACK", "a move that the server refuses is taken back, with the reason", async (project) => {
  const { add, open, call } = project;
  await add({ name: "Stays", status: "Triage" }, "Tries");
  await call("switch_task_status", { status: "Triage", enabled: false });
  await using page = await open();
  const { link, titles } = controls(page);
  await link("Tries").dragTo(page.getByRole("region", { name: "Triage" }));
  await page.getByText("The status Triage is switched off").waitFor();
  await expectSoon(() => titles("To Do"), ["Tries"]);
});

projectTest(
  "VIEW",
  "grouping, filters and search live in the link, and new tasks fit them",
  async (project) => {
    const { add, open, tool, get } = project;
    await tool("create_task_label", { name: "Web, mobile" });
    await add(
      { name: "Café menu", label: "Web, mobile", priority: "High" },
      { name: "Checkout", priority: "High", assigneeId: "ada" },
      { name: "Café hours" },
    );
    await using page = await open();
    const { button, box, titles, pick } = controls(page);
    await button("List view").click();
    await button("Grouped by Status").click();
    await page.getByRole("menuitemcheckbox", { name: "Priority" }).click();
    await button("Filter").click();
    await pick("Priority");
    await pick("High");
    await page.keyboard.press("Escape");
    await expectSoon(() => titles("Tasks"), ["Café menu", "Checkout"]);
    await page.getByLabel("Search tasks").fill("cafe");
    await expectSoon(() => titles("Tasks"), ["Café menu"]);
    expect(new URL(page.url()).search).toBe("?view=list&group=priority&priority=High&q=cafe");
    await page.reload();
    await expectSoon(() => titles("Tasks"), ["Café menu"]);
    await expectAccessible(page);

    await page.keyboard.press("c");
    await box("Title").fill("Café prices");
    await button("Label: No label").click();
    await page.getByRole("option", { name: "No label" }).waitFor();
    await page.keyboard.press("Escape");
    await button("Label: No label").click();
    await pick("Web");
    await page.getByLabel("Create more").check();
    await expectAccessible(page);
    await box("Title").press("Enter");
    await expectSoon(() => box("Title").inputValue(), "");
    await box("Title").press("Escape");
    await expectSoon(() => titles("Tasks"), ["Café menu", "Café prices"]);
    expect(await get("VIEW-4")).toMatchObject({ priority: "High", label: { name: "Web, mobile" } });
  },
);

projectTest(
  "LINK",
  "each filter of a link narrows the tasks, and a stale one is ignored",
  async (project) => {
    const { add, open, tool } = project;
    await tool("create_task_label", { name: "Web" });
    await add(
      { name: "Café menu", label: "Web", tags: ["a,b"] },
      { name: "Checkout", assigneeId: "ada" },
      { name: "Café hours", parentId: "LINK-2", dueDate: "2020-01-01" },
    );
    await using page = await open();
    const { button, titles } = controls(page);
    const links = {
      "tag=a%252Cb": ["Café menu"],
      "assignee=ada": ["Checkout"],
      "due=overdue": ["Café hours"],
      "label=none&subtasks=hide": ["Checkout"],
      "label=deleted&group=nonsense&q=hours": ["Café hours"],
    };
    for (const [query, found] of Object.entries(links)) {
      await page.goto(new URL(`?view=list&${query}`, page.url()).href);
      await expectSoon(() => titles("Tasks"), found);
    }
    await page.getByLabel("Search tasks").fill('foo-bar "');
    await button("Clear the filters").click();
    await expectSoon(async () => (await titles("Tasks")).length, 3);
  },
);

projectTest("BULK", "bulk edits, the archive and the trash", async (project) => {
  const { add, open, get } = project;
  await add({ name: "One", tags: ["old"] }, "Two", "Three", "Four");
  await using page = await open("?view=list");
  const { button, link, titles, pick } = controls(page);
  const bar = page.getByRole("region", { name: "Selected tasks" });
  await page.getByLabel("Select BULK-1").check();
  await link("Three").click({ modifiers: ["Shift"] });
  await bar.getByText("3 selected").waitFor();
  await expectAccessible(page);
  await bar.getByRole("button", { name: "Owner" }).click();
  await pick("ada");
  await bar.getByRole("button", { name: "Tags" }).click();
  await pick("new");
  await page.keyboard.press("Escape");
  await expectSoon(async () => (await get("BULK-1")).tags, ["old", "new"]);
  expect([(await get("BULK-3")).assignee.name, (await get("BULK-4")).assignee]).toEqual(["ada", null]);

  await button("Archive").click();
  await expectSoon(() => titles("Tasks"), ["Four"]);
  await button("Showing All tasks").click();
  await pick("Archive");
  await expectSoon(() => titles("Tasks"), ["One", "Two", "Three"]);
  await page.getByLabel("Select BULK-2").check();
  const edge = (element: Element, side: "top" | "bottom") => element.getBoundingClientRect()[side];
  const barTop = await bar.evaluate(edge, "top");
  expect(await page.locator("body > [aria-live]").evaluate(edge, "bottom")).toBeLessThan(barTop);
  await button("Take out of the archive").click();
  await expectSoon(() => titles("Tasks"), ["One", "Three"]);
  await page.keyboard.press("Control+a");
  await button("Move to the trash").click();
  await page.getByText("Nothing is archived").waitFor();
  await button("Showing Archive").click();
  await pick("Trash");
  await button("Restore BULK-3").click();
  await button("Restore BULK-3").waitFor({ state: "detached" });
  expect((await get("BULK-3")).name).toBe("Three");
  expect(await button("Restore BULK-1").count()).toBe(1);
});

projectTest(
  "BIG",
  "a large board loads each column as far as it is scrolled, and selects all of it",
  async (project) => {
    const { server, ada, projectId, open, add } = project;
    seedTasks(server.db, projectId, ada.id, 4000);
    await add("The last one", { name: "Late", status: "Triage" });
    await using page = await open();
    const { button, link } = controls(page);
    const column = page.getByRole("region", { name: "To Do" });
    await column.getByText("1,000", { exact: true }).waitFor();
    await link("Late").waitFor();
    expect(await page.locator("[data-task]").count()).toBeLessThan(80);
    const loaded = async () =>
      Number(await column.getByRole("listitem").first().getAttribute("aria-setsize"));
    expect(await loaded()).toBeLessThan(200);
    await until(async () => {
      await column.getByRole("list").evaluate((list) => list.parentElement?.scrollTo(0, list.scrollHeight));
      return link("The last one").count();
    });
    await page.keyboard.press("Control+a");
    await page.getByText("4,002 selected").waitFor();

    await button("Grouped by Status").click();
    await page.getByRole("menuitemcheckbox", { name: "Owner" }).click();
    await page.getByRole("region", { name: "No owner" }).getByText("3,999", { exact: true }).waitFor();
    await page.goto(new URL("?view=list&assignee=ada", page.url()).href);
    await expectSoon(() => page.locator("[data-task]").count(), 3);
  },
);

projectTest(
  "READ",
  "a viewer reads, and is told what a change needs; the palette finds tasks",
  async (project) => {
    const { add, open, get } = project;
    await add("Only look");
    await using page = await open("", "vera");
    const { button, link, box } = controls(page);
    await link("Only look").focus();
    await page.keyboard.press("Shift+ArrowRight");
    expect(await page.locator("[draggable=true], [type=checkbox]").count()).toBe(0);
    expect(await button("New task").getAttribute("aria-description")).toBe(
      "Needs the member role in this project",
    );

    await link("Projects").click();
    await page.keyboard.press("Control+k");
    await page.getByRole("combobox").fill("read-1");
    await page.getByRole("option", { name: /Only look/ }).click();
    expect(await box("Title").isEditable()).toBe(false);
    await expectAccessible(page);
    expect((await get("READ-1")).status).toBe("To Do");

    await page.goto(new URL("?task=READ-9", page.url()).href);
    await page.getByRole("complementary").getByText("Not found").waitFor();
    await page.goto(new URL("NONE", page.url()).href);
    await page.getByText("There is no project team/NONE").waitFor();
  },
);
