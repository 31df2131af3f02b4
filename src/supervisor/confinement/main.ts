/** Confines itself and then becomes the run's command. The supervisor stays outside, beyond the run's reach. */

import { readToEnd } from "./descriptors.ts";
import { enforce } from "./landlock.ts";
import { type Order, orderVariable, type Policy } from "./policy.ts";
import { mustCall } from "./syscalls.ts";

const cannotExecute = 126;

/** What root needs for files, other users and low ports. The rest, such as reading any process, would undo the confinement. */
function dropCapabilities(): void {
  const [chown, dacOverride, fowner, fsetid, kill, setgid, setuid, netBindService] = [
    0, 1, 3, 4, 5, 6, 7, 10,
  ];
  const kept = [chown, dacOverride, fowner, fsetid, kill, setgid, setuid, netBindService].reduce(
    (mask, bit) => mask | (1 << bit),
    0,
  );
  const header = new Uint32Array([0x20080522, 0]);
  // The effective, permitted and inheritable sets of the first 32 capabilities, then of the rest.
  const sets = new Uint32Array(6);
  mustCall("capget", header, sets);
  mustCall(
    "capset",
    header,
    sets.map((set, index) => (index < 2 ? set & kept : 0)),
  );
}

/** Bun ignores these two, and that would pass to the command: `yes | head` would complain. */
function resetSignals(): void {
  const [sigpipe, sigxfsz, maskBytes] = [13, 25, 8];
  for (const signal of [sigpipe, sigxfsz]) mustCall("sigaction", signal, new BigUint64Array(4), 0, maskBytes);
}

async function makeLinks(links: Policy["links"]): Promise<void> {
  const [{ mkdirSync, symlinkSync }, { dirname }] = await Promise.all([
    import("node:fs"),
    import("node:path"),
  ]);
  for (const { path, target } of links) {
    try {
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
      symlinkSync(target, path);
    } catch {
      // Another run has just made it, or has put something of its own there.
    }
  }
}

const orderChannel = 3;
// A launcher that was started ahead may never be needed.
const order = process.env[orderVariable] || readToEnd(orderChannel) || process.exit(cannotExecute);
const { policy, program, argv, cwd, env }: Order = JSON.parse(order);
try {
  enforce(policy);
  dropCapabilities();
  resetSignals();
  if (policy.links.length > 0) await makeLinks(policy.links);
  process.chdir(cwd);
  process.execve?.(program, argv, env);
} catch (error) {
  console.error(`task-ui: cannot start ${argv[0]}: ${(error as Error).message}`);
}
process.exit(cannotExecute);
