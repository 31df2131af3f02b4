import { setImmediate as yieldToOthers } from "node:timers/promises";
import { type Actor, can, requirePermission } from "#core/actor.ts";
import { conflict, forbidden, notFound } from "#core/errors.ts";
import type { JobRequest, Place } from "#features/folders/types.ts";
import type { KeyServices } from "#features/keys/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { RunRow } from "#features/runs/tables.ts";
import type { BuiltInJob, Kin, Launch } from "#features/runs/types.ts";
import type { SecretServices } from "#features/secrets/index.ts";
import { isSshFailure } from "#supervisor/far/ssh-client.ts";
import { argvOf, readCommand } from "./command.ts";
import type { FanOut } from "./fan-out.ts";
import type { HostRuns } from "./host-runs.ts";
import type { Inventory } from "./inventory.ts";
import { type Login, loginOf } from "./prober.ts";
import { type HostRow, sshJob } from "./tables.ts";

type Deps = RunServices &
  KeyServices &
  SecretServices & { inventory: Inventory; hostRuns: HostRuns; fanOut: FanOut };

/** Of a run's base environment, what a host is told. */
const ownVariable = /^(TERM|TASK_UI_(RUN_ID|FOLDER|JOB|USER|ROLE|PERMISSIONS))$/;

/** `@ssh`: a command on one host, or a run for each host with a tag. */
export class SshJob implements BuiltInJob {
  readonly id = sshJob;
  readonly isFar = true;

  constructor(private readonly deps: Deps) {}

  authorize(actor: Actor, { args, path }: JobRequest & Place, data: unknown): void {
    const { inventory } = this.deps;
    requirePermission(actor, "run");
    requirePermission(actor, "hosts");
    if (actor.projects) throw forbidden("a token that is narrowed to projects does not reach hosts");
    // A child's host is looked at as it starts, so that one in a bad state fails its own run and no other.
    if (data !== undefined) return;

    const command = readCommand(args);
    if ("host" in command) this.loginFrom(actor, inventory.get(actor, command.host), path);
    else if (inventory.rows(actor, command, 1).length === 0)
      throw notFound(`no host has the tag ${command.tag}`);
  }

  kinOf(args: readonly string[], data: unknown): Kin | undefined {
    if (data !== undefined) return "child";
    return "tag" in readCommand(args) ? "parent" : undefined;
  }

  mayEnd(actor: Actor): boolean {
    return can(actor, "run") && can(actor, "hosts");
  }

  seenBy(actor: Actor): "all" | "own" {
    return can(actor, "inventory/view") ? "all" : "own";
  }

  async prepare(launch: Launch): Promise<void> {
    const { inventory, hostRuns, fanOut, sshKeys, runPaths } = this.deps;
    const { run, actor } = launch;
    launch.withSecrets = false;
    const command = readCommand(run.args);
    if ("tag" in command) return fanOut.begin(launch, inventory.rows(actor, command), command.words);

    // Otherwise a tag's unconfirmed hosts would fail one after another with no request let in between.
    await yieldToOthers();
    const host = inventory.get(actor, hostRuns.hostIdOf(run.id) ?? command.host);
    hostRuns.link({ runId: run.id, hostId: host.id });
    const { keyId, ...login } = this.loginFrom(actor, host, run.path);
    launch.command = argvOf(command);
    launch.env = Object.fromEntries(Object.entries(launch.env).filter(([name]) => ownVariable.test(name)));
    launch.env.TASK_UI_HOST = host.name;
    this.passSecrets(launch, host);
    const agent = await sshKeys.lendToRun([keyId], run.id);
    launch.far = { line: { kind: "ssh", ...login, agent, dir: runPaths.makeScratch(run.id, "ssh") } };
  }

  /** A run tells of its host's reachability as a check would. */
  noteEnd({ id, job, state, exitCode, error, startedAt }: RunRow): void {
    const hostId = job === sshJob && this.deps.hostRuns.hostIdOf(id);
    if (!hostId || !startedAt) return;
    const hasAnswered = state === "ok" || (state === "failed" && exitCode !== null && !error);
    const hasFailed = exitCode !== null || state === "interrupted";
    if (hasAnswered || (hasFailed && error && isSshFailure(error)))
      this.deps.inventory.noteContact(hostId, startedAt, { problem: hasAnswered ? null : error });
  }

  private loginFrom(actor: Actor, host: HostRow, path: string): Login {
    const login = loginOf(host);
    this.deps.inventory.keyRights(actor).requireUsableIn(login.keyId, path);
    return login;
  }

  /** Others can read what a host is sent, so it gets only what an admin has listed for it. */
  private passSecrets({ run, env, secrets }: Launch, host: HostRow): void {
    const available = host.secrets.length > 0 ? this.deps.secrets.forRun(run.path, false) : [];
    for (const name of host.secrets) {
      const secret = available.find((other) => other.name === name);
      if (!secret)
        throw conflict(
          `${host.name} is to get the secret ${name}, which the folder ${run.path} does not have`,
        );
      env[name] = secret.value;
      if (!secret.plain) secrets.push(secret.value);
    }
  }
}
