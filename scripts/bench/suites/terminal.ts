import { join } from "node:path";
import { startBinary, type TestBinary } from "#tests/support/binary.ts";
import { tempDir } from "#tests/support/files.ts";
import { ended, startScript } from "#tests/support/runs.ts";
import { until } from "#tests/support/until.ts";
import { apiP99, median, medianTime, timeOnce } from "../measure.ts";
import type { Report, Suite } from "../suite.ts";

const megabytes = 100;

/** A terminal as a viewer has it, from us or from the peer. */
interface Viewer {
  type(keys: string): void;
  /** Resolves when this many more bytes have come. */
  receive(bytes: number): Promise<void>;
  close(): Promise<void>;
}

function counter(): Pick<Viewer, "receive"> & { count(bytes: number): void } {
  let wanted = 0;
  let arrived: () => void = () => {};
  return {
    count(bytes): void {
      wanted -= bytes;
      if (wanted <= 0) arrived();
    },
    receive: (bytes) =>
      new Promise((resolve) => {
        wanted = bytes;
        arrived = resolve;
      }),
  };
}

async function ours(server: TestBinary, command: string): Promise<Viewer> {
  const { id } = await startScript(server.admin, command);
  const { ws } = await server.admin.socket("watch_terminal", { id, offset: 0 });
  const { count, receive } = counter();
  ws.onmessage = ({ data }) => typeof data !== "string" && count(data.length);
  await Bun.sleep(300);
  return {
    receive,
    type: (keys) => ws.send(Buffer.from(keys)),
    close: () => server.admin.call("kill_run", { id }),
  };
}

async function ttyd(command: string): Promise<Viewer> {
  const port = 7681;
  const child = Bun.spawn(["ttyd", "-W", "-i", "127.0.0.1", "-p", `${port}`, "sh", "-c", command], {
    stderr: "ignore",
  });
  await until(() => fetch(`http://127.0.0.1:${port}/token`));
  const ws = new WebSocket(`ws://127.0.0.1:${port}/ws`, ["tty"]);
  const { count, receive } = counter();
  // Each frame starts with a byte that says its kind; "0" is output and input.
  ws.onmessage = ({ data }) => data[0] === 0x30 && count(data.length - 1);
  ws.onopen = () => ws.send(JSON.stringify({ columns: 120, rows: 40 }));
  await Bun.sleep(300);
  async function close(): Promise<void> {
    child.kill();
    await child.exited;
  }
  return { receive, type: (keys) => ws.send(Buffer.from(`0${keys}`)), close };
}

function exchange(viewer: Viewer, keys: string, bytes: number): Promise<void> {
  const answered = viewer.receive(bytes);
  viewer.type(keys);
  return answered;
}

async function catRate(open: (command: string) => Promise<Viewer>, log: string): Promise<number> {
  const rates = [];
  for (let round = 0; round < 3; round++) {
    const viewer = await open(`read go; cat ${log}; read end`);
    rates.push((megabytes * 1000) / (await timeOnce(() => exchange(viewer, "\n", megabytes * 1e6))));
    await viewer.close();
  }
  return median(rates);
}

async function echoTime(viewer: Viewer): Promise<number> {
  const time = await medianTime(2000, () => exchange(viewer, "x", 1));
  await viewer.close();
  return time;
}

async function apiDuringFlood(server: TestBinary, report: Report): Promise<void> {
  const quiet = await apiP99(server.admin);
  const flood = await ours(server, "yes");
  const value = await apiP99(server.admin);
  await flood.close();
  report({
    name: "API p99 during a watched `yes` flood",
    value,
    unit: "ms",
    goal: 10,
    baseline: { name: "no flood", value: quiet },
  });
}

async function longLog(server: TestBinary, log: string, report: Report): Promise<void> {
  const { admin } = server;
  const { id } = await ended(
    admin,
    await startScript(admin, `for i in 1 2 3 4 5; do cat ${log}; done; echo needle`),
  );
  const open = async (): Promise<unknown> => (await admin.socket("watch_terminal", { id })).closed;
  report({ name: "Open a 500 MB log at its end", value: await medianTime(20, open), unit: "ms", goal: 10 });
  report({
    name: "`get_run` of that log",
    value: await medianTime(20, () => admin.call("get_run", { id })),
    unit: "ms",
    goal: 10,
  });

  const time = await timeOnce(async () => {
    let cursor: string | null = "0";
    while (cursor) ({ cursor } = await admin.call("search_output", { id, query: "NEEDLE", cursor }));
  });
  report({ name: "Search that log", value: (5 * megabytes * 1000) / time, unit: "MB/s" });
}

export default {
  tools: ["ttyd"],
  async run(report): Promise<void> {
    const lines = Array.from({ length: megabytes * 1e4 }, (_, index) =>
      `compiled module ${index} in ${index % 97} ms `.padEnd(99, "."),
    );
    const log = join(tempDir({ log: `${lines.join("\n")}\n` }), "log");
    await using server = await startBinary();
    const open = (command: string): Promise<Viewer> => ours(server, command);

    const baseline = { name: "ttyd, recording nothing", value: await catRate(ttyd, log) };
    report({
      name: "`cat` of 100 MB to a viewer, recorded",
      value: await catRate(open, log),
      unit: "MB/s",
      goal: baseline.value,
      baseline,
    });

    const echo = "stty -icanon; cat >/dev/null";
    const peerEcho = { name: "ttyd", value: await echoTime(await ttyd(echo)) };
    report({
      name: "Keystroke echo",
      value: await echoTime(await open(echo)),
      unit: "ms",
      goal: 1,
      baseline: peerEcho,
    });

    await apiDuringFlood(server, report);
    await longLog(server, log, report);
  },
} satisfies Suite;
