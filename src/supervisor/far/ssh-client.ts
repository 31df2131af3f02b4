import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { shorten } from "#lib/shorten.ts";
import type { SshTarget } from "../protocol.ts";

export const connectSeconds = 10;
/** ssh's exit code for its own failures. */
export const sshFailed = 255;

const knownHosts = "known_hosts";
const alias = "pinned";

/** Only the pinned host key is trusted and only the agent's key offered, whatever the account has in ~/.ssh. */
const settings = [
  `UserKnownHostsFile=${knownHosts}`,
  "GlobalKnownHostsFile=/dev/null",
  `HostKeyAlias=${alias}`,
  "StrictHostKeyChecking=yes",
  "CheckHostIP=no",
  "IdentityFile=none",
  "PreferredAuthentications=publickey",
  "BatchMode=yes",
  "ForwardAgent=no",
  "ForwardX11=no",
  "ClearAllForwardings=yes",
  "EscapeChar=none",
  `ConnectTimeout=${connectSeconds}`,
  "LogLevel=ERROR",
];

export interface Invocation {
  cmd: string[];
  cwd?: string;
  env: Record<string, string>;
}

/** Calls the system's ssh for one host. It works in `dir`, since its options cannot take every path. */
export class SshClient {
  constructor(
    private readonly target: SshTarget,
    private readonly dir: string,
  ) {
    writeFileSync(join(dir, knownHosts), `${alias} ${target.hostKey}\n`, { mode: 0o600 });
  }

  /** `own` settings come first, and so win. `command` is read by the far user's login shell. */
  invocation(own: string[], command: string): Invocation {
    const { program, address, port, user, agent } = this.target;
    const options = [...own, ...settings].flatMap((setting) => ["-o", setting]);
    return {
      cmd: [program, "-F", "/dev/null", ...options, "-l", user, "-p", String(port), "--", address, command],
      cwd: this.dir,
      env: { SSH_AUTH_SOCK: agent, TERM: "xterm-256color" },
    };
  }

  /** Why ssh failed, from what it printed. */
  explain(complaints: string): string {
    const { name, address, port, user } = this.target;
    if (complaints.includes("Host key verification failed"))
      return `the host key of ${name} has changed, so nothing was sent; if that is expected, an admin confirms the new one`;
    if (complaints.includes("Permission denied (")) {
      return `the host ${name} does not let ${user} in with its SSH key; add the key's public half to that user's authorized_keys`;
    }
    const last = complaints.trim().split("\n").at(-1) ?? "";
    const cause = shorten(last.replace(/^ssh: (connect to host \S+ port \d+: )?/, "").trim(), 300);
    return `the connection to ${name} (${address}, port ${port}) failed: ${cause || "it broke off"}`;
  }
}

/** Whether `explain` wrote this, or a keeper that lost its shell. */
export function isSshFailure(error: string): boolean {
  return /^the (host|connection to|far machine|far shell) /.test(error);
}

export function isChangedKey(error: string): boolean {
  return /^the host key of \S+ has changed/.test(error);
}
