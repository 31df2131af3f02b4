import { expect, test } from "bun:test";
import { startBinary } from "#tests/support/binary.ts";
import { expectAccessible, openPage } from "#tests/support/browser.ts";
import { writeFiles } from "#tests/support/files.ts";
import { ended } from "#tests/support/runs.ts";
import { lacks } from "#tests/support/tools.ts";

test.skipIf(lacks("chromium"))(
  "an approver sees what would run, and approves it in the browser",
  async () => {
    await using server = await startBinary({ files: { "app/scripts/deploy": "#!/bin/sh\necho staging\n" } });
    const job = { folder: "app", job: "deploy" };
    await server.admin.call("update_folder_settings", {
      folder: "app",
      jobs: { deploy: { approval: true } },
    });
    await server.admin.call("run_job", { ...job, wait: 30 });
    writeFiles(server.workspace, { "app/scripts/deploy": "#!/bin/sh\necho production\n" });
    const run = await server
      .user("asker", { role: "runner" })
      .call("start_run", { ...job, args: ["--all"], reason: "release" });

    await using page = await openPage(server, "admin", `/runs/${run.id}`);
    await page.getByText("asker asks to run app/deploy").waitFor();
    await page.getByText("echo production").waitFor();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Approve", exact: true }).click();
    await page.getByText("Approved by admin").waitFor();
    expect(await ended(server.admin, run)).toMatchObject({ state: "ok", output: "production" });
  },
);

test.skipIf(lacks("chromium"))(
  "Run asks for a reason when the job takes approval, and only then",
  async () => {
    await using server = await startBinary({
      files: { "app/Makefile": "deploy:\n\t@true\nlint:\n\t@true\n" },
    });
    await server.admin.call("update_folder_settings", {
      folder: "app",
      jobs: { deploy: { approval: true } },
    });
    server.user("asker", { role: "runner" });

    await using page = await openPage(server, "asker", "/folders/app");
    await page.getByRole("button", { name: "Run deploy", exact: true }).click();
    await page.getByRole("dialog", { name: "Ask to run deploy" }).getByLabel("Reason").fill("The fix is in");
    await expectAccessible(page);
    await page.getByRole("button", { name: "Ask", exact: true }).click();
    await page.getByText("asker asks to run app/deploy").waitFor();
    expect((await server.admin.call("list_runs")).runs).toMatchObject([{ reason: "The fix is in" }]);

    await page.goBack();
    await page.getByRole("button", { name: "Run lint", exact: true }).click();
    await page.getByRole("status", { name: "State" }).getByText("Succeeded").waitFor();
  },
);
