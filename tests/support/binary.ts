import { databasePath } from "#config/data-dir.ts";
import { openDatabase } from "#db/database.ts";
import { Tokens } from "#features/auth/tokens.ts";
import { Users } from "#features/users/users.ts";
import { once } from "#lib/once.ts";
import { ensureBuilt } from "../../scripts/build.ts";
import { toolPath } from "../../scripts/tools.ts";
import { tempDir } from "./files.ts";
import { people } from "./people.ts";
import { killRuns } from "./runs.ts";
import type { ServerOptions } from "./server.ts";

type Env = Record<string, string>;

export const binaryPath = once(ensureBuilt);

/** Nothing of the shell that runs the tests reaches the binary, or the agents that it starts. */
export function cleanEnv(env: Env = {}): Env {
  return { PATH: toolPath, HOME: tempDir(), LANG: "C.UTF-8", ...env };
}

/** Runs one command of the compiled binary to its end. */
export async function cli(
  args: string[],
  { env, stdin = "", cwd }: { env?: Env; stdin?: string; cwd?: string } = {},
) {
  const child = Bun.spawn([await binaryPath(), ...args], {
    env: cleanEnv(env),
    cwd,
    stdin: new Blob([stdin]),
    stderr: "pipe",
  });
  const [stdout, stderr, code] = await Promise.all([
    new Response(child.stdout).text(),
    new Response(child.stderr).text(),
    child.exited,
  ]);
  return { stdout, stderr, code };
}

export interface BinaryOptions extends ServerOptions {
  env?: Env;
  dataDir?: string;
  /** Leaves the data without users, as on a first start. */
  empty?: boolean;
  /** What to start in place of the binary, such as a copy of it or a wrapper that becomes it. */
  command?: string[];
}

/** The compiled binary serving on a free port with fresh data. Use it with `await using`. */
export async function startBinary({
  files,
  url: link,
  env: extra,
  empty,
  command,
  dataDir = tempDir(),
}: BinaryOptions = {}) {
  const workspace = tempDir(files);
  const env = cleanEnv({ TASK_UI_DATA: dataDir, ...(link && { TASK_UI_URL: link }), ...extra });
  let log = "";

  async function serve(listen: string) {
    const child = Bun.spawn([...(command ?? [await binaryPath()]), "serve", workspace, "--listen", listen], {
      env,
      stderr: "pipe",
    });
    const ready = Promise.withResolvers<string>();
    const start = log.length;
    void (async () => {
      for await (const text of child.stderr.pipeThrough(new TextDecoderStream())) {
        log += text;
        const url = /serving .* on (http[^\s"]+)/.exec(log.slice(start))?.[1];
        if (url) ready.resolve(url);
      }
      ready.reject(new Error(`the server ended:\n${log}`));
    })();
    return { child, url: await ready.promise };
  }

  let { child, url } = await serve("127.0.0.1:0");
  async function kill(signal: NodeJS.Signals) {
    child.kill(signal);
    await child.exited;
  }

  const db = openDatabase(databasePath(dataDir));
  const users = new Users(db, dataDir);
  const accounts = { users, tokens: new Tokens(db, users) };
  const everyone = people({ url, dataDir, accounts: () => accounts });
  return {
    url,
    workspace,
    dataDir,
    env,
    db,
    ...everyone,
    admin: empty ? everyone.anonymous : everyone.user("admin", { role: "admin" }),
    log: () => log,
    pid: () => child.pid,
    /** Kills the server outright, does `meanwhile`, and starts it again on the same port and data. */
    async crash(meanwhile?: () => unknown) {
      await kill("SIGKILL");
      await meanwhile?.();
      ({ child } = await serve(new URL(url).host));
    },
    async [Symbol.asyncDispose]() {
      await kill("SIGTERM");
      db.$client.close();
      await killRuns(dataDir);
    },
  };
}

export type TestBinary = Awaited<ReturnType<typeof startBinary>>;
