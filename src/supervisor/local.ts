import { selfCommand } from "#lib/self.ts";
import type { Child, Reports } from "./child.ts";
import { packEnvironment } from "./confinement/policy.ts";
import { reapOrphans, signalTree } from "./process-tree.ts";
import type { Assignment } from "./protocol.ts";

/** How long a child left in the background may keep the run open by holding its terminal. */
const lingerLimit = 250;

/** The command itself, or the launcher that confines itself and then becomes the command. */
function firstProcess({ command: argv, cwd, env, confinement: policy }: Assignment): {
  cmd: string[];
  cwd: string;
  env: Record<string, string>;
} {
  const [name = ""] = argv;
  const program = name.includes("/") ? name : Bun.which(name, { PATH: env.PATH, cwd });
  if (!program) throw new Error(`${name} is not installed, or not on PATH`);
  if (!policy) return { cmd: argv, cwd, env };
  return {
    cmd: [...selfCommand(), "confine"],
    cwd: "/",
    env: packEnvironment({ policy, program, argv, cwd }, env),
  };
}

/** Starts the command on this machine, in a PTY. */
export function startLocal(assignment: Assignment, { output }: Reports): Child {
  const drained = Promise.withResolvers<void>();
  // The options have to be inline for the child to get a session and a controlling terminal.
  const { pid, exited, terminal } = Bun.spawn({
    ...firstProcess(assignment),
    terminal: { ...assignment.size, data: (_, chunk) => output(chunk), exit: () => drained.resolve() },
  });
  // A timer, not SIGCHLD: the many jobs that end at once then never pay for reaping.
  setInterval(() => reapOrphans(pid), 1000);

  const open = (): Bun.Terminal | undefined => (terminal?.closed ? undefined : terminal);
  return {
    exited,
    type: (bytes) => open()?.write(bytes),
    resize: ({ cols, rows }) => open()?.resize(cols, rows),
    signal: (signal) => signalTree(signal) > 0,
    settle: () => Promise.race([drained.promise, Bun.sleep(lingerLimit)]),
  };
}
