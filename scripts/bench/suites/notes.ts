import { threadSpan } from "#features/notes/tables.ts";
import { startModel } from "#tests/support/agents/model.ts";
import { cleanEnv, startBinary } from "#tests/support/binary.ts";
import { openChannel } from "#tests/support/channel.ts";
import { tool } from "#tests/support/tools.ts";
import { medianTime } from "../measure.ts";
import { type Size, sizes, startSeeded } from "../seeds/instance.ts";
import type { Report, Suite } from "../suite.ts";

const everything = { mention: "*", state: "all" };

async function listTimes(size: Size): Promise<Record<string, number>> {
  await using server = await startSeeded(size);
  const agent = server.user("agent");
  const limited = server.user("limited", { folders: ["f7", "none"] });
  const mcp = await agent.mcp();

  async function slowest(caller: typeof agent, name: string, filters: object[]): Promise<number> {
    const times = [];
    for (const filter of filters) times.push(await medianTime(30, () => caller.call(name, filter)));
    return Math.max(...times);
  }
  const states = ["all", "open", "done", "failed"];
  const filters = ["*", "user1", "admin"].flatMap((mention) => states.map((state) => ({ mention, state })));
  const deep = filters.map((filter) => ({ ...filter, cursor: String((sizes[size].notes / 2) * threadSpan) }));
  const searches = ["rollback", "service42", "rel che", "nothing"].map((search) => ({ search }));
  const slowestSearch = async (search: string): Promise<number> =>
    Math.max(
      await slowest(
        agent,
        "list_notes",
        filters.map((filter) => ({ ...filter, search })),
      ),
      await slowest(limited, "list_prompt_threads", [{ search }]),
    );
  return {
    "list_notes over MCP": await medianTime(300, () => mcp.tool("list_notes")),
    "list_notes, slowest filter": await slowest(agent, "list_notes", [...filters, ...deep]),
    "Prompts, slowest filter": await slowest(limited, "list_prompt_threads", [
      {},
      { folder: "f7" },
      { folder: "none" },
    ]),
    "Search of the board": await slowest(
      agent,
      "list_notes",
      searches.map((search) => ({ ...everything, ...search })),
    ),
    "Search, slowest filter": await slowestSearch("rollback"),
    "Search for a word in nearly every note, slowest filter": await slowestSearch("deploy"),
    "Search for the start of 5,000 words, slowest filter": await slowestSearch("servi"),
    "Search for five words in nearly every note, slowest filter": await slowestSearch(
      "please deploy the release once",
    ),
  };
}

async function lists(report: Report): Promise<void> {
  const [small, large] = [await listTimes("small"), await listTimes("large")];
  for (const [name, value] of Object.entries(large)) {
    const baseline = { name: "1,000 notes", value: small[name] ?? Number.NaN };
    report({
      name: `${name}, at 100,000 notes`,
      value,
      unit: "ms",
      goal: name.startsWith("list_notes") ? 2 : 10,
      baseline,
    });
  }
}

async function channel(report: Report): Promise<void> {
  await using server = await startBinary();
  let arrival = Promise.withResolvers<void>();
  using _ = await openChannel(server.url, server.user("agent").token, () => arrival.resolve());
  const value = await medianTime(200, () => {
    arrival = Promise.withResolvers();
    return Promise.all([server.admin.call("post_note", { body: "@agent tidy up" }), arrival.promise]);
  });
  const stored = await medianTime(200, () => server.admin.call("post_note", { body: "@admin tidy up" }));
  report({
    name: "A note, posted to the channel's stdout",
    value,
    unit: "ms",
    goal: 20,
    baseline: { name: "posting alone", value: stored },
  });
}

async function prompt(report: Report): Promise<void> {
  await using model = startModel(() => "ok");
  await using server = await startBinary({ env: model.env });
  const options = { cwd: server.workspace, env: cleanEnv(model.env), stdout: "ignore" } as const;
  const bare = await medianTime(10, async () => {
    if ((await Bun.spawn([tool("claude"), "-p", "hello"], options).exited) !== 0)
      throw new Error("claude failed");
  });
  const value = await medianTime(10, async () => {
    const { state, error } = await server.admin.call("ask_prompt", { prompt: "hello", wait: 60 });
    if (state !== "ok") throw new Error(error);
  });
  report({
    name: "ask_prompt with an instant model, asked to answered",
    value,
    unit: "ms",
    baseline: { name: "claude -p alone", value: bare },
  });
}

export default {
  tools: ["claude"],
  async run(report): Promise<void> {
    await lists(report);
    await channel(report);
    await prompt(report);
  },
} satisfies Suite;
