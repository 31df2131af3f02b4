import { expect } from "bun:test";
import type { Page } from "playwright-core";
import { newPage, type PageOptions, type Site } from "./chromium.ts";

export { screenshot } from "./chromium.ts";

/**
 * Opens a page of a server from `startBinary`, signed in as `user` (null for nobody). Use it with
 * `await using`: closing it fails the test if a script threw or the content security policy was broken.
 */
export async function openPage(server: Site, user: string | null, path: string, options: PageOptions = {}) {
  const page = await newPage(server, user, options);
  const problems: string[] = [];
  // A refused request is the page's to handle, and leaving a page cuts off the code that it still loads.
  const request = /^(Failed to load resource|WebSocket connection|TypeError: Failed to fetch dynamically)/;
  const note = (problem: string) => request.test(problem) || problems.push(problem);
  page.on("pageerror", (error) => note(String(error)));
  page.on("console", (message) => message.type() === "error" && note(message.text()));
  await page.goto(server.url + path);
  return Object.assign(page, {
    problems,
    async [Symbol.asyncDispose]() {
      await page.context().close();
      expect(problems).toEqual([]);
    },
  });
}

const axeScript = Bun.file(Bun.resolveSync("axe-core/axe.min.js", import.meta.dir));

/** Fails on what axe rates serious or critical, in the light and the dark theme. */
export async function expectAccessible(page: Page) {
  if (!(await page.evaluate("'axe' in window"))) {
    const session = await page.context().newCDPSession(page);
    await session.send("Runtime.evaluate", { expression: await axeScript.text() });
  }
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    // Only the colours differ between the two.
    const rules = colorScheme === "dark" ? { runOnly: ["color-contrast", "link-in-text-block"] } : {};
    const found = await page.evaluate(async (rules) => {
      const { violations } = await axe.run({ resultTypes: ["violations"], ...rules });
      return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}\n${node.failureSummary}`));
    }, rules);
    expect(found, `in the ${colorScheme} theme`).toEqual([]);
  }
}
