import { expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateKeyPair } from "#features/keys/key-pairs.ts";
import { SshAgent } from "#features/keys/ssh-agent.ts";
import { isolated } from "#tests/support/agents/isolated.ts";
import { steps } from "#tests/support/agents/model.ts";
import { cli, startBinary } from "#tests/support/binary.ts";
import { expectAccessible, openPage } from "#tests/support/browser.ts";
import { startWithClaude, task } from "#tests/support/claude.ts";
import { tempDir } from "#tests/support/files.ts";
import { ended, untilOutput } from "#tests/support/runs.ts";
import { addHost, startSsh, startSshd } from "#tests/support/sshd.ts";
import { untilShown, untilState } from "#tests/support/terminal.ts";

isolated(import.meta.path, ["sshd", "chromium", "claude"], () => {
  test("an admin adds a host, confirms its key, answers a command there, and meets a changed key", async () => {
    await using server = await startBinary();
    await using sshd = await startSshd();
    sshd.authorize((await server.admin.call("create_key", { name: "login", allFolders: true })).publicKey);
    await using page = await openPage(server, "admin", "/hosts");
    const dialog = page.getByRole("dialog");
    const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
    await page.getByText("No hosts yet").waitFor();

    await press("Add a host");
    const typed = {
      Name: "-web",
      Address: sshd.address,
      Port: String(sshd.port),
      User: sshd.user,
      Tags: "web, eu",
    };
    for (const [label, text] of Object.entries(typed))
      await dialog.getByLabel(label, { exact: true }).fill(text);
    await press("Add");
    await dialog.getByText('The host name "-web" is refused').waitFor();
    await dialog.getByLabel("Name", { exact: true }).fill("web-1");
    await press("Add");
    await untilState(page, "Unconfirmed");

    await press("Confirm the host key");
    await dialog.getByText(sshd.fingerprint()).waitFor();
    await expectAccessible(page);
    await press("They match");
    await untilState(page, "Reachable");
    await page.getByText("free of").first().waitFor();

    await press("Run a command");
    await dialog
      .getByLabel("Command")
      .fill('printf "Name? "; read -r name; echo "hello $name on $TASK_UI_HOST"');
    await press("Run");
    await untilShown(page, "Name?");
    await page.locator(".xterm").click();
    await page.keyboard.type("you\n");
    await untilShown(page, "hello you on web-1");
    await untilState(page, "Succeeded");

    await page.getByRole("link", { name: "web-1", exact: true }).click();
    await page.getByRole("list", { name: "Runs" }).getByText("@ssh").waitFor();
    await expectAccessible(page);
    await sshd.reinstall();
    await press("Check now");
    await untilState(page, "Key changed");
    await press("Confirm the host key");
    await dialog.getByText("This is not the key that was confirmed").waitFor();
    await press("They match");
    await untilState(page, "Reachable");

    await press("Edit");
    await dialog.getByLabel("Name", { exact: true }).fill("www");
    await press("Save");
    await page.getByRole("heading", { name: "www", exact: true }).waitFor();
    await untilState(page, "Reachable");
    await press("Delete");
    await page.getByRole("alertdialog").getByRole("button", { name: "Delete" }).click();
    await page.getByText("No hosts yet").waitFor();
  });

  test("the inventory imports, checks, runs on a tag, and shows Claude's summary", async () => {
    const meddle = task("run_job", { folder: "_", job: "@ssh", host: "web-1", command: "true" });
    await using server = await startWithClaude(steps(meddle, "Two hosts answer; **spare** is unconfirmed."));
    await using sshd = await startSshd();
    for (const name of ["web-1", "web-2"]) await addHost(server.admin, sshd, name, { tags: ["web"] });
    await using page = await openPage(server, "admin", "/hosts");
    const dialog = page.getByRole("dialog");
    const press = (name: string) => page.getByRole("button", { name, exact: true }).click();
    const rows = page.getByRole("list", { name: "Hosts" }).getByRole("listitem");

    await press("Import");
    await dialog
      .getByLabel("Contents")
      .fill("Host spare unwanted\n  HostName 127.0.0.1\n  User ops\n  ForwardAgent yes");
    await press("Continue");
    await dialog.getByLabel("unwanted").uncheck();
    await dialog.getByText("ForwardAgent").waitFor();
    await press("Add 1 host");
    await rows.getByText("spare").waitFor();
    await press("Check all");
    await page.getByText("Reached 2 of 3 hosts").waitFor();

    await press("Summarise");
    await page.getByText("Two hosts answer; spare is unconfirmed.").waitFor();
    const [{ prompt, system }] = server.model.requests;
    expect(prompt).toContain('"byState":{"unconfirmed":1,"reachable":2}');
    expect(prompt).toMatch(/"name":"web-2".*"cpus":\d/);
    expect(system).toContain("admin");
    expect((await server.admin.call("list_runs", { job: "@ssh" })).runs).toEqual([]);
    await expectAccessible(page);

    await page.getByLabel("Tag", { exact: true }).selectOption("web");
    await press("Run a command");
    await dialog.getByLabel("Command").fill('echo "this is $TASK_UI_HOST"; [ $TASK_UI_HOST = web-1 ]');
    await press("Run on 2 hosts");
    await untilShown(page, "Succeeded on 1 of 2.");
    await untilState(page, "Failed");
    await page.getByRole("region", { name: "On each host" }).getByRole("link", { name: "web-1" }).click();
    await untilState(page, "Succeeded");
    expect(await untilShown(page, "this is web-1")).toEqual(["this is web-1"]);
  });

  test("the agent of the server's own account signs in nowhere", async () => {
    const own = await SshAgent.start(tempDir());
    const { privateKey, publicKey } = generateKeyPair("own");
    expect(await own.add(privateKey)).toBeTrue();
    await using server = await startBinary({ env: { SSH_AUTH_SOCK: own.socket } });
    await using sshd = await startSshd();
    const { admin } = server;
    sshd.authorize(publicKey);
    await addHost(admin, sshd, "web-1");
    await admin.call("create_key", { name: "stranger", allFolders: true });
    await admin.call("update_run_settings", { passEnv: ["SSH_AUTH_SOCK"] });
    await admin.call("update_host", { host: "web-1", key: "stranger" });
    expect((await ended(admin, await startSsh(admin, ["web-1", "true"]))).error).toContain("does not let");
    expect((await admin.call("check_host", { host: "web-1" })).problem).toContain("does not let");
  });

  test("task-ui run streams it and exits with its code, and a run outlasts a killed server", async () => {
    await using server = await startBinary();
    await using sshd = await startSshd();
    const { admin } = server;
    await addHost(admin, sshd, "web-1");
    const env = { TASK_UI_URL: server.url, TASK_UI_TOKEN: admin.token };
    const command = ["sh", "-c", 'read -r line; echo "[$line] [$1]"; exit 4', "sh", "a  $b"];
    const ran = await cli(["run", "_", "@ssh", "--", "web-1", ...command], { env, stdin: "piped\n" });
    expect(ran).toMatchObject({ code: 4, stdout: expect.stringContaining("[piped] [a  $b]") });

    const go = join(tempDir(), "go");
    const run = await startSsh(admin, ["web-1", `echo a; until [ -e ${go} ]; do sleep 0.05; done; echo b`]);
    await untilOutput(admin, run, "a");
    await server.crash(() => writeFileSync(go, ""));
    expect(await ended(admin, run)).toMatchObject({ state: "ok", output: "a\nb" });
  });
});
