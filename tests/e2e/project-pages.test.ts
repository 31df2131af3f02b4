import { expect } from "bun:test";
import { controls, expectSoon, projectTest } from "#tests/support/board.ts";
import { expectAccessible, openPage } from "#tests/support/browser.ts";
import { until } from "#tests/support/until.ts";

projectTest(
  "OLD",
  "an admin makes an organization and a project, links a folder, deletes and restores",
  async (project) => {
    const { server } = project;
    await using page = await openPage(server, "admin", "/projects");
    const { button, box, link, pick } = controls(page);
    await button("New organization").click();
    await box("Name").fill("Café Co");
    await button("Create organization").click();
    await page.getByRole("heading", { name: "Café Co" }).waitFor();
    await expectAccessible(page);
    await button("New project").click();
    await box("Name").fill("Web Shop");
    await page.getByLabel("Organization", { exact: true }).selectOption("cafe-co");
    await button("Create project").click();
    await page.getByText("No tasks yet").waitFor();
    expect(page.url()).toBe(`${server.url}/o/cafe-co/WS`);

    await page.getByRole("main").getByRole("link", { name: "Settings" }).click();
    await box("Name").fill("Store");
    await button("Save").click();
    await page.getByRole("navigation", { name: "Main" }).getByRole("link", { name: "Store" }).waitFor();
    await page.getByRole("main").getByRole("link", { name: "Folders" }).click();
    await button("Link a folder").click();
    await pick("app");
    await button("Unlink app").waitFor();

    await link("General").click();
    await button("Delete project").click();
    await button("Delete").click();
    await button("Restore").click();
    await link("Store").waitFor();
    const restored = await until(() => server.admin.call("get_project", { projectId: "WS" }));
    expect(restored).toMatchObject({ folders: ["app"] });
  },
);

projectTest(
  "SET",
  "a project's admin manages members, statuses, lists, labels and types",
  async (project) => {
    const { server, open, call, add, get } = project;
    server.user("grace");
    await using page = await open("/settings/members");
    const { button, box, link, item, pick } = controls(page);
    const options = () => call("get_task_options");
    async function create(what: string, name: string) {
      await button(`New ${what}`).click();
      await box("Name").fill(name);
      await button("Save").click();
      await button(`More for ${name}`).waitFor();
    }

    await button("Add a member").click();
    await pick("grace");
    await page.getByLabel("Role of grace").selectOption("admin");
    await button("Remove vera").click();
    await button("Remove").click();
    await button("Remove vera").waitFor({ state: "detached" });
    expect((await call("get_project")).members).toContainEqual(
      expect.objectContaining({ name: "grace", role: "admin" }),
    );
    await expectAccessible(page);

    await link("Statuses").click();
    await page.getByRole("switch", { name: "Triage" }).click();
    await expectSoon(async () => (await options()).statuses[0], { name: "Triage", enabled: false });

    await link("Types").click();
    await create("type", "Design spike");
    await link("Labels").click();
    await create("label", "Web");
    await create("label", "API");
    await button("Move API up").click();
    await expectSoon(async () => (await options()).labels[0].name, "API");
    await link("Lists").click();
    await create("list", "Sprint");
    await expectAccessible(page);
    await add({ name: "Moves on", listId: "SPRINT", label: "Web", taskTypeKey: "design-spike" });
    await button("More for Sprint").click();
    await item("Delete").click();
    await page.getByLabel("Its tasks move to").selectOption("Backlog");
    await button("Delete").click();
    await link("Labels").click();
    await button("More for Web").click();
    await item("Delete").click();
    await page.getByLabel("Its tasks").selectOption("Get the label API");
    await button("Delete").click();
    await button("More for Web").waitFor({ state: "detached" });
    await expectSoon(async () => (await get("SET-1")).label.name, "API");
    expect((await call("list_tasks", { listId: "BACKLOG" })).total).toBe(1);
  },
);

projectTest("CSV", "a CSV file is previewed, put right, imported once, and exported", async (project) => {
  const { open, get, call } = project;
  await using page = await open("/settings/transfer");
  const { button, box, link, titles } = controls(page);
  const text = "Aufgabe;Status;Frist\r\nMenü prüfen;Bei Kunde;01/02/2031\r\n=1+1;Done;\r\n";

  async function choose() {
    await page
      .locator("[type=file]")
      .setInputFiles({ name: "tasks.csv", mimeType: "text/csv", buffer: Buffer.from(text, "latin1") });
    await page.getByText("The file is not utf-8 text").waitFor();
    await page.getByLabel("Encoding").selectOption("windows-1252");
    await box("Heading of the column with the titles").fill("Aufgabe");
    await button("Read again").click();
    await page.getByLabel("Frist").selectOption("Due date");
    await page.getByText(/Row 2: .*could be/).waitFor();
    await page.getByLabel("Date order").selectOption("day-first");
  }

  await choose();
  await page.getByLabel("Bei Kunde").selectOption("In Review");
  await page.getByRole("row", { name: /Menü prüfen In Review.*2031-02-01/ }).waitFor();
  await expectAccessible(page);
  expect((await call("list_tasks")).total).toBe(0);
  await button("Import 2 tasks").click();
  await expectSoon(() => titles("In Review"), ["Menü prüfen"]);
  expect((await get("CSV-1")).dueDate).toBe("2031-02-01");

  await page.goBack();
  const [download] = await Promise.all([page.waitForEvent("download"), link("Export as CSV").click()]);
  expect(await Bun.file(await download.path()).text()).toContain("'=1+1");
  await choose();
  await page.getByText("imported before: 2 rows").waitFor();
});
