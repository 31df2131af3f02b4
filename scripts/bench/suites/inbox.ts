import type { Caller } from "#tests/support/caller.ts";
import { medianTime } from "../measure.ts";
import { projectKey, type Size, startSeeded } from "../seeds/instance.ts";
import { wordOf } from "../seeds/tasks.ts";
import type { Suite } from "../suite.ts";

const queries = {
  "common words": ["deploy", "job", "build", "failed", wordOf(1), `${wordOf(1)} ${wordOf(2)}`, "the release"],
  "rare words": ["service4242", "f777 job3", "w777", "killed", wordOf(15_000), `${projectKey}-1999`],
  "absent words": ["nothing", `${wordOf(1)} nothing`, "deploy why", "a b c d e f g h i j"],
  "one or two letters": ["a", "f", "s", "1", "ba", "se"],
  "five or ten of the commonest words": [5, 10].map((length) =>
    Array.from({ length }, (_, rank) => wordOf(rank + 1)).join(" "),
  ),
  "the start of many words": ["serv", "servi", "service4", wordOf(1).slice(0, 5)],
  punctuation: [
    "f7/job3",
    `${wordOf(1)}-${wordOf(2)}`,
    '"*:(-^',
    "deploy, the (release)!",
    "%_%",
    "c++ a.b/c",
  ],
};

async function slowest(caller: Caller, name: string, inputs: object[]): Promise<number> {
  const times = [];
  for (const input of inputs) times.push(await medianTime(20, () => caller.call(name, input)));
  return Math.max(...times);
}

/** By row, the time and its goal. */
async function times(size: Size): Promise<Map<string, [number, number]>> {
  await using server = await startSeeded(size);
  const asker = server.user("asker", { role: "runner" });
  for (const folder of ["f1", "f3", "f6", "f7", "f9"]) {
    await server.admin.call("update_folder_settings", { folder, approval: true });
    for (const job of ["build", "test", "lint", "deploy", "docs", "release"])
      await asker.call("start_run", { folder, job });
  }

  const rows = new Map<string, [number, number]>();
  const callers = { "an admin": server.user("agent"), "a limited user": server.user("limited") };
  for (const [who, caller] of Object.entries(callers)) {
    for (const [kind, typed] of Object.entries(queries)) {
      const inputs = typed.map((query) => ({ query }));
      rows.set(`Search as ${who}, slowest with ${kind}`, [await slowest(caller, "search", inputs), 30]);
    }
    rows.set(`The inbox of ${who}`, [await slowest(caller, "get_inbox", [{}, { limit: 20 }]), 10]);
  }
  return rows;
}

export default {
  async run(report): Promise<void> {
    const [small, large] = [await times("small"), await times("large")];
    for (const [name, [value, goal]] of large) {
      const baseline = { name: "the small instance", value: small.get(name)?.[0] ?? Number.NaN };
      report({ name, value, unit: "ms", goal, baseline });
    }
  },
} satisfies Suite;
