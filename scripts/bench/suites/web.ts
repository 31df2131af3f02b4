import type { Page } from "playwright-core";
import { startBinary, type TestBinary } from "#tests/support/binary.ts";
import { closeBrowser, newPage } from "#tests/support/chromium.ts";
import { ended, startScript } from "#tests/support/runs.ts";
import { median, timeOnce } from "../measure.ts";
import { seedTasks } from "../seeds/tasks.ts";
import type { Report, Suite } from "../suite.ts";

interface Load {
  /** From the start of the navigation, in milliseconds. */
  time: number;
  /** Everything but the API's answers, as sent. */
  kilobytes: number;
}

/** Waits inside the page, frame by frame, as Playwright's own waits look too seldom. Gives the page's clock. */
async function untilText(page: Page, text: string): Promise<number> {
  const shown = (wanted: string): unknown =>
    document.body?.textContent.replaceAll("\u00a0", " ").includes(wanted) && performance.now();
  return Number(await (await page.waitForFunction(shown, text, { timeout: 120_000 })).jsonValue());
}

/** The median of five loads of a page, each with an empty cache. */
async function coldLoad(server: TestBinary, path: string, text: string): Promise<Load> {
  const loads: Load[] = [];
  for (let round = 0; round < 5; round++) {
    const page = await newPage(server, "admin");
    await page.goto(server.url + path, { waitUntil: "commit" });
    const time = await untilText(page, text);
    await page.waitForLoadState("networkidle");
    const bytes = await page.evaluate(() =>
      performance
        .getEntries()
        .filter((entry) => entry instanceof PerformanceResourceTiming)
        .filter(({ name }) => !name.includes("/api/"))
        .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0),
    );
    loads.push({ time, kilobytes: bytes / 1000 });
    await page.context().close();
  }
  return {
    time: median(loads.map(({ time }) => time)),
    kilobytes: median(loads.map(({ kilobytes }) => kilobytes)),
  };
}

async function measure(report: Report): Promise<void> {
  await using server = await startBinary({ files: { "app/scripts/build": "#!/bin/sh\n" } });
  const small = await ended(server.admin, await startScript(server.admin, "echo the end of $((1+1))"));

  const first = await coldLoad(server, "/", "Recent runs");
  report({ name: "First page load, gzipped", value: first.kilobytes, unit: "kB", goal: 180 });
  report({ name: "First page load, to the dashboard's runs", value: first.time, unit: "ms" });

  const line = "2027-01-01T00:00:00Z INFO request served in 12 ms, path=/orders status=200";
  const large = await startScript(
    server.admin,
    `yes '${line}' | head -c 500000000; echo; echo the end of $((1+1))`,
  );
  while ((await ended(server.admin, large, 0)).state === "running");
  const short = await coldLoad(server, `/runs/${small.id}`, "the end of 2");
  const long = await coldLoad(server, `/runs/${large.id}`, "the end of 2");
  report({
    name: "A run's page, to the end of a 500 MB log",
    value: long.time,
    unit: "ms",
    baseline: { name: "a one-line log", value: short.time },
  });

  const page = await newPage(server, "admin");
  await page.goto(`${server.url}/runs/${large.id}`);
  await untilText(page, "the end of 2");
  await page.getByLabel("Search the output").fill("the end");
  const search = await timeOnce(() => untilText(page, "1 line"));
  report({ name: "Searching a 500 MB log from its page", value: search, unit: "ms" });
}

/** From a click on the project in the sidebar, with the board's code not yet loaded. */
async function measureBoard(report: Report): Promise<void> {
  await using server = await startBinary();
  const owner = server.user("owner");
  const sizes = { FEW: 20, MANY: 10_000 };
  for (const [key, count] of Object.entries(sizes)) {
    const { projectId } = await server.admin.call("create_project", { name: key, key });
    seedTasks(server.db, projectId, owner.id, count);
  }

  async function open(key: string): Promise<number> {
    const times = [];
    for (let round = 0; round < 5; round++) {
      const page = await newPage(server, "admin");
      await page.goto(`${server.url}/projects`, { waitUntil: "networkidle" });
      await page.locator(`nav [href="/o/team/${key}"]`).waitFor();
      const time = await page.evaluate(async (path) => {
        const start = performance.now();
        document.querySelector<HTMLElement>(`nav [href="${path}"]`)?.click();
        while (!document.querySelector("[data-task]")) await new Promise(requestAnimationFrame);
        // A task that is queued from a frame runs once that frame is painted.
        await new Promise((resolve) => setTimeout(resolve));
        return performance.now() - start;
      }, `/o/team/${key}`);
      times.push(time);
      await page.context().close();
    }
    return median(times);
  }

  const baseline = { name: "20 cards", value: await open("FEW") };
  report({
    name: "Opening a board of 10,000 cards",
    value: await open("MANY"),
    unit: "ms",
    goal: 300,
    baseline,
  });
}

export default {
  tools: ["chromium"],
  run: (report) =>
    measure(report)
      .then(() => measureBoard(report))
      .finally(closeBrowser),
} satisfies Suite;
