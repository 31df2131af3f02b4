import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import { startBinary } from "#tests/support/binary.ts";
import { git, repository } from "#tests/support/git.ts";
import { ended, untilOutput } from "#tests/support/runs.ts";

const server = await startBinary({
  files: {
    "app/atkins.yml": `
vars: {word: $(echo hush)-hush}
jobs:
  ask: {interactive: true, run: 'echo "name?"; read name; echo "hello $name"'}
  serve:
    steps:
      - defer: echo "cleaned" "up"
      - ': $\{{ word }}; echo "listening" "as" $$ "now"; sleep 300; :'
`,
  },
});
afterAll(() => server[Symbol.asyncDispose]());
const { admin } = server;

test("the git skill runs over MCP in a fresh checkout, and pulls only what fast-forwards", async () => {
  const origin = repository();
  const checkout = join(server.workspace, "checkout");
  git(origin, "clone", ".", checkout);
  const { tool } = await server.user("agent", { role: "runner", mcp: true }).mcp();
  const run = (job) => tool("run_job", { folder: "checkout", job, wait: 50 });

  expect(await run("@git:status")).toMatchObject({
    state: "ok",
    output: expect.stringContaining("On branch main"),
  });
  git(origin, "commit", "--allow-empty", "-m", "Second");
  for (const job of ["@git:fetch", "@git:diff", "@git:pull"]) expect((await run(job)).state).toBe("ok");
  expect((await run("@git:log")).output).toContain("Second");

  for (const dir of [origin, checkout]) git(dir, "commit", "--allow-empty", "-m", dir);
  expect((await run("@git:pull")).state).toBe("failed");
});

test("an interactive job reads the keyboard", async () => {
  const run = await admin.call("start_run", { folder: "app", job: "ask" });
  await untilOutput(admin, run, "\nname?");
  const { ws } = await admin.socket("watch_terminal", { id: run.id });
  ws.send(Buffer.from("you\r"));
  expect(await ended(admin, run)).toMatchObject({
    state: "ok",
    output: expect.stringContaining("hello you"),
  });
  ws.close();
});

test("a filled-in step is not in its shell's arguments, and Stop leaves time for deferred steps", async () => {
  const run = await admin.call("start_run", { folder: "app", job: "serve" });
  const { output } = await untilOutput(admin, run, "listening as");
  const commandLine = await Bun.file(`/proc/${/as (\d+) now/.exec(output)[1]}/cmdline`).text();
  expect(commandLine).toStartWith("bash");
  expect(commandLine).not.toContain("hush");
  await admin.call("stop_run", { id: run.id });
  expect(await ended(admin, run)).toMatchObject({
    state: "stopped",
    output: expect.stringContaining("cleaned up"),
  });
});
