import { expect, test } from "bun:test";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { connectMachine } from "#tests/support/agents/machine.ts";
import { startBinary } from "#tests/support/binary.ts";
import { expectAccessible, openPage } from "#tests/support/browser.ts";
import { ended, untilOutput } from "#tests/support/runs.ts";
import { lacks } from "#tests/support/tools.ts";
import { until } from "#tests/support/until.ts";
import { job, runToEnd, saveWorkflow } from "#tests/support/workflows.ts";

const files = {
  "app/scripts/test": "#!/bin/sh\n[ -e fixed ] || { echo 'expected 3, got 4 <b>@admin</b>'; exit 1; }\n",
  "app/scripts/slow":
    "#!/bin/sh\necho waiting; until [ -e go ]; do sleep 0.02; done; echo too late; exit 1\n",
};

async function startShop() {
  const server = await startBinary({ files });
  const project = { name: "Shop", key: "SHOP", folders: ["app"] };
  const { projectId } = await server.admin.call("create_project", project);
  await server.admin.call("create_project_agent", {
    projectId,
    name: "Fixer",
    prompt: "You fix things.",
    appearance: { color: "#123" },
  });
  return Object.assign(server, { projectId });
}

test("a failure while the server is down, and another across its crash, make one task", async () => {
  await using server = await startShop();
  const { admin, projectId, workspace } = server;
  await admin.call("update_folder_settings", { folder: "app", reportTo: "SHOP" });
  const go = join(workspace, "app/go");
  const run = () => admin.call("start_run", { folder: "app", job: "slow" });

  const first = await untilOutput(admin, await run(), "waiting");
  await server.crash(() => writeFileSync(go, ""));
  await ended(admin, first);
  await ended(admin, await run());
  await server.crash(() => rmSync(go));

  const reports = async () => (await admin.call("list_failure_reports", { folder: "app" })).reports;
  await until(async () => (await reports())[0]?.failures >= 2);
  expect(await reports()).toMatchObject([{ refId: "SHOP-1", failures: 2 }]);
  expect((await admin.call("list_tasks", { projectId })).total).toBe(1);
  expect((await admin.call("get_task", { projectId, taskId: "SHOP-1" })).description).toContain("too late");
});

test.skipIf(lacks("chromium"))("a job's reports are set up, followed and closed in the browser", async () => {
  await using server = await startShop();
  const { admin, projectId } = server;
  await connectMachine(admin, projectId);
  await using page = await openPage(server, "admin", "/settings/folders/app");
  const press = (name: string) => page.getByRole("button", { name, exact: true }).click();

  await press("Set for one job");
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Job").selectOption("test");
  await dialog.getByLabel("Project").selectOption("Shop (SHOP)");
  await dialog.getByLabel("Delegate to").selectOption("Fixer");
  await expectAccessible(page);
  await dialog.getByRole("button", { name: "Save" }).click();
  await page.getByText("Reports to Shop (SHOP), for the agent Fixer, as admin.").waitFor();
  await admin.call("update_project", { projectId, folders: [] });
  await page.getByText("until an admin links app").waitFor();
  await admin.call("update_project", { projectId, folders: ["app"] });

  await page.goto(`${server.url}/machines`);
  await press("Offer a machine");
  expect(await dialog.getByLabel("The agent's prompt").inputValue()).toBe("You fix things.");
  await dialog.getByLabel("Threads a day").fill("2");
  await expectAccessible(page);
  await press("Agree");
  await page.getByRole("row", { name: "Fixer app admin 2 threads" }).waitFor();

  await page.goto(`${server.url}/folders/app`);
  await page.getByRole("heading", { name: "Jobs" }).waitFor();
  const run = await admin.call("run_job", { folder: "app", job: "test", wait: 50 });
  await page.getByText("1 failure").waitFor();
  await expectAccessible(page);
  await page.getByRole("link", { name: "app/test is failing" }).click();
  await page.locator("pre", { hasText: "got 4 <b>@admin</b>" }).waitFor();
  await page.getByText("has started, on the branch").waitFor();
  await page.getByRole("link", { name: "failed", exact: true }).click();
  await page.waitForURL(run.url);
  await page.getByRole("link", { name: "SHOP-1 app/test is failing" }).waitFor();

  writeFileSync(join(server.workspace, "app/fixed"), "");
  await admin.call("run_job", { folder: "app", job: "test" });
  await page.getByText("· Done ·").waitFor();

  await page.goto(`${server.url}/machines`);
  await press("End the standby for Fixer in app");
  await press("End");
  await page.getByRole("table", { name: "Standbys" }).waitFor({ state: "detached" });

  // An agent that was archived meanwhile does not stand in the way of saving.
  const [{ projectAgentId }] = (await admin.call("list_project_agents", { projectId })).agents;
  await admin.call("archive_project_agent", { projectAgentId });
  await page.goto(`${server.url}/settings/folders/app`);
  const listed = page.waitForResponse(/\/agents/);
  await press("Change reports of test");
  await (await listed).finished();
  await press("Save");
  await page.getByText("Reports to Shop (SHOP), as admin.").waitFor();
});

test.skipIf(lacks("chromium"))("so are a workflow's", async () => {
  await using server = await startShop();
  const { id } = await saveWorkflow(server.admin, "nightly", job("test"));
  await using page = await openPage(server, "admin", `/workflows/${id}`);
  await page.getByRole("button", { name: "Change reports" }).click();
  await page.getByLabel("Project", { exact: true }).selectOption("Shop (SHOP)");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("Reports to Shop (SHOP), as admin.").waitFor();

  const run = await runToEnd(server.admin, id);
  await page.getByRole("link", { name: "nightly is failing" }).waitFor();
  await expectAccessible(page);
  await page.goto(run.url);
  await page.getByRole("link", { name: "SHOP-1 nightly is failing" }).waitFor();
});
