import { describe, expect, test } from "bun:test";
import { openPage } from "#tests/support/browser.ts";
import { Caller } from "#tests/support/caller.ts";
import { writeFiles } from "#tests/support/files.ts";
import { startBehindNginx } from "#tests/support/nginx.ts";
import { password } from "#tests/support/people.ts";
import { untilOutput } from "#tests/support/runs.ts";
import { untilShown, untilState } from "#tests/support/terminal.ts";
import { lacks } from "#tests/support/tools.ts";
import { until } from "#tests/support/until.ts";

const files = {
  "app/scripts/quiet": "#!/bin/sh\necho a; sleep 90; echo b\n",
  "app/scripts/steps": "#!/bin/sh\necho one\nuntil [ -e go ]; do sleep 0.1; done\necho two\nread word\n",
};
const timeLimit = 240_000;

// Side by side, so that the file takes no longer than its silence.
describe.skipIf(lacks("nginx")).concurrent.each(["kept", "stripped"])(
  "behind nginx with the prefix %s",
  (prefix) => {
    test(
      "a socket and a waiting tool call outlast 90 s of silence",
      async () => {
        await using proxy = await startBehindNginx(files, prefix);
        const agent = Caller.bearer(
          proxy.link,
          proxy.server.user("bot", { role: "runner", mcp: true }).token,
        );
        const person = Caller.bearer(proxy.link, proxy.server.admin.token);
        const { client, tool } = await agent.mcp();
        const { id, url } = await tool("run_job", { folder: "app", job: "quiet" });
        expect(url).toBe(`${proxy.link}/runs/${id}`);

        const terminal = await person.socket("watch_terminal", { id });
        await until(() => terminal.bytes().toString() === "a\r\n");
        // The client gives up after a minute, unless the progress passes the proxy as it is sent.
        const { content } = await client.callTool(
          { name: "get_run", arguments: { id, wait: 200 } },
          undefined,
          {
            resetTimeoutOnProgress: true,
            onprogress() {},
          },
        );
        expect(JSON.parse(content[0].text)).toMatchObject({ state: "ok", output: "a\nb" });
        await terminal.closed;
        expect(terminal.bytes().toString()).toBe("a\r\nb\r\n");
      },
      timeLimit,
    );

    test(
      "everything keeps the path, a dropped stream resumes, and more tabs load",
      async () => {
        await using proxy = await startBehindNginx(files, prefix);
        const { server, link } = proxy;
        await using page = await openPage({ ...server, url: link }, null, "");
        page.context().setDefaultTimeout(timeLimit);
        await page.getByLabel("User name").fill("admin");
        await page.getByLabel("Password").fill(password);
        await page.keyboard.press("Enter");
        await page.getByRole("link", { name: "app", exact: true }).first().click();
        expect((await page.context().cookies()).map(({ path }) => path)).toEqual(["/ops", "/ops"]);

        await page.getByRole("button", { name: "Run steps" }).click();
        await untilShown(page, "one");
        const [run] = (await server.admin.call("list_runs")).runs;
        expect(page.url()).toBe(`${link}/runs/${run.id}`);
        await page.reload();
        await untilShown(page, "one");
        const links = await page.locator("a[href]").evaluateAll((all) => all.map(({ href }) => href));
        expect(links.filter((href) => !href.startsWith(link))).toEqual([]);
        expect(proxy.paths().filter((path) => !path.startsWith("/ops"))).toEqual([]);

        const resumed = page.waitForEvent("websocket", (socket) => socket.url().includes("offset=5"));
        await proxy.drop(async () => {
          writeFiles(server.workspace, { "app/go": "" });
          await untilOutput(server.admin, run, "two");
        });
        await resumed;
        expect(await untilShown(page, "two")).toEqual(["one", "two"]);

        const tabs = [page];
        // A browser has six connections to a host, whatever the proxy does with the prefix.
        while (tabs.length < (prefix === "kept" ? 7 : 2)) {
          const tab = await page.context().newPage();
          await tab.goto(page.url());
          await untilShown(tab, "two");
          tabs.push(tab);
        }
        await tabs.at(-1).keyboard.type("done\n");
        for (const tab of tabs) await untilState(tab, "Succeeded");

        await page.goto(`${link}/settings`);
        await page.waitForURL(`${link}/settings/instance`);
      },
      timeLimit,
    );
  },
);
