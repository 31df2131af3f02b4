import { operations } from "#catalog.ts";
import { Users } from "#features/users/users.ts";
import { binaryPath, startBinary, type TestBinary } from "#tests/support/binary.ts";
import { Caller } from "#tests/support/caller.ts";
import { median, medianTime, requestRate } from "../measure.ts";
import { type Size, startSeeded } from "../seeds/instance.ts";
import type { Report, Suite } from "../suite.ts";
import { mcpHeaders, whoami } from "./server.ts";

async function turnOnMetrics({ url, admin }: TestBinary): Promise<Caller> {
  return Caller.bearer(url, (await admin.call("create_metrics_token")).token);
}

/** With a series for every route and tool, which is more than an instance in use has. */
async function scrapeTime(size: Size): Promise<number> {
  await using server = await startSeeded(size);
  const scraper = await turnOnMetrics(server);
  const { client } = await server.user("caller", { mcp: true }).mcp();
  for (const { name, tool } of operations) {
    await server.anonymous.request(name);
    if (tool) await client.callTool({ name, arguments: { unknown: true } });
  }
  const scrape = async (): Promise<string> => (await scraper.fetch("/metrics")).text();
  if (!(await scrape()).includes('tool="whoami"')) throw new Error("the scrape failed");
  return await medianTime(100, scrape);
}

async function toolCalls(report: Report): Promise<void> {
  // After start-up, the log goes down a pipe to a reader that keeps nothing.
  const command = [
    "bash",
    "-c",
    'exec "$0" "$@" 2> >(sed "/serving/q" >&2; cat >/dev/null)',
    await binaryPath(),
  ];
  await using plain = await startBinary({ command });
  await using counting = await startBinary({ command });
  await using logging = await startBinary({ command, env: { TASK_UI_LOG: "json" } });
  await turnOnMetrics(counting);

  // In turns, so that a drift of the machine's speed meets all alike.
  const rates = new Map([plain, counting, logging].map((server) => [server, [] as number[]]));
  for (let round = 0; round < 3; round++) {
    for (const [server, seen] of rates) {
      const { headers } = server.user("agent", { role: "runner", mcp: true });
      seen.push(await requestRate(`${server.url}/api/mcp`, { ...mcpHeaders, ...headers }, whoami));
    }
  }
  const rateOf = (server: TestBinary): number => median(rates.get(server) ?? []);
  for (const [what, server] of Object.entries({ metrics: counting, "JSON logs": logging })) {
    report({
      name: `\`tools/call\` with ${what} on`,
      value: rateOf(server),
      unit: "calls/s",
      goal: 5000,
      baseline: { name: "off", value: rateOf(plain) },
    });
  }
}

async function manyUsers(report: Report): Promise<void> {
  await using server = await startBinary();
  const users = new Users(server.db, server.dataDir);
  server.db.atomically(() => {
    for (let index = 0; index < 5000; index++) users.add(`user${index}`, null);
  });
  const reads = [
    ["a page", "list_users", { limit: 500 }],
    ["a search that finds one", "list_users", { limit: 100, search: "r4999" }],
    ["every name, for a picker", "list_user_names", {}],
  ] as const;
  for (const [what, operation, input] of reads) {
    const value = await medianTime(50, async () => (await server.admin.request(operation, input)).bytes());
    report({ name: `5,000 users: ${what}`, value, unit: "ms", goal: 10 });
  }
}

export default {
  tools: ["wrk"],
  async run(report): Promise<void> {
    await manyUsers(report);
    await toolCalls(report);
    report({
      name: "A scrape of the large instance, with every route and tool used",
      value: await scrapeTime("large"),
      unit: "ms",
      goal: 10,
      baseline: { name: "the small one", value: await scrapeTime("small") },
    });
  },
} satisfies Suite;
