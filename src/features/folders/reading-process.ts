import { selfCommand } from "#lib/self.ts";
import { second } from "#lib/time.ts";
import { type Reading, readDirectory, type Site } from "./reading.ts";
import { Workspace } from "./workspace.ts";

const idleTime = 5 * second;

interface Child {
  process: Bun.Subprocess;
  /** It answers in the order in which it is asked. */
  awaited: Array<PromiseWithResolvers<Reading>>;
}

/** Reads heavy directories in a copy of the binary, which starts on demand and ends, with its memory, when idle. */
export class ReadingProcess {
  private child: Child | undefined;
  private idleTimer: Timer | undefined;

  constructor(private readonly workspace: Workspace) {}

  async read(site: Site): Promise<Reading> {
    clearTimeout(this.idleTimer);
    this.child ??= this.start();
    const answer = Promise.withResolvers<Reading>();
    this.child.process.send(site);
    this.child.awaited.push(answer);
    return answer.promise;
  }

  stop(): void {
    clearTimeout(this.idleTimer);
    this.child?.process.kill();
    this.child = undefined;
  }

  private start(): Child {
    const { root, dataDir, home } = this.workspace;
    const awaited: Child["awaited"] = [];
    const process = Bun.spawn([...selfCommand(), "discover", root, dataDir], {
      cwd: "/",
      env: { HOME: home },
      stdio: ["ignore", "ignore", "inherit"],
      ipc: (reading: Reading) => {
        awaited.shift()?.resolve(reading);
        if (awaited.length === 0) this.idleTimer = setTimeout(() => this.stop(), idleTime).unref();
      },
      onExit: ({ exitCode, signalCode }) => {
        if (this.child?.awaited === awaited) this.child = undefined;
        for (const { reject } of awaited)
          reject(new Error(`its reader ended with ${signalCode ?? exitCode}`));
      },
    });
    return { process, awaited };
  }
}

/** The child's side. It ends with its channel, and so with the server. */
export function answerReadings(root: string, dataDir: string): void {
  const workspace = new Workspace(root, dataDir);
  process.on("message", (site: Site) => process.send?.(readDirectory(workspace, site)));
}
