import { expect, test } from "bun:test";
import type { Page } from "playwright-core";
import { startBinary } from "#tests/support/binary.ts";
import { expectAccessible, openPage } from "#tests/support/browser.ts";
import { Caller } from "#tests/support/caller.ts";
import { clientSecret, startProvider } from "#tests/support/identity-provider.ts";
import { startBehindNginx } from "#tests/support/nginx.ts";
import { password } from "#tests/support/people.ts";
import { lacks } from "#tests/support/tools.ts";

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).last().click();

async function atProvider(page: Page, account: string) {
  await page.getByLabel("Account", { exact: true }).fill(account);
  await press(page, "Continue");
}

test.skipIf(lacks("chromium", "nginx"))(
  "behind nginx at /ops, an admin sets up the provider and someone signs in to the page they asked for",
  async () => {
    await using proxy = await startBehindNginx({}, "stripped");
    const { link, server } = proxy;
    const site = { url: link, signIn: server.signIn };
    using provider = await startProvider(link);
    provider.accounts.ana = { preferred_username: "ana", groups: ["cn=Dev Team,ou=groups"] };

    await using admin = await openPage(site, "admin", "/settings/sign-in");
    await admin.getByText(`${link}/sso/callback`).waitFor();
    await admin.getByLabel("Issuer").fill(provider.issuer);
    await admin.getByLabel("Client ID").fill("task-ui");
    await admin.getByLabel("Client secret").fill(clientSecret);
    await admin.getByLabel("Runner groups").fill("ops\n\n cn=Dev Team,ou=groups \n");
    await admin.getByLabel("Provider's name").fill("Team ID");
    await press(admin, "Turn on");
    await admin.getByText("The provider answers").waitFor();
    // Saving again keeps the secret, which the form no longer has.
    await press(admin, "Save");

    await using page = await openPage(site, null, "/runs?state=failed");
    await page.getByText("or with a password").waitFor();
    await expectAccessible(page);
    await press(page, "Sign in with Team ID");
    const callback = page.waitForRequest(/\/sso\/callback\?/);
    await atProvider(page, "ana");
    await page.waitForURL(`${link}/runs?state=failed`);
    await page.getByRole("heading", { name: "Runs", level: 1 }).waitFor();
    const cookies = (await page.context().cookies()).filter(({ name }) => name.startsWith("task_ui"));
    expect(cookies).toMatchObject(Array(2).fill({ path: "/ops", httpOnly: true }));

    await page.goto((await callback).url());
    await page.getByText("a replay is refused").waitFor();

    await admin.getByRole("link", { name: "ana" }).waitFor();
    await expectAccessible(admin);
    await admin.getByRole("link", { name: "Users", exact: true }).click();
    await admin.getByRole("row", { name: /ana SSO Runner/ }).waitFor();

    // The provider would send the browser back to a host that lacks this one's cookie.
    await using direct = await openPage(server, null, "/");
    await press(direct, "Sign in with Team ID");
    await direct.getByText(`works only at ${link}`).waitFor();
  },
);

test.skipIf(lacks("chromium"))(
  "a local user links their account, at the door or from their profile",
  async () => {
    await using server = await startBinary();
    using provider = await startProvider(server.url);
    await server.admin.call("set_sso_settings", { ...provider.settings, viewerGroups: ["staff"] });
    provider.accounts.ana = { preferred_username: "ana", groups: ["staff"] };
    const { id } = server.user("ana");

    await using page = await openPage(server, null, "/settings/profile");
    await press(page, "Sign in with single sign-on");
    await atProvider(page, "ana");
    await page.getByText("There is already a user ana").waitFor();
    await expectAccessible(page);
    await page.getByLabel("Password").fill(password);
    // The provider remembers who this is, and asks nothing more.
    await press(page, "Link and sign in");
    await page.getByText(provider.issuer).waitFor();
    await expectAccessible(page);
    expect(await server.admin.call("get_user", { user: "ana" })).toMatchObject({ id, sso: "linked" });

    await using admin = await openPage(server, "admin", "/settings/profile");
    await press(admin, "Link account");
    await admin.getByLabel("Current password").fill(password);
    await press(admin, "Continue");
    await atProvider(admin, "root");
    await admin.getByText(provider.issuer).waitFor();
    await press(admin, "Remove password");
    await admin.getByRole("alertdialog").getByRole("button", { name: "Remove password" }).click();
    await admin.getByText("the last admin who has a password").waitFor();
  },
);

test.skipIf(lacks("chromium"))(
  "an admin turns metrics on, sees a scrape arrive, and turns them off",
  async () => {
    await using server = await startBinary();
    await using page = await openPage(server, "admin", "/settings/monitoring");
    await press(page, "Turn on");
    const scraper = Caller.bearer(server.url, await page.getByText(/^tui_/).innerText());
    await page.getByText("None yet").waitFor();
    expect(await (await scraper.fetch("/metrics")).text()).toContain("task_ui_runs{");
    await expectAccessible(page);
    await page.getByText("None yet").waitFor({ state: "detached" });

    await press(page, "Turn off");
    await page.getByRole("alertdialog").getByRole("button", { name: "Turn off" }).click();
    await page.getByRole("button", { name: "Turn on" }).waitFor();
    expect((await scraper.fetch("/metrics")).status).toBe(404);
  },
);
