import { afterAll, expect, test } from "bun:test";
import { startBinary } from "#tests/support/binary.ts";
import { expectAccessible, openPage } from "#tests/support/browser.ts";
import { checkedProjects } from "#tests/support/checks.ts";
import { lacks } from "#tests/support/tools.ts";

const server = await startBinary();
afterAll(() => server[Symbol.asyncDispose]());
const { setUp } = await checkedProjects(server);
const browserTest = test.skipIf(lacks("chromium"));

browserTest("a person adds a check, is held back by it, runs it and closes the task", async () => {
  const { folder, task } = await setUp();
  const { path, get } = await task({ checks: [] });
  await using page = await openPage(server, "person", path);
  await page.getByRole("button", { name: "Add a check" }).click();
  await page.getByRole("dialog").getByLabel("Job").selectOption("test");
  await page.getByRole("button", { name: "Add check" }).click();
  await page
    .getByRole("group", { name: `${folder}/test` })
    .getByText("Not run", { exact: true })
    .waitFor();
  await page.getByText(`added the check ${folder}/test`).waitFor();

  await page.getByRole("complementary").getByRole("button", { name: /To Do/ }).click();
  await page.getByRole("option", { name: "Done" }).click();
  const dialog = page.getByRole("dialog", { name: /proven/ });
  await dialog.getByText("is not proven yet").waitFor();
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Run" }).click();
  await dialog.getByRole("button", { name: "Move to Done", exact: true }).click();
  await dialog.waitFor({ state: "detached" });
  expect((await get()).status).toBe("Done");
  await page.getByText(/run by person/).waitFor();
});

browserTest(
  "a person sees a branch's change to the job, approves it, and overrides what is left",
  async () => {
    const { folder, check, repo, task } = await setUp();
    const { path, link, run, get } = await task({ checks: [check, { folder, job: "lint" }] });
    await Promise.all([repo.push("fix", { "rules.mk": "WANTED ?= 7\n", answer: "7" }), link("fix")]);
    await run({ wait: 0 });

    await using page = await openPage(server, "person", path);
    await page.getByText("Awaiting approval").waitFor();
    await page.getByRole("link", { name: `${folder}/test` }).click();
    await page.getByText(`agent asks to run ${folder}/test on the branch fix`).waitFor();
    await page.getByText("WANTED ?= 7").waitFor();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Approve", exact: true }).click();
    await page.getByRole("link", { name: /Fix it/ }).click();
    await page.getByText("Passed", { exact: true }).waitFor();
    await expectAccessible(page);

    await page.getByRole("button", { name: "Override…" }).click();
    await page.getByLabel("Reason to override").fill("Lint is broken");
    await page.getByRole("button", { name: "Override and move to Done" }).click();
    await page.getByText("overrode the checks: Lint is broken").waitFor();
    expect((await get()).checks.map(({ state }) => state)).toEqual(["passed", "overridden"]);

    await page.getByRole("button", { name: `Remove ${folder}/lint` }).click();
    await page.getByRole("button", { name: "Remove", exact: true }).click();
    await page.getByText(`removed the check ${folder}/lint`).waitFor();

    await page.getByRole("link", { name: `${folder}/test` }).click();
    await page.getByRole("button", { name: "Run again" }).click();
    await page.getByText(`person asks to run ${folder}/test on the branch fix`).waitFor();
  },
);

browserTest("a project's admin sets its default checks", async () => {
  const { folder, check, task } = await setUp();
  const { path } = await task();
  await using page = await openPage(server, "person", path.replace(/\?.*/, "/settings/checks"));
  await page.getByText("No default checks").waitFor();
  await page.getByRole("button", { name: "Add a check" }).click();
  await page.getByLabel("Job").selectOption("test");
  await page.getByRole("button", { name: "Add check" }).click();
  await page.getByRole("link", { name: `${folder}/test` }).waitFor();
  await expectAccessible(page);
  expect((await (await task({ checks: [] })).get()).checks).toMatchObject([check]);
  await page.getByRole("button", { name: `Remove ${folder}/test` }).click();
  await page.getByText("No default checks").waitFor();
});
