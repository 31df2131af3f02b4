import { mkdirSync } from "node:fs";
import { log } from "#lib/log.ts";
import { selfCommand } from "#lib/self.ts";
import { second } from "#lib/time.ts";
import type { Assignment } from "#supervisor/protocol.ts";

type Supervisor = Bun.Subprocess<"pipe", "pipe", "ignore">;

const spareLifetime = 30 * second;

function spawn(isConfined: boolean): Supervisor {
  const supervisor = Bun.spawn([...selfCommand(), "supervise", ...(isConfined ? ["confined"] : [])], {
    argv0: "task-ui",
    cwd: "/",
    env: {},
    detached: true,
    stdio: ["pipe", "pipe", "ignore"],
  });
  supervisor.unref();
  return supervisor;
}

/**
 * Starts supervisors. Runs come in bursts, as a workflow's steps do, and starting the process is a
 * third of a short run, so for a while after each run a spare one waits for the next assignment.
 */
export class Spawner {
  private spare: Supervisor | undefined;
  /** Of the latest run, and so of the spare. */
  private isConfined = false;
  private expiry: Timer | undefined;

  /** Resolves once the supervisor listens, or has gone. */
  async start(assignment: Assignment): Promise<void> {
    mkdirSync(assignment.dir, { recursive: true, mode: 0o700 });
    const isConfined = assignment.confinement !== undefined;
    if (isConfined !== this.isConfined) this.dismissSpare();
    this.isConfined = isConfined;
    const { spare } = this;
    this.spare = undefined;
    const supervisor =
      spare && spare.exitCode === null && spare.signalCode === null ? spare : spawn(isConfined);
    supervisor.stdin.write(JSON.stringify(assignment));
    await supervisor.stdin.end();
    for await (const _ of supervisor.stdout) break;

    // The run has begun, so nothing that goes wrong from here on may count against it.
    await Promise.try(() => this.keepSpare()).catch(log.error);
  }

  private keepSpare(): void {
    this.spare ??= spawn(this.isConfined);
    clearTimeout(this.expiry);
    this.expiry = setTimeout(() => this.dismissSpare(), spareLifetime).unref();
  }

  /** A supervisor that gets no assignment exits, so a spare also goes when the server dies. */
  dismissSpare(): void {
    clearTimeout(this.expiry);
    void this.spare?.stdin.end();
    this.spare = undefined;
  }
}
