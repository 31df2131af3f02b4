// Writes the README's picture: the compiled binary's demo, in Chromium.
import { join } from "node:path";
import { closeBrowser, newPage } from "#tests/support/chromium.ts";
import { runDemo } from "#tests/support/demo.ts";
import { removeTempDirs } from "#tests/support/files.ts";
import { root } from "./build.ts";

try {
  await using demo = await runDemo();
  const admin = await demo.signIn("admin");
  const [deploy] = (await admin.call("list_runs", { job: "deploy", limit: 1 })).runs;
  const page = await newPage(demo, "admin", { theme: "light", scale: 2 });
  await page.setViewportSize({ width: 1360, height: 772 });
  await page.goto(deploy.url);
  await page.getByText("[y/N]").waitFor();
  await page
    .getByText(/^[2-5]\ds$/)
    .first()
    .waitFor({ timeout: 60_000 });
  await page.screenshot({ path: join(root, "docs/screenshot.png") });
} finally {
  await closeBrowser();
  removeTempDirs();
}
