import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { nested, runToEnd, saveWorkflow } from "#tests/support/workflows.ts";
import { startShops } from "./shop.ts";

const { server, admin, shop, delivered } = await startShops();

const step = (folder: string, job: string, ...args: string[]) => ({ kind: "job", folder, job, args });

async function run(workflow: string) {
  const done = await runToEnd(admin, workflow);
  await delivered();
  return done;
}

test("a workflow's task has its failed step, from however deep, and closes when the workflow passes", async () => {
  const { key, folder, dir, commit, task, statuses } = await shop({ reports: false });
  const lint = (code: number) =>
    writeFileSync(join(dir, "scripts/lint"), `#!/bin/sh\necho untidy; exit ${code}\n`);
  await saveWorkflow(admin, "checks", step(folder, "test"), step(folder, "lint"));
  await saveWorkflow(admin, "nightly", nested("checks"));
  await admin.call("update_workflow_reporting", { workflow: "nightly", reportTo: key });
  await run("nightly");
  lint(1);
  commit("Tighten the linter");

  const { id } = await run("nightly");
  await run("nightly");
  const { name, description } = await task();
  expect(name).toBe("nightly is failing");
  expect(description).toContain(`/workflow-runs/${id})`);
  expect(description).toMatch(/### The step `\w+\/lint`.*untidy.*since the last pass.*Tighten the linter/s);
  expect(description).not.toContain("Open the shop");
  const reports = [{ refId: `${key}-1`, failures: 2 }];
  expect(await admin.call("get_workflow_run_reports", { id })).toMatchObject({ reports });
  expect(await admin.call("get_workflow_reporting", { workflow: "nightly" })).toMatchObject({ reports });

  lint(0);
  await run("nightly");
  expect(await statuses()).toEqual(["Done"]);
});

test("a step's job that reports to the same project has the only task", async () => {
  const { key, folder, tasks } = await shop();
  await saveWorkflow(admin, "twice", step(folder, "test", "1"));
  await admin.call("update_workflow_reporting", { workflow: "twice", reportTo: key });
  await run("twice");
  expect(await tasks()).toMatchObject([{ name: `${folder}/test is failing` }]);
});

test("a step in a folder that is not linked gives no output", async () => {
  const [linked, other] = [await shop({ reports: false }), await shop({ reports: false })];
  await saveWorkflow(
    admin,
    "across",
    step(linked.folder, "test"),
    step(other.folder, "test", "1", "private"),
  );
  const set = await admin.call("update_workflow_reporting", { workflow: "across", reportTo: linked.key });
  expect(set.reporting.unlinked).toEqual([other.folder]);
  await run("across");
  const { description } = await linked.task();
  expect(description).toContain("left out");
  expect(description).not.toMatch(new RegExp(`private|${other.folder}/`));
});

test("only its owner or an admin says where a workflow reports, and deleting it leaves the task", async () => {
  const { key, folder, member, statuses } = await shop({ reports: false });
  await saveWorkflow(admin, "owned", step(folder, "test", "1"));
  const request = { workflow: "owned", reportTo: key };
  const runner = await member("rita", { role: "runner" });
  expect(await runner.refusal("update_workflow_reporting", request)).toContain("only admin or an admin");
  await admin.call("update_workflow_reporting", request);
  await run("owned");
  await admin.call("delete_workflow", { workflow: "owned" });
  expect(await statuses()).toEqual(["To Do"]);
  expect(server.services.db.$client.query("PRAGMA foreign_key_check").all()).toEqual([]);
});
