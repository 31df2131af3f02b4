/** What a runner and a tracker do together, from a broken job to a deploy. Only the model is scripted. */
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { settled, startConnect } from "#tests/support/agents/connect.ts";
import { isolated } from "#tests/support/agents/isolated.ts";
import { type Reply, startModel, steps } from "#tests/support/agents/model.ts";
import { startBinary } from "#tests/support/binary.ts";
import { openPage } from "#tests/support/browser.ts";
import type { Json } from "#tests/support/caller.ts";
import { tempDir, writeFiles } from "#tests/support/files.ts";
import { git, repository } from "#tests/support/git.ts";
import { until } from "#tests/support/until.ts";

const shop = {
  "total.sh": "echo $(($1 + $2))\n",
  "scripts/test": '#!/bin/sh\ntotal=$(sh total.sh 2 3)\necho "2 and 3 make $total"\n[ "$total" = 5 ]\n',
  "scripts/deploy": '#!/bin/sh\ngit pull --quiet --ff-only && echo "deployed: $(git log -1 --format=%s)"\n',
};

const shell = (command: string): Reply => ({ tool: "Bash", input: { command } });
const call = (name: string, input: object): Reply => ({ tool: `mcp__task__${name}`, input });

isolated(import.meta.path, ["claude", "chromium"], () => {
  test("a job breaks, a task opens, an agent fixes it and proves it, and a person approves the deploy", async () => {
    await using server = await startBinary();
    await using model = startModel(() => "unset");
    const { admin } = server;

    // The shop's code is on a remote, on the server, and on a developer's machine.
    const [origin, checkout, folder] = [tempDir(), tempDir(), join(server.workspace, "shop")];
    git(origin, "clone", "--bare", repository(shop), ".");
    for (const clone of [checkout, folder]) git(origin, "clone", origin, clone);

    // Its tests report to a project, and every task there has to pass them. A deploy needs approval.
    const tests = { folder: "shop", job: "test" };
    const { projectId } = await admin.call("create_project", {
      name: "Shop",
      key: "SHOP",
      folders: ["shop"],
    });
    await admin.call("create_project_agent", { projectId, name: "Fixer", appearance: { color: "#36c" } });
    await admin.call("set_default_checks", { projectId, checks: [tests] });
    await admin.call("update_folder_settings", {
      folder: "shop",
      jobs: { test: { reportTo: "SHOP", delegateTo: "Fixer" }, deploy: { approval: true } },
    });
    expect(await admin.call("run_job", { ...tests, wait: 50 })).toMatchObject({ state: "ok" });

    // The developer agrees that Fixer works on the shop's failures on their machine.
    const developer = server.user("developer", { role: "runner" });
    await admin.call("set_project_member", { id: projectId, user: "developer", role: "member" });
    await using machine = await startConnect(developer, projectId, {
      clis: ["claude"],
      env: model.env,
      checkout,
    });
    const terms = { ...machine.target, projectAgentId: "Fixer", folder: "shop", cliMode: "auto" };
    await (await server.signIn("developer")).call("create_standby", terms);

    // The agent tries to close the task before it has proved anything, and then does as the refusal says.
    const close = call("update_task", { taskId: "SHOP-1", status: "Done" });
    const commit = "git -c user.name=Fixer -c user.email=fixer@example.com commit -qam 'Add again'";
    const link = { kind: "branch", name: "fix/shop-1" };
    model.script = steps(
      shell(`sed -i 's/ - / + /' total.sh && ${commit} && git push -q origin HEAD && pwd`),
      call("update_task_link", { taskId: "SHOP-1", op: "upsert", id: "fix", link }),
      close,
      ({ results }) => call("run_job", JSON.parse(results[2]?.match(/run_job (\{.*?\})/)?.[1] ?? "{}")),
      close,
      shell("git push -q origin HEAD:main"),
      call("run_job", { folder: "shop", job: "deploy", reason: "Ships the fix for SHOP-1", wait: 300 }),
      ({ results }) => `SHOP-1 is fixed and ${results.at(-1)?.match(/deployed: [\w ]+/)}`,
    );

    // A commit breaks the totals, and the schedule finds out.
    writeFiles(folder, { "total.sh": "echo $(($1 - $2))\n" });
    git(folder, "commit", "-am", "Speed up the totals");
    git(folder, "push");
    await admin.call("create_schedule", { ...tests, cron: "* * * * * *" });

    // A task opens, with what went wrong and what changed.
    const task = () => admin.call("get_task", { projectId, taskId: "SHOP-1" });
    const opened = await until(task);
    expect(opened).toMatchObject({
      name: "shop/test is failing",
      taskTypeKey: "bug",
      delegatedToAgent: { name: "Fixer" },
      assignee: { name: "developer" },
    });
    expect(opened.description).toMatch(/2 and 3 make -1.*since the last pass.*Speed up the totals/s);

    // The agent gets as far as the deploy, which waits for a person.
    const [{ threadId }] = (await developer.call("list_threads", { projectId })).threads;
    const results = () => model.requests.findLast(({ results }) => results.length > 0)?.results ?? [];
    const deploy = await until(async () => {
      const { runs } = await admin.call("list_runs", { job: "deploy", state: "awaiting_approval" });
      return runs[0] ?? Promise.reject(new Error(`no deploy is asked for, after:\n${results().join("\n")}`));
    }, 150);

    // It worked in a worktree of its own, and the task stayed open until the check had passed on its branch.
    const [worktree = "", , refusal, check = ""] = results();
    expect(model.requests[0]?.prompt).toContain("2 and 3 make -1");
    expect(worktree).toContain((await developer.call("get_thread", { threadId })).path);
    expect(git(checkout, "log", "-1", "--format=%s")).toBe("First");
    expect(refusal).toContain("SHOP-1 cannot go to Done until its checks pass");
    expect(check).toContain("2 and 3 make 5");
    const fix = git(origin, "rev-parse", "fix/shop-1");
    expect(await task()).toMatchObject({
      status: "Done",
      checks: [{ ...tests, state: "passed", branch: "fix/shop-1", commit: fix }],
    });
    expect(readFileSync(join(folder, "total.sh"), "utf8")).toContain(" - ");

    // The admin finds the request in their inbox, and approves it.
    await using page = await openPage(server, "admin", "/inbox");
    await page.getByRole("link", { name: "shop/deploy" }).click();
    await page.getByText("developer asks to run shop/deploy").waitFor();
    await page.getByText("Ships the fix for SHOP-1").first().waitFor();
    await page.getByRole("button", { name: "Approve", exact: true }).click();
    await page.getByText("Approved by admin").waitFor();

    // The agent's call carries on, the fix is live, and the next scheduled run says so on the one task.
    expect((await settled(developer, threadId, 2))[1].text).toBe("SHOP-1 is fixed and deployed: Add again");
    expect((await admin.call("get_run", { id: deploy.id })).state).toBe("ok");
    expect(git(folder, "rev-parse", "HEAD")).toBe(fix);
    await until(async () => {
      const { comments } = await admin.call("list_task_comments", { taskId: "SHOP-1" });
      return comments.some(({ content }: Json) => content.includes("[passed]"));
    });
    expect((await admin.call("list_tasks", { projectId })).tasks).toMatchObject([{ status: "Done" }]);
  }, 400_000);
});
