import { conflict } from "#core/errors.ts";
import { mebibyte } from "#lib/bytes.ts";
import { minute, second } from "#lib/time.ts";

export interface GitCall {
  cmd: string[];
  cwd: string;
  env: Record<string, string>;
}

/** Leaves out the settings of the machine and of the server's account. */
export const withoutSettings = { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };

export const headArguments = ["rev-parse", "--verify", "HEAD"];

const limits = { stderr: "ignore", killSignal: "SIGKILL", maxBuffer: 64 * mebibyte } as const;

/** A call that starts no hook or monitor and reaches no remote. Commands that apply filters still would. */
export function gitCall(cwd: string, args: string[], env: Record<string, string> = {}): GitCall {
  // Nothing of the repository's runs, so it may belong to another user, as a container's mount does.
  const settings = ["safe.directory=*", "core.fsmonitor=false", "core.hooksPath=/dev/null"];
  return {
    cmd: ["git", ...settings.flatMap((setting) => ["-c", setting]), ...args],
    cwd,
    env: {
      PATH: process.env.PATH ?? "",
      HOME: process.env.HOME ?? "",
      GIT_OPTIONAL_LOCKS: "0",
      GIT_NO_REPLACE_OBJECTS: "1",
      // A partial clone would fetch a missing object, through a command that it chooses.
      GIT_NO_LAZY_FETCH: "1",
      GIT_ALLOW_PROTOCOL: "none",
      ...env,
    },
  };
}

/** The output, or undefined for any failure. */
export async function git(
  cwd: string,
  args: string[],
  env?: Record<string, string>,
): Promise<string | undefined> {
  if (!Bun.which("git")) return undefined;
  const child = Bun.spawn({ ...gitCall(cwd, args, env), ...limits, timeout: 10 * second });
  const output = await new Response(child.stdout).text();
  return (await child.exited) === 0 ? output.trimEnd() : undefined;
}

/** Calls that may take long, and that have to work. `aim` goes into the refusal, as in `check out main`. */
export function gitSteps(
  cwd: string,
  env: Record<string, string>,
  aim: string,
): (args: string[], input?: Uint8Array) => Promise<Buffer> {
  return async (args, input) => {
    const child = Bun.spawn({
      ...gitCall(cwd, args, env),
      stdin: input,
      stderr: "pipe",
      timeout: 5 * minute,
    });
    const [output, complaint] = await Promise.all([
      new Response(child.stdout).arrayBuffer(),
      new Response(child.stderr).text(),
    ]);
    if ((await child.exited) !== 0) throw conflict(`could not ${aim}: ${complaint.split("\n")[0]}`);
    return Buffer.from(output);
  };
}

/** For a transaction, which cannot wait. Null outside a repository, and before its first commit. */
export function headCommit(cwd: string): string | null {
  if (!Bun.which("git")) return null;
  const result = Bun.spawnSync({ ...gitCall(cwd, headArguments), ...limits, timeout: second });
  if (result.exitedDueToTimeout) throw conflict("git did not name the folder's commit in time; try again");
  return result.success ? String(result.stdout).trim() : null;
}
