import { join } from "node:path";
import { binaryPath, cleanEnv, startBinary } from "#tests/support/binary.ts";
import { median, medianTime, requestRate, residentMemory, timeOnce } from "../measure.ts";
import type { Report, Suite } from "../suite.ts";

export const mcpHeaders = {
  "content-type": "application/json",
  accept: "application/json, text/event-stream",
};
export const whoami = JSON.stringify({
  jsonrpc: "2.0",
  id: 1,
  method: "tools/call",
  params: { name: "whoami", arguments: {} },
});

async function firstLine(stream: ReadableStream<Uint8Array>): Promise<string> {
  return new TextDecoder().decode((await stream.getReader().read()).value).trim();
}

async function startUp(report: Report): Promise<void> {
  await using server = await startBinary();
  const times: number[] = [];
  for (let round = 0; round < 15; round++) {
    let down = 0;
    await server.crash(() => {
      down = performance.now();
    });
    await (await fetch(`${server.url}/healthz`)).text();
    times.push(performance.now() - down);
  }

  const floors: number[] = [];
  let floorMemory = 0;
  for (let round = 0; round < 15; round++) {
    const source =
      'console.log(Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() }).url.href)';
    const start = performance.now();
    await using bare = Bun.spawn([process.execPath, "-e", source]);
    await fetch(await firstLine(bare.stdout));
    floors.push(performance.now() - start);
    floorMemory = residentMemory(bare.pid);
  }

  const name = "an empty Bun server";
  report({
    name: "Start to ready",
    value: median(times),
    unit: "ms",
    goal: 120,
    baseline: { name, value: median(floors) },
  });
  await Bun.sleep(3000);
  report({
    name: "Idle memory",
    value: residentMemory(server.pid()),
    unit: "MiB",
    goal: 65,
    baseline: { name, value: floorMemory },
  });
}

async function commandLine(report: Report): Promise<void> {
  const [binary, env] = [await binaryPath(), cleanEnv()];
  report({
    name: "`task-ui --version`",
    value: await medianTime(40, () => Bun.spawnSync([binary, "--version"], { env })),
    unit: "ms",
    goal: 10,
    baseline: {
      name: "`task --version`",
      value: await medianTime(40, () => Bun.spawnSync(["task", "--version"], { env })),
    },
  });
}

async function toolCalls(report: Report): Promise<void> {
  await using server = await startBinary({ files: { "app/Makefile": "build:\n" } });
  const agent = server.user("agent", { role: "runner", mcp: true });
  const call = (): Promise<string> =>
    agent
      .fetch("/api/mcp", { method: "POST", headers: mcpHeaders, body: whoami })
      .then((response) => response.text());
  report({ name: "First `tools/call` after a start", value: await timeOnce(call), unit: "ms" });
  if (!(await call()).includes("runner")) throw new Error("whoami failed");

  const value = await requestRate(`${server.url}/api/mcp`, { ...mcpHeaders, ...agent.headers }, whoami);
  await using sdk = Bun.spawn([process.execPath, join(import.meta.dir, "../baselines/sdk-server.ts")]);
  const baseline = {
    name: "the SDK's stateless server",
    value: await requestRate(await firstLine(sdk.stdout), mcpHeaders, whoami),
  };
  report({ name: "Authenticated `tools/call`", value, unit: "calls/s", goal: 5000, baseline });
}

export default {
  tools: ["wrk", "task"],
  async run(report): Promise<void> {
    await startUp(report);
    await commandLine(report);
    await toolCalls(report);
  },
} satisfies Suite;
