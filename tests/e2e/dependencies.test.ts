import { expect } from "bun:test";
import { controls, expectSoon, projectTest } from "#tests/support/board.ts";
import { expectAccessible } from "#tests/support/browser.ts";

projectTest(
  "DEP",
  "blockers are picked in the panel, and show on the board and in the history",
  async (project) => {
    const { add, open, tool } = project;
    await add("Design", "Build", "Ship", { name: "Wrap", parentId: "DEP-3" });
    await using page = await open("?task=DEP-2");
    const { button, link, titles, pick } = controls(page);
    const side = (name: string) => page.getByRole("region", { name, exact: true });
    const marks = () =>
      page
        .getByRole("img", { name: /^Blocked/ })
        .evaluateAll((all) => all.map((mark) => mark.getAttribute("aria-label")));
    await button("Add a blocker").click();
    await pick("Design");
    await button("Add a task that this one blocks").click();
    await pick("Ship");
    await expectSoon(marks, ["Blocked by DEP-1", "Blocked by DEP-2", "Blocked through its parent"]);
    await page.getByText("ada added the blocker DEP-1").waitFor();
    await expectAccessible(page);

    await button("Add a blocker").click();
    await pick("Ship");
    await page.getByText("would be a cycle: DEP-2 is blocked by DEP-3, which is blocked by DEP-2").waitFor();
    await tool("update_task", { taskId: "DEP-3", blockedBy: ["DEP-1"] });
    await side("Blocks").getByRole("link").waitFor({ state: "detached" });
    await button("Remove DEP-1").click();
    await page.getByText("ada removed the blocker DEP-1").waitFor();
    await link("Ship").click();
    await page.getByText("agent added the blocker DEP-1 and removed the blocker DEP-2").waitFor();
    await side("Subtasks").getByRole("link", { name: "Wrap" }).click();
    await side("Blocked by").getByText("It waits for the blockers of Ship").waitFor();

    await button("Close the task").click();
    await button("List view").click();
    await expectSoon(marks, ["Blocked by DEP-1", "Blocked through its parent"]);
    await button("Filter").click();
    await pick("Readiness");
    await pick("Ready");
    await expectSoon(() => titles("Tasks"), ["Design", "Build"]);
    await tool("update_task", { taskId: "DEP-1", status: "Done" });
    await expectSoon(() => titles("Tasks"), ["Build", "Wrap"]);
    expect(new URL(page.url()).search).toBe("?view=list&readiness=ready");
  },
);

projectTest(
  "EPIC",
  "an epic's graph of dozens of tasks is walked by keyboard, also on a phone",
  async (project) => {
    const { ada, projectId, open, tool } = project;
    const parts = Array.from({ length: 36 }, (_, index) => {
      const blockers = index < 6 ? ["O"] : [`P${index - 6}`, ...(index % 4 === 1 ? [`P${index - 7}`] : [])];
      return `P${index},Part ${index},E,${blockers.join(";")},${index < 4 ? "Done" : ""}`;
    });
    const head = ["ID,Title,Parent,Blocked by,Status", "E,Checkout,,,", "O,Contract,,,Done"];
    await ada.call("import_tasks", { projectId }, [...head, ...parts].join("\n"));
    await using page = await open("?task=EPIC-1", "vera");
    const { button } = controls(page);
    const graph = page.getByRole("region", { name: "Order of work" });
    const boxes = graph.getByRole("list", { name: "Dependencies" }).getByRole("button");
    await expectSoon(() => boxes.count(), 37);
    expect(await button("Add a blocker").getAttribute("aria-disabled")).toBe("true");

    await button("Enlarge the graph").focus();
    for (const key of ["Tab", "ArrowDown", "ArrowDown", "ArrowRight", "ArrowRight", "Enter"])
      await page.keyboard.press(key);
    await graph.getByText("EPIC-16 · To Do · blocked by EPIC-9, EPIC-10 · blocks EPIC-22").waitFor();
    expect(await graph.locator("[data-lit]").count()).toBe(3);
    await expectAccessible(page);
    await tool("update_task", { taskId: "EPIC-16", blockedBy: [] });
    await boxes.getByText("EPIC-16 · To Do").waitFor();

    await button("Enlarge the graph").click();
    await page
      .getByRole("dialog")
      .getByRole("button", { name: /^Part 35/ })
      .waitFor();
    await expectAccessible(page);
    await page.keyboard.press("Escape");
    await page.getByRole("dialog").waitFor({ state: "detached" });

    await page.setViewportSize({ width: 390, height: 780 });
    await boxes.first().focus();
    for (const key of ["End", "Enter"]) await page.keyboard.press(key);
    const { x = -1, width = 0 } = (await page.locator(":focus").boundingBox()) ?? {};
    expect([x >= 0, x + width <= 390]).toEqual([true, true]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await page.getByRole("complementary", { name: "Task EPIC-38" }).waitFor();
  },
);
