import { expect, test } from "bun:test";
import type { Page } from "playwright-core";
import { startBinary } from "#tests/support/binary.ts";
import { expectAccessible, openPage } from "#tests/support/browser.ts";
import { until } from "#tests/support/until.ts";
import {
  job,
  nested,
  note,
  release,
  runToEnd,
  saveWorkflow,
  script,
  tracedJobs,
  traceOf,
} from "#tests/support/workflows.ts";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const card = (page: Page, place: number) => page.getByRole("listitem", { name: `Step ${place}` });
const stateIs = (page: Page, word: string) =>
  page.getByRole("status", { name: "State" }).getByText(word).waitFor();
const prints = (page: Page, text: string) => page.locator(".xterm").getByText(text).first().waitFor();

test("a workflow is built in the editor, reordered by mouse and by keyboard, and run", async () => {
  await using server = await startBinary({ files: tracedJobs });
  await using page = await openPage(server, "admin", "/workflows");
  await page
    .getByRole("textbox", { name: "Prompt" })
    .or(page.getByText("Claude Code is not installed"))
    .waitFor();
  await page.getByRole("link", { name: "New workflow" }).click();
  await page.getByLabel("Name").fill("Ship");
  await page.getByLabel("Pin to everyone's sidebar").check();
  for (const [index, word] of ["a", "b"].entries()) {
    await button(page, "Job").click();
    await card(page, index + 1)
      .getByLabel("Job", { exact: true })
      .fill("nite");
    await card(page, index + 1)
      .getByLabel("Arguments")
      .fill(`${word}\n`);
  }
  await button(page, "Script").click();
  await card(page, 3).getByLabel("Command").fill("echo c >> trace");
  await button(page, "Create workflow").click();
  await page
    .getByRole("alert")
    .getByText(/Step 1: .*did you mean "note"/)
    .waitFor();
  await expectAccessible(page);
  for (const place of [1, 2]) await card(page, place).getByLabel("Job", { exact: true }).fill("note");
  await button(page, "Create workflow").click();

  await page.getByRole("link", { name: "Edit" }).click();
  await button(page, "Move step 3").dragTo(card(page, 1));
  await card(page, 1).getByText("echo c").waitFor();
  await button(page, "Move step 1").press("ArrowDown");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowUp");
  await card(page, 2).getByText("echo c").waitFor();

  await card(page, 3).getByRole("button", { expanded: false }).click();
  await card(page, 3).getByText("Order, retries and timeout").click();
  await card(page, 3).getByLabel("Starts").selectOption("chosen");
  await card(page, 3)
    .getByLabel(/^2\. echo c/)
    .check();
  await card(page, 3).getByLabel("Retries", { exact: true }).fill("2");
  await button(page, "Save").click();

  await button(page, "Run").click();
  await stateIs(page, "Succeeded");
  await prints(page, "noted b");
  expect(traceOf(server)).toEqual(["a", "c", "b"]);
  const { steps } = await server.admin.call("get_workflow", { workflow: "Ship" });
  expect(steps).toMatchObject([{ args: ["a"] }, { id: "step-2" }, { needs: ["step-2"], retries: 2 }]);

  await page.getByRole("link", { name: "Ship Succeeded" }).click();
  await page.getByRole("list", { name: "Runs" }).getByText("Succeeded").first().waitFor();
  await expectAccessible(page);
  // The event of a deletion may reach the page before the answer does.
  await page.route("**/api/workflows/*", async (route) => {
    if (route.request().method() !== "DELETE") return route.continue();
    const response = await route.fetch();
    await page
      .getByText(/there is no workflow/i)
      .first()
      .waitFor();
    await route.fulfill({ response });
  });
  await button(page, "More for this workflow").click();
  await page.getByRole("menuitem", { name: "Delete" }).click();
  await button(page, "Delete").click();
  await page.getByText("No workflows yet").waitFor();
});

test("the editor asks before a link or Back loses changes", async () => {
  await using server = await startBinary({ files: tracedJobs });
  await using page = await openPage(server, "admin", "/workflows");
  await page.getByRole("link", { name: "New workflow" }).click();
  await page.getByLabel("Name").fill("Half done");
  await page.getByRole("link", { name: "Schedules" }).click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Cancel" }).click();
  expect(await page.getByLabel("Name").inputValue()).toBe("Half done");

  await page.evaluate(() => history.back());
  await button(page, "Discard").click();
  await page.getByRole("link", { name: "New workflow" }).click();
  await page.getByLabel("Name").fill("Again");
  await page.getByRole("link", { name: "Schedules" }).click();
  await button(page, "Discard").click();
  await button(page, "New schedule").waitFor();
});

test("a run is a live graph with each step's terminal, and can be stopped and retried", async () => {
  await using server = await startBinary({ files: tracedJobs });
  await saveWorkflow(server.admin, "inner", job("hold"));
  await saveWorkflow(server.admin, "outer", note("first", { id: "prepare" }), nested("inner"), note("last"));
  await using page = await openPage(server, "admin", "/workflows");
  await button(page, "Run outer").click();
  await page.getByLabel("Input").fill("by hand");
  await button(page, "Run").click();

  await prints(page, "holding");
  await page.getByText("by hand").waitFor();
  await expectAccessible(page);
  await page.getByRole("button", { name: /prepare/ }).click();
  await prints(page, "noted first");
  await button(page, "Stop").click();
  await stateIs(page, "Stopped");

  await button(page, "Retry").click();
  await stateIs(page, "Running");
  await prints(page, "holding");
  release(server);
  await stateIs(page, "Succeeded");
  await prints(page, "noted last");
  expect(traceOf(server)).toEqual(["first", "hold", "hold", "last"]);
});

test("a viewer reads the steps, is told what running takes, and sees a run whose output has gone", async () => {
  await using server = await startBinary({ files: tracedJobs });
  server.user("vi");
  const { id } = await saveWorkflow(server.admin, "w", script("echo '<b>bold</b>'\nexit 4", { id: "shout" }));
  await runToEnd(server.admin, "w");
  server.db.$client.run("DELETE FROM runs");

  await using page = await openPage(server, "vi", `/workflows/${id}`);
  await page.getByRole("button", { name: /shout/ }).click();
  expect(await page.locator("pre").textContent()).toBe("echo '<b>bold</b>'\nexit 4");
  expect(await button(page, "Run").getAttribute("aria-description")).toBe("Needs the run permission");
  await page.getByRole("list", { name: "Runs" }).getByRole("link").click();
  await page.getByText("Exit code 4", { exact: true }).waitFor();
  await page.getByText("Retention has removed this step's run.").waitFor();
});

test("a schedule is previewed, saved, watched firing, paused and deleted", async () => {
  await using server = await startBinary({ files: tracedJobs });
  await using page = await openPage(server, "admin", "/schedules");
  await button(page, "New schedule").click();
  await page.getByLabel("Job", { exact: true }).fill("note");
  await page.getByLabel("Arguments").fill("tick");
  await page.getByLabel("Time zone").fill("Asia/Tokyo");
  await button(page, "Weekdays").click();
  await page.getByText("At 09:00, Monday to Friday").waitFor();
  await page.getByRole("list", { name: "Next times" }).getByText("09:00 GMT+9").first().waitFor();
  await page.getByLabel("Cron line").fill("0 25 * * *");
  await page.getByText("hour: 25").waitFor();
  await expectAccessible(page);
  await page.getByLabel("Cron line").fill("* * * * * *");
  await button(page, "Schedule").click();

  await page.getByRole("link", { name: "app / note" }).click();
  await page.getByRole("list", { name: "History" }).getByText("Succeeded").first().waitFor();
  await button(page, "Pause").click();
  await page.getByText("None until it is resumed.").waitFor();
  await expectAccessible(page);
  expect(traceOf(server)).toContain("tick");

  await button(page, "Edit").click();
  await page.getByLabel("Catch up once after downtime").check();
  await button(page, "Save").click();
  await until(async () => (await server.admin.call("list_schedules")).schedules[0].catchUp);
  await button(page, "Delete").click();
  await page.getByRole("alertdialog").getByRole("button", { name: "Delete" }).click();
  await page.getByText("Nothing is scheduled").waitFor();
});
