import { startBinary, type TestBinary } from "#tests/support/binary.ts";
import { startListener } from "#tests/support/listener.ts";
import { ended } from "#tests/support/runs.ts";
import { post, push, type Sent, settled, signed } from "#tests/support/webhooks.ts";
import { median, medianTime } from "../measure.ts";
import type { Report, Suite } from "../suite.ts";

const rounds = 40;

/** `clock` prints the wall clock in seconds, as its first act and nearly its last. */
const files = { "app/scripts/clock": '#!/bin/bash\necho "$EPOCHREALTIME"; exit $1\n' };

const wallClock = (time = performance.now()): number => performance.timeOrigin + time;

async function clockOf({ admin }: TestBinary, run: { id: string }): Promise<number> {
  return Number((await ended(admin, run)).output) * 1000;
}

const startClock = ({ admin }: TestBinary, exitCode = 0): Promise<{ id: string }> =>
  admin.call("start_run", { folder: "app", job: "clock", args: [String(exitCode)] });

/** By default about as large as GitHub's for one commit. */
const pushOf = (ref?: string, size = 8000): object => ({ ...push(ref), links: "x".repeat(size) });

async function webhooks(server: TestBinary, report: Report): Promise<void> {
  const { admin } = server;
  const hook = await admin.call("create_trigger", { sender: "github", folder: "app", job: "clock" });
  const times: Record<"answer" | "start" | "plainAnswer" | "plainStart", number[]> = {
    answer: [],
    start: [],
    plainAnswer: [],
    plainStart: [],
  };
  for (let round = 0; round < rounds; round++) {
    const request = signed(hook, pushOf());
    let sent = wallClock();
    const receipt = await post(hook, request);
    times.answer.push(wallClock() - sent);
    const [{ id }] = (await admin.call("list_runs", { limit: 1 })).runs;
    times.start.push((await clockOf(server, { id })) - sent);
    await settled(admin, hook, receipt);

    sent = wallClock();
    const run = await startClock(server);
    times.plainAnswer.push(wallClock() - sent);
    times.plainStart.push((await clockOf(server, run)) - sent);
  }
  const beside = (values: number[]) => ({ name: "POST /api/runs", value: median(values) });
  report({
    name: "Webhook to its answer, with the run stored",
    value: median(times.answer),
    unit: "ms",
    goal: 10,
    baseline: beside(times.plainAnswer),
  });
  report({
    name: "Webhook to the job's first line",
    value: median(times.start),
    unit: "ms",
    baseline: beside(times.plainStart),
  });

  const timeAnswers = (count: number, state: string, request: () => Sent): Promise<number> => {
    const requests = Array.from({ length: count * 2 }, request);
    return medianTime(count, async (index) => {
      const answer = await post(hook, requests[index] as Sent);
      if ((answer.state ?? answer.code) !== state) throw new Error(`not ${state}: ${JSON.stringify(answer)}`);
    });
  };
  const toDraft = (size?: number) => (): Sent => signed(hook, pushOf("refs/heads/draft", size));
  const forged = (): Sent => signed({ ...hook, secret: "another" }, pushOf());
  for (const [name, count, state, request] of [
    ["Webhook that a filter ignores", 200, "ignored", toDraft()],
    ["The same, of 5 MB", 5, "ignored", toDraft(5_000_000)],
    ["Webhook with a bad signature", 200, "unauthorized", forged],
  ] as const)
    report({ name, value: await timeAnswers(count, state, request), unit: "ms" });
}

async function notifications(server: TestBinary, report: Report): Promise<void> {
  using listener = startListener();
  using silent = startListener(() => new Promise(() => {}));
  const add = (address: string): Promise<unknown> =>
    server.admin.call("create_receiver", { name: "team", kind: "slack", address });

  /** A pass between the failures, or all but the first would be folded. */
  async function timeFailures(): Promise<number> {
    const times = [];
    for (let round = 0; round < rounds; round++) {
      const count = listener.heard.length;
      const failedAt = await clockOf(server, await startClock(server, 1));
      times.push(wallClock((await listener.until(count + 1))[count]?.at) - failedAt);
      await clockOf(server, await startClock(server));
      await listener.until(count + 2);
    }
    return median(times);
  }

  await add(listener.url);
  const alone = await timeFailures();
  report({ name: "A job's failure to its notification's arrival", value: alone, unit: "ms" });
  for (let count = 0; count < 10; count++) await add(silent.url);
  report({
    name: "The same, beside 10 receivers that never answer",
    value: await timeFailures(),
    unit: "ms",
    baseline: { name: "alone", value: alone },
  });
}

export default {
  async run(report): Promise<void> {
    await using server = await startBinary({ files });
    await webhooks(server, report);
    await notifications(server, report);
  },
} satisfies Suite;
