import { closeSync } from "node:fs";
import { selfCommand } from "#lib/self.ts";
import type { Child, Reports } from "./child.ts";
import { launcherEnvironment, type Order } from "./confinement/policy.ts";
import { reapOrphans, signalTree } from "./process-tree.ts";
import { type Assignment, defaultSize, type TerminalSize } from "./protocol.ts";

/** How long a child left in the background may keep the run open by holding its terminal. */
const lingerLimit = 250;

/** A run's first process, in a PTY. */
class FirstProcess {
  readonly process: Bun.Subprocess;
  readonly drained = Promise.withResolvers<void>();
  output: Reports["output"] | undefined;

  constructor(
    options: Bun.Spawn.SpawnOptions<"ignore", "ignore", "ignore"> & { cmd: string[] },
    size: TerminalSize,
  ) {
    // The options have to be inline for the child to get a session and a controlling terminal.
    this.process = Bun.spawn({
      ...options,
      terminal: { ...size, data: (_, chunk) => this.output?.(chunk), exit: () => this.drained.resolve() },
    });
  }
}

/** It waits for its order, confines itself and then becomes the command. */
function startLauncher(): FirstProcess {
  const cmd = [...selfCommand(), "confine"];
  return new FirstProcess(
    { cmd, cwd: "/", env: launcherEnvironment, stdio: ["ignore", "ignore", "ignore", "socket-fd"] },
    defaultSize,
  );
}

let earlyLauncher: FirstProcess | undefined;

/** Starting the launcher is a quarter of a short run, and needs nothing of the assignment. */
export function expectConfined(): void {
  earlyLauncher = startLauncher();
}

function startFirst({ command: argv, cwd, env, size, confinement: policy }: Assignment): FirstProcess {
  const [name = ""] = argv;
  const program = name.includes("/") ? name : Bun.which(name, { PATH: env.PATH, cwd });
  if (!program) throw new Error(`${name} is not installed, or not on PATH`);
  if (!policy) return new FirstProcess({ cmd: argv, cwd, env }, size);

  const launcher = earlyLauncher ?? startLauncher();
  const { terminal, stdio } = launcher.process;
  const channel = Number(stdio[3]);
  terminal?.resize(size.cols, size.rows);
  // If the launcher has gone, its exit says so.
  Bun.write(Bun.file(channel), JSON.stringify({ policy, program, argv, cwd, env } satisfies Order))
    .catch(() => {})
    .finally(() => closeSync(channel));
  return launcher;
}

/** Starts the command on this machine. */
export function startLocal(assignment: Assignment, { output }: Reports): Child {
  const first = startFirst(assignment);
  first.output = output;
  const { pid, exited, terminal } = first.process;
  // A timer, not SIGCHLD: the many jobs that end at once then never pay for reaping.
  setInterval(() => reapOrphans(pid), 1000);

  const open = (): Bun.Terminal | undefined => (terminal?.closed ? undefined : terminal);
  return {
    exited,
    type: (bytes) => open()?.write(bytes),
    resize: ({ cols, rows }) => open()?.resize(cols, rows),
    signal: (signal) => signalTree(signal) > 0,
    settle: () => Promise.race([first.drained.promise, Bun.sleep(lingerLimit)]),
  };
}
