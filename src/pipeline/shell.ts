import { existsSync } from "node:fs";
import { mebibyte } from "#lib/bytes.ts";
import { second } from "#lib/time.ts";

export interface Surroundings {
  cwd: string;
  env: Record<string, string | undefined>;
  /** The script's `"$@"`. */
  args: readonly string[];
  /** Ends the command, with all that it started. */
  signal: AbortSignal;
}

/** `terminal` shows the output, and `interactive` also connects the keyboard. The others return it. */
export type Wiring = "terminal" | "interactive" | "stdout" | "both";

export interface Outcome {
  code: number;
  output: string;
}

/** A command that ended badly. The pipeline exits with its code. */
export class ExitError extends Error {
  constructor(
    readonly code: number,
    message = `exit code ${code}`,
  ) {
    super(message);
  }
}

const maxOutput = 16 * mebibyte;
const gracePeriod = 5 * second;
/** How long a child left in the background may keep a finished command's output open. */
const lingerLimit = 100;

let interactiveCommands = 0;

/** Whether Ctrl-C is meant for a command that the person is talking to. */
export function isInteractive(): boolean {
  return interactiveCommands > 0;
}

export async function runShell(
  script: string,
  { cwd, env, args, signal }: Surroundings,
  wiring: Wiring,
): Promise<Outcome> {
  signal.throwIfAborted();
  if (!existsSync(cwd)) throw new Error(`the directory ${cwd} does not exist`);
  const bash = Bun.which("bash", { PATH: process.env.PATH });
  if (!bash) throw new Error("bash is not installed, or not on PATH");
  const isCaptured = wiring === "stdout" || wiring === "both";
  // The script may hold a secret by now, so it travels in the environment, where `ps` does not show it.
  const launcher = `${wiring === "both" ? "exec 2>&1; " : ""}eval "unset TASK_UI_STEP; $TASK_UI_STEP"`;
  const child = Bun.spawn([bash, "--norc", "-o", "pipefail", "-c", launcher, "bash", ...args], {
    argv0: "bash",
    cwd,
    env: { ...env, PWD: cwd, TASK_UI_STEP: script },
    stdio: [wiring === "interactive" ? "inherit" : "ignore", isCaptured ? "pipe" : "inherit", "inherit"],
  });

  let ending: Promise<void> | undefined;
  const end = (): void => {
    ending = endTree(child.pid);
  };
  signal.addEventListener("abort", end);
  const tail = new Tail();
  const drained = child.stdout && tail.read(child.stdout);
  interactiveCommands += Number(wiring === "interactive");
  const code = await child.exited;
  interactiveCommands -= Number(wiring === "interactive");
  signal.removeEventListener("abort", end);
  await ending;
  signal.throwIfAborted();

  if (drained) await Promise.race([drained, Bun.sleep(lingerLimit)]);
  if (wiring === "stdout" && tail.isCut) throw new Error("a $(command) printed more than 16 MiB");
  return { code, output: tail.text() };
}

/** The end of a stream. */
class Tail {
  isCut = false;
  private readonly chunks: Uint8Array[] = [];
  private size = 0;

  async read(stream: ReadableStream<Uint8Array>): Promise<void> {
    for await (const chunk of stream) {
      this.chunks.push(chunk);
      this.size += chunk.length;
      this.isCut ||= this.size > maxOutput;
      while (this.size > maxOutput) this.size -= this.chunks.shift()?.length ?? 0;
    }
  }

  text(): string {
    return Buffer.concat(this.chunks).toString();
  }
}

async function endTree(root: number): Promise<void> {
  const { descendants, signalEach } = await import("#supervisor/process-tree.ts");
  /** Once a parent has ended, nothing says whose its children were. So all are halted and noted first. */
  function signalWhole(roots: number[], signal: NodeJS.Signals): number[] {
    const tree = new Set(signalEach(roots, "SIGSTOP"));
    // A root that takes no signal, as after `exec sudo`, may have children that do.
    for (let found = roots; found.length > 0;) {
      const fresh = descendants(...roots).filter((pid) => !tree.has(pid));
      found = signalEach(fresh, "SIGSTOP");
      for (const pid of found) tree.add(pid);
    }
    return signalEach(signalEach([...tree], signal), "SIGCONT");
  }

  let left = signalWhole([root], "SIGTERM");
  const deadline = performance.now() + gracePeriod;
  for (; left.length > 0 && performance.now() < deadline; left = signalEach(left, 0)) await Bun.sleep(20);
  signalWhole(left, "SIGKILL");
}
