import { afterAll, beforeAll, expect, test } from "bun:test";
import { basename } from "node:path";
import type { Page } from "playwright-core";
import { isolated } from "#tests/support/agents/isolated.ts";
import { startBinary, type TestBinary } from "#tests/support/binary.ts";
import { expectAccessible, openPage } from "#tests/support/browser.ts";
import { commitAll } from "#tests/support/git.ts";
import { startNomad, type TestNomad } from "#tests/support/nomad.ts";
import { ended } from "#tests/support/runs.ts";
import { addHost, startSsh, startSshd } from "#tests/support/sshd.ts";
import { untilShown, untilState } from "#tests/support/terminal.ts";

const files = {
  "app/scripts/greet": `#!/bin/sh
echo "key $KEY"; printf "Name? "; read name
echo "hello $name"; echo "$name" > "$TASK_UI_ARTIFACTS/name.txt"
`,
};

isolated(import.meta.path, ["nomad", "sshd", "chromium"], () => {
  let nomad: TestNomad;
  let server: TestBinary;
  beforeAll(async () => {
    [nomad, server] = await Promise.all([
      startNomad(["one", "two"], { mutualTls: true }),
      startBinary({ files }),
    ]);
    commitAll(server.workspace);
    await server.admin.call("set_secret", { name: "KEY", value: "sesame-7c31" });
  });
  afterAll(() => Promise.all([nomad[Symbol.asyncDispose](), server[Symbol.asyncDispose]()]));

  const placeOn = (node: string) =>
    server.admin.call("set_placement", {
      folder: "app",
      driver: "raw_exec",
      constraints: [`node.class = ${node}`],
    });
  const about = (page: Page) => page.getByRole("complementary", { name: "About this run" });

  async function startGreet() {
    const page = await openPage(server, "admin", "/folders/app");
    await page.getByRole("button", { name: "Run greet" }).click();
    return page;
  }

  /** The same, wherever the run is. */
  async function converse(page: Page) {
    await untilShown(page, "Name?");
    await page.locator(".xterm").click();
    await page.keyboard.type("café\n");
    await untilState(page, "Succeeded");
    expect(await untilShown(page, "hello")).toEqual(["key ***", "Name? café", "hello café"]);
    await about(page).getByRole("link", { name: "name.txt" }).waitFor();
  }

  test("a job runs on this machine", async () => {
    await using page = await startGreet();
    await converse(page);
    expect(await about(page).getByText("Nomad").count()).toBe(0);
  });

  test("its command runs on a host over SSH", async () => {
    await using sshd = await startSshd();
    await addHost(server.admin, sshd, "web", { secrets: ["KEY"] });
    const run = await startSsh(server.admin, ["web", "sh", "-c", files["app/scripts/greet"]]);
    await using page = await openPage(server, "admin", `/runs/${run.id}`);
    await converse(page);
    expect(sshd.logins()).toBeGreaterThan(0);
  });

  test("an admin connects a cluster that demands a client certificate, and places the folder on it", async () => {
    await using page = await openPage(server, "admin", "/settings/nomad");
    await page.getByLabel("Address").fill(nomad.address);
    await page.getByLabel("Token").fill(nomad.token);
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByText(/Nomad cannot be reached/).waitFor();

    await page.getByLabel("CA certificate").fill(nomad.trust.ca);
    await page.getByLabel("Client certificate").fill(nomad.trust.cert);
    await page.getByLabel("Client key").fill(nomad.trust.key);
    await page.getByRole("button", { name: "Save" }).click();
    await page.getByRole("row", { name: /two.*raw_exec.*Ready/ }).waitFor();

    await page.getByRole("button", { name: "New placement" }).click();
    const dialog = page.getByRole("dialog");
    await dialog.getByLabel("Folder").selectOption("app");
    await dialog.getByLabel("Runs on").selectOption("raw_exec");
    await dialog.getByLabel("Constraints").fill("node.class = one");
    await expectAccessible(page);
    await dialog.getByRole("button", { name: "Save" }).click();
    await page.getByRole("row", { name: /app.*raw_exec · 500 MHz, 512 MiB · node.class = one/ }).waitFor();
    await expectAccessible(page);
  });

  test.each(["one", "two"])("the same job runs on the client %s", async (node) => {
    await placeOn(node);
    await using page = await startGreet();
    await converse(page);
    await about(page).getByText(node, { exact: true }).waitFor();
  });

  test("a client is killed mid-run: that run says so, and the next waits with the reason until the client is back", async () => {
    await using page = await startGreet();
    await untilShown(page, "Name?");
    await nomad.clients.two.kill();
    await ended(server.admin, { id: basename(page.url()) });
    // Nomad does not know yet that the client is gone, and sends the next run there.
    const next = await server.admin.call("start_run", { folder: "app", job: "greet" });
    await untilState(page, "Interrupted");
    await page.getByText(/The connection to the Nomad node two broke off/).waitFor();
    expect((await untilShown(page, "broke off")).slice(0, 2)).toEqual(["key ***", "Name?"]);
    await expectAccessible(page);

    await using held = await openPage(server, "admin", `/runs/${next.id}`);
    const reason = held.getByText(/^Queued\. Nomad cannot place it yet: 1 node ruled out/);
    await reason.waitFor({ timeout: 90_000 });
    nomad.clients.two.restart();
    await reason.waitFor({ state: "detached", timeout: 90_000 });
    await converse(held);
  });
});
