import { symlinkSync } from "node:fs";
import { join } from "node:path";
import type { ToolName } from "../../../scripts/tools.ts";
import { binaryPath, cleanEnv } from "../binary.ts";
import type { Caller, Json } from "../caller.ts";
import { type Files, tempDir } from "../files.ts";
import { repository } from "../git.ts";
import { tool } from "../tools.ts";
import { until } from "../until.ts";
import { isIsolated } from "./isolate.ts";

interface ConnectOptions {
  /** The real agent CLIs to put on its PATH. */
  clis?: ToolName[];
  /** Scripts to put there too. */
  programs?: Files;
  env?: Record<string, string>;
  args?: string[];
  checkout?: string;
}

/** The compiled `task-ui connect`, offering one repository. Use it with `await using`. */
export async function startConnect(owner: Caller, projectId: string, options: ConnectOptions) {
  if (!isIsolated()) throw new Error("agent CLIs run only inside isolated() or isolate()");
  const { clis = [], args = [], checkout = repository() } = options;
  const bin = tempDir(options.programs);
  for (const name of clis) symlinkSync(tool(name), join(bin, name));
  // Codex starts through a Node script.
  symlinkSync(Bun.which("node") ?? process.execPath, join(bin, "node"));
  const env = cleanEnv({
    ...options.env,
    PATH: `${bin}:/usr/bin:/bin`,
    TASK_UI_URL: owner.url,
    TASK_UI_TOKEN: owner.token,
  });
  const argv = [await binaryPath(), "connect", "--project", projectId, "--name", "laptop", ...args, checkout];

  let child: Bun.Subprocess<"ignore", "ignore", "pipe">;
  let log = "";
  const profile = async (): Promise<Json> =>
    (await owner.call("list_cli_profiles", { projectId })).profiles[0];

  async function start() {
    const from = log.length;
    child = Bun.spawn(argv, { env, stdio: ["ignore", "ignore", "pipe"] });
    void (async () => {
      for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) log += text;
    })();
    await until(() => log.includes("connected to", from) || child.exitCode !== null, 150);
    if (child.exitCode !== null) throw new Error(log.slice(from));
  }

  async function kill(signal: NodeJS.Signals) {
    child.kill(signal);
    return child.exited;
  }

  await start();
  const { profileId, paths } = await profile();
  return {
    /** Spread this into `create_thread`. */
    target: { profileId, pathId: paths[0].pathId, cliType: "claude-code" },
    checkout,
    profile,
    start,
    kill,
    exited: () => child.exited,
    log: () => log,
    [Symbol.asyncDispose]: async () => void (await kill("SIGTERM")),
  };
}

/** Waits until the thread has this many messages and no more to do, and gives them. */
export function settled(owner: Caller, threadId: string, count: number): Promise<Json[]> {
  return until(async () => {
    const { status } = await owner.call("get_thread", { threadId });
    const { messages } = await owner.call("list_thread_messages", { threadId, limit: 20 });
    const isOver =
      ["idle", "failed"].includes(status) && messages.every(({ status }: Json) => !/ing$/.test(status));
    if (isOver && (messages.length >= count || status === "failed")) return messages;
    throw new Error(`the thread is ${status}: ${JSON.stringify(messages)}`);
  }, 100);
}
