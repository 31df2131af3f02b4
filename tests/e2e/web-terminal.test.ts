import { afterAll, beforeAll, expect, test } from "bun:test";
import { startBinary, type TestBinary } from "#tests/support/binary.ts";
import { expectAccessible, openPage } from "#tests/support/browser.ts";
import { ended, startScript, untilOutput } from "#tests/support/runs.ts";
import { terminalRows, untilShown, untilState } from "#tests/support/terminal.ts";
import { until } from "#tests/support/until.ts";

const files = {
  "app/scripts/greet":
    '#!/bin/sh\necho first\nprintf "Name? "; read name\necho "hello $name"\nprintf "Bye? "; read _\necho last\n',
};

let server: TestBinary;
beforeAll(async () => {
  server = await startBinary({ files });
  server.user("viewer");
});
afterAll(() => server[Symbol.asyncDispose]());

test("runs a job, answers its prompt, and loses nothing to a reload or a crash of the server", async () => {
  await using page = await openPage(server, "admin", "/folders/app");
  await page.getByRole("button", { name: "Run greet" }).click();
  await untilShown(page, "Name?");
  await page.keyboard.type("café\n");
  await untilShown(page, "Bye?");

  await page.reload();
  expect(await untilShown(page, "Bye?")).toEqual(["first", "Name? café", "hello café", "Bye?"]);
  await expectAccessible(page);

  await server.crash(async () => {
    await page.getByText("The server cannot be reached").waitFor();
    await page.getByText("Reconnecting", { exact: true }).waitFor();
  });
  await page.getByText("Type to answer").waitFor();
  await page.keyboard.type("yes\n");
  await untilState(page, "Succeeded");
  expect(await untilShown(page, "last")).toEqual(["first", "Name? café", "hello café", "Bye? yes", "last"]);
  await page.getByText("The server cannot be reached").waitFor({ state: "hidden" });
});

test("the starter sizes the terminal, and a viewer on a phone neither sizes it nor types", async () => {
  const run = await startScript(server.admin, 'while read line; do echo "$line: $(stty size)"; done');
  await using page = await openPage(server, "admin", `/runs/${run.id}`);
  async function size(label: string) {
    await page.keyboard.type(`${label}\n`);
    return (await untilShown(page, `${label}: `)).at(-1)?.split(": ")[1] ?? "";
  }
  await page.getByText("Type to answer").waitFor();
  const wide = await size("one");
  expect(wide.split(" ")[0]).toBe(String(await page.locator(".xterm-rows > div").count()));

  await using viewer = await openPage(server, "viewer", `/runs/${run.id}`, { phone: true });
  await untilShown(viewer, "one: ");
  await viewer.locator(".xterm").click();
  await viewer.keyboard.type("intruder\n");
  expect(await size("two")).toBe(wide);
  expect((await untilShown(viewer, "two: ")).join()).not.toContain("intruder");

  await page.setViewportSize({ width: 1200, height: 600 });
  let attempt = 0;
  await until(async () => (await size(`again${attempt++}`)) !== wide);
});

test("a question in old output is not answered again as typing", async () => {
  const run = await startScript(
    server.admin,
    String.raw`printf '\033[6n\033[cready\n'; read line; printf 'got %q\n' "$line"`,
  );
  await untilOutput(server.admin, run, "ready");
  await using page = await openPage(server, "admin", `/runs/${run.id}`);
  await untilShown(page, "ready");
  await page.keyboard.type("x\n");
  expect(await untilShown(page, "got")).toContain("got x");
});

test("a split character, a bad byte and `clear` show the same live and replayed", async () => {
  const run = await startScript(
    server.admin,
    String.raw`printf 'gone\n\033[H\033[2J\033[3J\303'; read -s _; printf '\251 \377 end'`,
  );
  await using page = await openPage(server, "admin", `/runs/${run.id}`);
  await page.getByText("Waiting for output").waitFor({ state: "hidden" });
  await page.getByText("Type to answer").waitFor();
  await page.keyboard.press("Enter");
  expect(await untilShown(page, "end")).toEqual(["é \ufffd end"]);
  await untilState(page, "Succeeded");
  await page.keyboard.press("Shift+PageUp");
  await untilShown(page, "gone");

  await page.getByRole("button", { name: "Replay" }).click();
  await page.getByRole("button", { name: "Play", exact: true }).waitFor();
  expect(await untilShown(page, "end")).toEqual(["é \ufffd end"]);
  await expectAccessible(page);
  await page.getByRole("slider").press("Home");
  await until(async () => !(await terminalRows(page)).join().includes("end"));
});

test("a long log opens at its end, pages back without a hole, and is searched and downloaded whole", async () => {
  const run = await startScript(server.admin, "seq -f 'line %.0f.' 400000");
  await ended(server.admin, run);
  await using page = await openPage(server, "viewer", `/runs/${run.id}`);
  const numbers = async () => (await terminalRows(page)).map((row) => Number(/\d+/.exec(row)));
  async function step(name: string) {
    // It changes once a page is written and scrolled to, which the next frame shows.
    const span = async () => String(await page.getByText(/ to .+ of /).allTextContents());
    const before = await span();
    await page.getByRole("button", { name, exact: true }).click();
    await until(async () => (await span()) !== before);
    await page.evaluate(
      () => new Promise((shown) => requestAnimationFrame(() => requestAnimationFrame(shown))),
    );
    return numbers();
  }
  await untilShown(page, "line 400000.");
  const earlier = await step("Earlier output");
  expect((await step("Later"))[0]).toBe(Number(earlier.at(-1)) + 1);
  expect((await step("Start"))[0]).toBe(1);

  await page.keyboard.press("/");
  await page.keyboard.type("E 123456.");
  await page.getByText("1 line", { exact: true }).waitFor();
  await page.keyboard.press("Enter");
  await untilShown(page, "line 123456.");
  await expectAccessible(page);
  await page.reload();
  await untilShown(page, "line 123456.");

  const download = page.waitForEvent("download");
  await page.getByRole("button", { name: "Download" }).click();
  await page.getByRole("menuitem", { name: "Download as text" }).click();
  expect((await Bun.file(await (await download).path()).text()).split("\n")).toHaveLength(400_001);
});

test("paging steps over the part of a log that its cap left out", async () => {
  await server.admin.call("update_run_settings", { recordingCap: 2 ** 20 });
  const run = await startScript(server.admin, "seq -f 'line %.0f.' 400000");
  await ended(server.admin, run);
  const rangeEnd = async (range: string) =>
    (await server.admin.fetch(`/api/runs/${run.id}/output`, { headers: { range } })).headers.get(
      "content-range",
    );
  const gapStart = Number(/-(\d+)/.exec(String(await rangeEnd("bytes=0-")))?.[1]) + 1;
  const gapEnd = Number(/\d+/.exec(String(await rangeEnd(`bytes=${gapStart}-`))));
  const lastNumber = () => until(async () => Number(/\d+/.exec((await terminalRows(page)).at(-2) ?? "")));

  await using page = await openPage(server, "viewer", `/runs/${run.id}?from=${gapStart}`);
  expect(await lastNumber()).toBeGreaterThan(300_000);
  await page.getByText("past the recording cap").waitFor();
  await page.goto(`${server.url}/runs/${run.id}?before=${gapEnd}`);
  expect(await lastNumber()).toBeLessThan(100_000);
});

test("Enter Shell opens a shell in the folder, for admins alone", async () => {
  await using page = await openPage(server, "admin", "/folders/app");
  await page.getByRole("button", { name: "Enter Shell" }).click();
  await page.getByText("Type to answer").waitFor();
  await page.keyboard.type('echo "in $(basename "$PWD")"; exit\n');
  await untilShown(page, "in app");
  await untilState(page, "Succeeded");

  await using viewer = await openPage(server, "viewer", new URL(page.url()).pathname);
  await viewer.getByText("There is no run").waitFor();
});

test("on a phone a finger scrolls back, and a button sends Ctrl C", async () => {
  const run = await startScript(
    server.admin,
    "seq 200; trap 'echo interrupted; exit' INT; echo ready; read _",
  );
  await using page = await openPage(server, "admin", `/runs/${run.id}`, { phone: true });
  const [top] = await untilShown(page, "ready");
  const input = await page.context().newCDPSession(page);
  const touch = (type: string, y?: number) =>
    input.send("Input.dispatchTouchEvent", { type, touchPoints: y ? [{ x: 26, y }] : [] });
  await touch("touchStart", 200);
  for (const y of [240, 300, 360, 420]) await touch("touchMove", y);
  await touch("touchEnd");
  await until(async () => Number((await terminalRows(page))[0]) < Number(top) - 9);

  await page.getByRole("button", { name: "Ctrl C" }).tap();
  await untilShown(page, "interrupted");
});

test("the page answers during a flood, and then shows how it ended", async () => {
  const run = await startScript(
    server.admin,
    "trap 'wait; echo; echo calm; exit' TERM; head -c 5000000 /dev/zero | tr '\\0' x; yes flood & wait",
  );
  await using page = await openPage(server, "admin", `/runs/${run.id}`);
  await untilShown(page, "flood");
  await page.getByRole("link", { name: "Dashboard" }).click();
  await page.locator("pre").getByText("flood").waitFor();
  await page.goBack();
  await untilShown(page, "flood");
  await page.getByRole("button", { name: "Stop" }).click();
  await untilState(page, "Stopped");
  await untilShown(page, "calm");
  await page.getByRole("button", { name: "Earlier output" }).waitFor();
});

test("a run that waited in the queue still gets its viewer's size", async () => {
  await startScript(server.admin, "sleep 300");
  await server.admin.call("update_run_settings", { slots: 1 });
  const run = await startScript(server.admin, 'while sleep 0.1; do echo "rows $(stty size)"; done');
  await using page = await openPage(server, "admin", `/runs/${run.id}`);
  await untilState(page, "Queued");
  await page.getByText("Waiting for output").waitFor();
  await server.admin.call("update_run_settings", { slots: 20 });
  await untilState(page, "Running");
  await until(async () => {
    const rows = await page.locator(".xterm-rows > div").count();
    return (await terminalRows(page)).some((row) => row.startsWith(`rows ${rows} `) && !row.endsWith(" 120"));
  });
});
