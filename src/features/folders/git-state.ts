import { second } from "#lib/time.ts";
import { git } from "./git.ts";
import { listChanges, openRepository } from "./repository.ts";

export interface GitState {
  /** Null when HEAD is detached. */
  branch: string | null;
  /** Null before the first commit. */
  commit: { id: string; subject: string; author: string; time: string } | null;
  upstream: string | null;
  ahead: number;
  behind: number;
  /** Files in the directory that differ from the commit; null when git could not tell in time. */
  changed: number | null;
  untracked: number | null;
}

/** Null outside a repository, or without git. `scratch` is a directory that only the server writes to. */
export async function readGitState(cwd: string, scratch: string): Promise<GitState | null> {
  const [repository, head, log] = await Promise.all([
    openRepository(cwd),
    git(cwd, ["symbolic-ref", "--quiet", "HEAD"]),
    git(cwd, ["rev-list", "--max-count=1", "--format=%s%n%an%n%ct", "HEAD", "--"]),
  ]);
  if (!repository) return null;
  const id = repository.commit;
  const [, subject = "", author = "", seconds] = log?.split("\n") ?? [];
  const time = new Date(Number(seconds) * second || 0).toJSON();

  const [tracking = "", changes] = await Promise.all([
    head && git(cwd, ["for-each-ref", "--format=%(upstream:short)%0a%(upstream:track)", head]),
    listChanges(cwd, repository, scratch),
  ]);
  const untracked = changes?.filter(({ isUntracked }) => isUntracked).length ?? null;
  return {
    branch: head?.replace("refs/heads/", "") ?? null,
    commit: id ? { id, subject: subject.slice(0, 200), author: author.slice(0, 200), time } : null,
    upstream: tracking.split("\n")[0] || null,
    ahead: Number(/ahead (\d+)/.exec(tracking)?.[1] ?? 0),
    behind: Number(/behind (\d+)/.exec(tracking)?.[1] ?? 0),
    changed: changes ? changes.length - (untracked ?? 0) : null,
    untracked,
  };
}
