import type { Actor } from "#core/actor.ts";
import { conflict, fail, rateLimited } from "#core/errors.ts";
import type { KeyServices } from "#features/keys/index.ts";
import { fingerprintOf, openSshProgram } from "#features/keys/openssh.ts";
import { kibibyte } from "#lib/bytes.ts";
import { now, second } from "#lib/time.ts";
import { connectSeconds, type Invocation, SshClient, sshFailed } from "#supervisor/far/ssh-client.ts";
import type { SshTarget } from "#supervisor/protocol.ts";
import type { HostEditor } from "./editor.ts";
import { factsScript, readFacts } from "./facts.ts";
import { describeHostKey, type HostKey, type Inventory } from "./inventory.ts";
import type { HostRow } from "./tables.ts";

/** In the order that ssh prefers. */
const keyTypes = ["ed25519", "ecdsa", "rsa"];
const mostAtOnce = 16;
const patienceSeconds = 30;

export type Login = Omit<SshTarget, "agent"> & { keyId: string };

/** Throws unless the host can be signed in to. */
export function loginOf({ name, address, port, user, keyId, pin }: HostRow): Login {
  if (!keyId) throw conflict(`the host ${name} has no SSH key to sign in with; give it one`);
  if (!pin)
    throw conflict(`the host key of ${name} is not confirmed; an admin confirms it on the host's page`);
  return { program: openSshProgram("ssh"), name, address, port, user, hostKey: pin.key, keyId };
}

/** Asks hosts for their host keys and their facts. */
export class Prober {
  private going = 0;

  constructor(private readonly deps: KeyServices & { inventory: Inventory; hostEditor: HostEditor }) {}

  async scan(actor: Actor, ref: string): Promise<HostKey[]> {
    return (await this.keysOf(this.deps.inventory.get(actor, ref))).map(describeHostKey);
  }

  /** The fingerprint comes from the admin, so what is pinned is what they looked at. */
  async confirm(actor: Actor, ref: string, fingerprint: string): Promise<HostRow> {
    const host = this.deps.inventory.get(actor, ref);
    const shown = (await this.keysOf(host)).find((key) => fingerprintOf(key) === fingerprint.trim());
    const key = shown ?? fail(conflict(`${host.name} shows no host key with the fingerprint ${fingerprint}`));
    return this.deps.hostEditor.pin(actor, host, key);
  }

  async check(actor: Actor, ref: string): Promise<HostRow> {
    const { inventory, sshKeys } = this.deps;
    const host = inventory.get(actor, ref);
    const { keyId, ...login } = loginOf(host);
    inventory.keyRights(actor).requireUsable(keyId);

    const since = now();
    using _turn = this.takeTurn();
    using agent = await sshKeys.borrow([keyId]);
    const client = new SshClient({ ...login, agent: agent.socket }, agent.dir);
    const { stdout, stderr, code } = await capture(client.invocation([], "sh -s"), factsScript);
    const facts = readFacts(stdout, now());
    const failure =
      code === sshFailed ? client.explain(stderr) : `${host.name} did not answer as a POSIX shell`;
    inventory.noteContact(host.id, since, facts ? { problem: null, facts } : { problem: failure });
    return inventory.get(actor, host.id);
  }

  private async keysOf({ name, address, port }: HostRow): Promise<string[]> {
    using _turn = this.takeTurn();
    const options = ["-T", String(connectSeconds), "-t", keyTypes.join(), "-p", String(port)];
    const { stdout } = await capture(
      { cmd: [openSshProgram("ssh-keyscan"), ...options, "--", address], env: {} },
      "",
    );
    const keys = Array.from(stdout.matchAll(/^[^#\s]\S* (\S+ \S+)$/gm), ([, key = ""]) => key);
    if (keys.length === 0) throw conflict(`no SSH server answers for ${name} at ${address}, port ${port}`);
    const rank = (key: string): number =>
      keyTypes.findIndex((type) => describeHostKey(key).type.includes(type));
    return [...new Set(keys)].sort((a, b) => rank(a) - rank(b));
  }

  private takeTurn(): Disposable {
    if (this.going >= mostAtOnce)
      throw rateLimited(`${mostAtOnce} hosts are being checked; try again in a moment`);
    this.going++;
    return { [Symbol.dispose]: () => void this.going-- };
  }
}

async function capture(
  invocation: Invocation,
  input: string,
): Promise<{ stdout: string; stderr: string; code: number }> {
  const child = Bun.spawn({
    ...invocation,
    stdio: [Buffer.from(input), "pipe", "pipe"],
    timeout: patienceSeconds * second,
    maxBuffer: 256 * kibibyte,
  });
  const [stdout, stderr, code] = await Promise.all([
    new Response(child.stdout).text(),
    new Response(child.stderr).text(),
    child.exited,
  ]);
  return { stdout, stderr, code };
}
