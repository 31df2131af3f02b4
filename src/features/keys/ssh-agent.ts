import { symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { conflict } from "#core/errors.ts";
import { newId } from "#lib/ids.ts";
import { second } from "#lib/time.ts";
import { openSshProgram } from "./openssh.ts";

const socketName = "agent";
const longestSocketPath = 107;

/**
 * The command that the agent is started around. It watches files and not a process, so it needs no
 * server, and nobody has to trust a stored process ID.
 */
const keeper = `
echo ready
while [ -S ${socketName} ] && [ ! -e "$END_FILE" ]; do sleep 1; done
kill "$SSH_AGENT_PID"
[ -z "$LINK" ] || rm -f "$LINK"`;

/** An ssh-agent in a directory of its own. Keys reach it through pipes alone. */
export class SshAgent {
  private constructor(
    /** The value for `SSH_AUTH_SOCK`. */
    readonly socket: string,
  ) {}

  /** The agent outlives this process. It ends once `dir` is removed, or once `endFile` exists. */
  static async start(dir: string, endFile = ""): Promise<SshAgent> {
    const isTooLong = Buffer.byteLength(join(dir, socketName)) > longestSocketPath;
    const link = isTooLong ? join(tmpdir(), `task-ui-agent-${newId()}`) : "";
    if (link) symlinkSync(dir, link);
    const socket = join(link || dir, socketName);
    // With an empty -P, no client can have the agent load a library.
    const child = Bun.spawn([openSshProgram("ssh-agent"), "-P", "", "-a", socket, "/bin/sh", "-c", keeper], {
      cwd: dir,
      env: { PATH: process.env.PATH, END_FILE: endFile, LINK: link },
      stdio: ["ignore", "pipe", "ignore"],
      detached: true,
    });
    child.unref();
    const output = child.stdout.getReader();
    const { done } = await output.read();
    await output.cancel();
    if (done) throw conflict(`ssh-agent did not start (exit code ${await child.exited})`);
    return new SshAgent(socket);
  }

  /** False when OpenSSH cannot read the key. */
  async add(privateKey: string): Promise<boolean> {
    return (await this.sshAdd("-", privateKey).exited) === 0;
  }

  /** As lines of `authorized_keys`. */
  publicKeys(): Promise<string> {
    return new Response(this.sshAdd("-L", "").stdout).text();
  }

  private sshAdd(argument: string, input: string): Bun.Subprocess<Buffer, "pipe", "ignore"> {
    return Bun.spawn([openSshProgram("ssh-add"), argument], {
      env: { SSH_AUTH_SOCK: this.socket },
      stdio: [Buffer.from(input), "pipe", "ignore"],
      // Without a terminal it cannot ask for a passphrase.
      detached: true,
      timeout: 30 * second,
    });
  }
}
