import { expect, test } from "bun:test";
import type { Page } from "playwright-core";
import { startBinary } from "#tests/support/binary.ts";
import { expectAccessible, openPage } from "#tests/support/browser.ts";
import { answering, startListener } from "#tests/support/listener.ts";
import { deliver, push } from "#tests/support/webhooks.ts";
import { tracedJobs, traceOf } from "#tests/support/workflows.ts";

const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const copyable = (page: Page, name: string) =>
  page.getByRole("dialog").getByRole("figure", { name }).locator("pre").innerText();
const confirm = (page: Page, name: string) =>
  page.getByRole("alertdialog").getByRole("button", { name }).click();

test("a trigger is made, watched, tried again, given a new secret and deleted", async () => {
  await using server = await startBinary({ files: tracedJobs });
  await using page = await openPage(server, "admin", "/triggers");
  await button(page, "New trigger").click();
  await page.getByLabel("Job", { exact: true }).fill("note");
  await page.getByLabel("Arguments").fill("pushed");
  await page.getByLabel("Branches").fill("main, release/*");
  await page.getByLabel("Pull first").check();
  await button(page, "Create").click();
  await page.getByText("app is not in a git checkout").waitFor();
  await expectAccessible(page);
  await page.getByLabel("Pull first").uncheck();
  await button(page, "Create").click();
  const hook = {
    id: "",
    sender: "github",
    hookUrl: await copyable(page, "Link"),
    secret: await copyable(page, "Secret"),
  };
  await button(page, "Done").click();

  await page.getByRole("link", { name: "app / note" }).click();
  await page.getByText("Nothing has come yet").waitFor();
  await deliver({ ...hook, secret: "wrong" }, push());
  await page.getByText("X-Hub-Signature-256 does not match").waitFor();
  const log = page.getByRole("list", { name: "Deliveries" });
  await deliver(hook, push("refs/heads/<b>draft</b>"));
  await log.getByText("<b>draft</b> is not among the trigger's branches").waitFor();
  await button(page, "Pause").click();
  await button(page, "Resume").waitFor();
  await deliver(hook, push("refs/heads/release/1"));
  await button(page, "Resume").click();
  await button(page, "Pause").waitFor();
  await button(page, "Try again").click();
  await log.getByText("Succeeded").waitFor();
  expect(traceOf(server)).toEqual(["pushed"]);
  await expectAccessible(page);

  await button(page, "Edit").click();
  await page.getByLabel("Sender").selectOption("generic");
  await button(page, "Save").click();
  await page.getByRole("heading", { name: "Any other sender" }).waitFor();
  await button(page, "Replace the secret").click();
  await confirm(page, "Replace");
  const env = { ...server.env, SECRET: await copyable(page, "Secret") };
  const example = await Bun.$`sh -c ${await copyable(page, "Example")}`.env(env).json();
  expect(example.state).toBe("started");
  await button(page, "Done").click();

  await button(page, "Delete").click();
  await confirm(page, "Delete");
  await page.getByText("No triggers yet").waitFor();
});

test("a receiver is added and tested, and its log follows a failure to its delivery", async () => {
  await using server = await startBinary({ files: tracedJobs });
  using listener = startListener(answering(404, "no_service"));
  await using page = await openPage(server, "admin", "/settings/notifications");
  await button(page, "Add a receiver").click();
  await page.getByLabel("Name", { exact: true }).fill("#deploys");
  await page.getByLabel("Address").fill(`${listener.url}/hush`);
  await page.getByLabel("Runs in").selectOption("app");
  await page.getByLabel("Mentions", { exact: true }).check();
  await page.getByLabel("Mentions of").selectOption("admin");
  await expectAccessible(page);
  await button(page, "Add").click();
  await button(page, "Send a test").click();
  await page.getByText("The test failed: it answered 404: no_service.").waitFor();

  await page.getByRole("link", { name: "#deploys" }).click();
  await page.getByText("admin, without what was written").waitFor();
  listener.answer = answering(503);
  await server.admin.call("start_run", { folder: "app", job: "fail" });
  const log = page.getByRole("list", { name: "Log" });
  await log.getByText("Retrying").waitFor();
  await expectAccessible(page);
  expect(await page.content()).not.toContain("hush");

  using mended = startListener();
  await button(page, "Replace the address").click();
  await page.getByLabel("Address", { exact: true }).fill(mended.url);
  await button(page, "Replace").click();
  await log.getByText("Delivered").waitFor();
  await button(page, "Send again").click();
  expect((await mended.until(2)).map(({ json }) => json.text)).toEqual([
    "app/fail failed",
    "A test from task-ui",
  ]);

  await button(page, "Delete").click();
  await confirm(page, "Delete");
  await page.getByText("Nobody is told yet").waitFor();
});
