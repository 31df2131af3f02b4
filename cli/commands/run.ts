import { writeSync } from "node:fs";
import { defineCommand } from "citty";
import type { TerminalMessage, ViewerMessage } from "#features/runs/terminal.ts";
import type { Run } from "#features/runs/types.ts";
import { second } from "#lib/time.ts";
import type { TerminalSize } from "#supervisor/protocol.ts";
import { Client, clientArgs, Refusal } from "../client.ts";

type End = Extract<TerminalMessage, { type: "end" }>;

const { stdin, stdout } = process;
const patience = 60 * second;

export default defineCommand({
  meta: {
    name: "run",
    description: "Run a job, stream its terminal and exit with its code; arguments follow --",
  },
  args: {
    folder: { type: "positional", description: "The folder's ID; _ is the root" },
    job: { type: "positional", description: "The job's ID, ./path or @skill:job" },
    dir: { type: "string", description: "A directory inside the folder" },
    force: { type: "boolean", description: "Run outside the job's hours; needs --reason" },
    reason: { type: "string", description: "Why, kept with the run" },
    ...clientArgs,
  },
  async run({ args: { folder, job, dir, force, reason, ...flags }, rawArgs }): Promise<void> {
    const args = rawArgs.includes("--") ? rawArgs.slice(rawArgs.indexOf("--") + 1) : [];
    const stray = flags._.slice(2, flags._.length - args.length);
    if (stray.length > 0)
      throw new Error(
        `a job's arguments follow --, as in: task-ui run ${folder} ${job} -- ${stray.join(" ")}`,
      );

    const client = await Client.from(flags);
    const request = { folder, job, dir, args, force, reason, size: terminalSize() };
    const run = await client.json<Run>("POST", "/api/runs", request);
    if (run.state !== "running") console.error(`task-ui: ${run.state.replace("_", " ")}: ${run.url}`);

    process.once("SIGINT", () => {
      client.json("POST", `/api/runs/${run.id}/stop`).catch((error: Error) => {
        console.error(`task-ui: ${error.message}; the run goes on: ${run.url}`);
        process.exit(130);
      });
    });

    const { state, exitCode, error } = await follow(client, run);
    if (state !== "ok" && (error || state !== "failed"))
      console.error(`task-ui: ${error ?? `the run was ${state}`}`);
    process.exitCode = state === "ok" ? 0 : exitCode || 1;
  },
});

function terminalSize(): TerminalSize | undefined {
  return stdout.isTTY && stdout.columns > 1 ? { cols: stdout.columns, rows: stdout.rows } : undefined;
}

/** Streams the run to its end, picking up at the same byte after a dropped connection. */
async function follow(client: Client, run: Run): Promise<End> {
  const position = { offset: 0, heardAt: Date.now() };
  for (;;) {
    const end = await attach(client, run, position);
    if (end) return end;
    // A socket hides why it was refused; a request says.
    await client.fetch(`/api/runs/${run.id}?lines=0`).catch((error: unknown) => {
      if (error instanceof Refusal && error.status < 500) throw error;
    });
    if (Date.now() - position.heardAt > patience)
      throw new Error(`lost the server; the run goes on: ${run.url}`);
    await Bun.sleep(second / 2);
  }
}

function attach(
  client: Client,
  run: Run,
  position: { offset: number; heardAt: number },
): Promise<End | undefined> {
  const socket = client.socket(`/api/runs/${run.id}/terminal?offset=${position.offset}`);
  const type = (keys: Buffer<ArrayBuffer>): void => {
    lastKey = keys.at(-1);
    socket.send(keys);
  };
  // Ctrl-D ends piped input; after half a line it takes two. With nothing piped, a viewer may still answer.
  const endInput = (): void => {
    if (lastKey !== undefined) socket.send(Buffer.from(lastKey === 0x0a ? "\x04" : "\x04\x04"));
  };
  const resize = (): void => {
    const size = terminalSize();
    if (size) socket.send(JSON.stringify({ type: "resize", ...size } satisfies ViewerMessage));
  };
  let end: End | undefined;
  let wasOpen = false;
  let lastKey: number | undefined;

  socket.onmessage = ({ data }: MessageEvent<string | Buffer>) => {
    if (typeof data !== "string") {
      position.offset += data.length;
      return print(data);
    }
    const message: TerminalMessage = JSON.parse(data);
    if (message.type === "end") end = message;
    if (message.type === "gap") position.offset = message.offset;
    if (message.type !== "start") return;
    wasOpen = true;
    if (!message.canType) return;
    if (stdin.isTTY) stdin.setRawMode(true);
    stdin.on("data", type).on("end", endInput).resume();
    stdout.on("resize", resize);
  };

  return new Promise((resolve) => {
    socket.onclose = () => {
      if (wasOpen) position.heardAt = Date.now();
      if (stdin.isTTY) stdin.setRawMode(false);
      stdin.off("data", type).off("end", endInput).pause();
      stdout.off("resize", resize);
      resolve(end);
    };
  });
}

/** Blocks while the reader is behind, which holds the server back too and keeps memory flat. */
function print(bytes: Buffer): void {
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(1, bytes, written);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      if (code !== "EAGAIN") process.exit(141);
      Bun.sleepSync(1);
    }
  }
}
