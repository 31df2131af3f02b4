import { resolve } from "node:path";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { type AppError, conflict, invalid } from "#core/errors.ts";
import { type GitCall, git, gitCall } from "#features/folders/git.ts";
import type { KeyServices } from "#features/keys/index.ts";
import type { Keys } from "#features/keys/keys.ts";
import { mebibyte } from "#lib/bytes.ts";
import { isRefName } from "#lib/ref-name.ts";
import { shorten } from "#lib/shorten.ts";
import { minute, second } from "#lib/time.ts";
import { asUser } from "./as-user.ts";
import { requireRepository } from "./tree.ts";

/** A branch of a folder's `origin`. */
export interface RemoteBranch {
  folder: string;
  name: string;
  url: string;
}

/** How the server's account reaches other machines. */
const networkVariable =
  /^(SSH_AUTH_SOCK|GIT_SSH(_COMMAND)?|GIT_SSL_CA\w+|SSL_CERT_\w+|(https?|all|no)_proxy)$/i;

/** Only the address comes from the folder: its other settings can name programs, and any of its jobs can write them. */
export async function findBranch(cwd: string, folder: string, name: string): Promise<RemoteBranch> {
  if (!isRefName(name)) throw invalid(`"${name}" is not a name that git allows for a branch`);
  const url = await git(cwd, ["remote", "get-url", "origin"]);
  if (url && /^\/|^[^/]+:/.test(url)) return { folder, name, url };
  const { top } = await requireRepository(cwd, folder);
  if (!url) throw conflict(`the branch "${name}" was never pushed: ${folder} has no remote named origin`);
  return { folder, name, url: resolve(top, url) };
}

/** Asks origins for branches, with the account's own credentials and the SSH keys of the branch's folder. */
export class Remotes {
  constructor(private readonly deps: Base & KeyServices) {}

  /** The commit that the branch is at right now; undefined when the origin has no such branch. */
  async headOf(branch: RemoteBranch): Promise<string | undefined> {
    using agent = await this.agentFor(branch);
    const ref = `refs/heads/${branch.name}`;
    const call = remoteCall(branch, ["ls-remote", "--heads", "origin", ref], "/dev/null", agent?.socket);
    const lines = (await reach(branch, call, 20 * second)).split("\n").map((line) => line.split("\t"));
    return lines.find(([, name]) => name === ref)?.[0];
  }

  /** Fetches the branch's head, without its history, into a repository of ours. */
  async fetch(actor: Actor, branch: RemoteBranch, gitDir: string): Promise<void> {
    using agent = await this.agentFor(branch);
    const ref = `refs/heads/${branch.name}`;
    const flags = ["--quiet", "--depth=1", "--no-tags", "--no-recurse-submodules", "--no-auto-maintenance"];
    // One pack is written faster than a file for each object.
    const fetch = [
      "-c",
      "fetch.unpackLimit=1",
      "fetch",
      ...flags,
      "--update-head-ok",
      "origin",
      `+${ref}:${ref}`,
    ];
    const call = remoteCall(branch, fetch, gitDir, agent?.socket);
    await reach(
      branch,
      asUser(this.deps.config, actor, [gitDir, ...(agent ? [agent.dir] : [])], call),
      5 * minute,
    );
  }

  private async agentFor({
    folder,
    url,
  }: RemoteBranch): Promise<Awaited<ReturnType<Keys["borrow"]>> | undefined> {
    const { sshKeys } = this.deps;
    const ids = /^(\/|(file|git|https?):\/\/)/.test(url) ? [] : sshKeys.forRun(folder);
    return ids.length > 0 ? sshKeys.borrow(ids) : undefined;
  }
}

function remoteCall(
  { url }: RemoteBranch,
  args: string[],
  gitDir: string,
  agent: string | undefined,
): GitCall {
  const inherited = Object.entries(process.env).filter(([name]) => networkVariable.test(name));
  return gitCall("/", args, {
    ...(Object.fromEntries(inherited) as Record<string, string>),
    GIT_ALLOW_PROTOCOL: "file:git:http:https:ssh",
    GIT_TERMINAL_PROMPT: "0",
    // An address may hold a password, and anyone can read a process's arguments.
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "remote.origin.url",
    GIT_CONFIG_VALUE_0: url,
    GIT_DIR: gitDir,
    ...(agent && { SSH_AUTH_SOCK: agent }),
  });
}

async function reach(branch: RemoteBranch, call: GitCall, timeout: number): Promise<string> {
  // Without a terminal, ssh cannot ask anything. The group takes in ssh and git's other helpers.
  const child = Bun.spawn({ ...call, stderr: "pipe", detached: true, maxBuffer: mebibyte });
  let isLate = false;
  const timer = setTimeout(() => {
    isLate = true;
    process.kill(-child.pid, "SIGKILL");
  }, timeout);
  const answer = Promise.all([child.stdout, child.stderr].map((stream) => new Response(stream).text()));
  const code = await child.exited.finally(() => clearTimeout(timer));
  const [output = "", complaint = ""] = await answer;
  if (code === 0) return output;
  if (complaint.includes("couldn't find remote ref")) throw neverPushed(branch);

  const line = complaint.split("\n").find((each) => /\S/.test(each) && !/^warning/i.test(each)) ?? "";
  const cause = isLate ? `no answer in ${timeout / second} s` : line.replace(/\/\/[^/\s]*@/g, "//").trim();
  throw conflict(
    `could not get "${branch.name}" from the origin of ${branch.folder}: ${shorten(cause, 300)}`,
  );
}

export function neverPushed({ name, folder }: RemoteBranch): AppError {
  return conflict(`the branch "${name}" was never pushed to the origin of ${folder}, or is gone from it`);
}
