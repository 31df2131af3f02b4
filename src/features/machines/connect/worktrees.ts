import { existsSync, mkdirSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { isRefName } from "#lib/ref-name.ts";
import type { OfferedPath, WorktreeRequest } from "../protocol.ts";
import { git, gitOrNone } from "./git.ts";

/** By git directory. git's own locks fail rather than wait, so changes to one repository take turns. */
const lastChange = new Map<string, Promise<unknown>>();

/** The worktrees made from one checkout. They live in a directory of their own, outside it. */
export class Worktrees {
  private readonly home: string;

  constructor(
    private readonly checkout: string,
    stateDir: string,
  ) {
    this.home = join(
      stateDir,
      "worktrees",
      `${basename(checkout)}-${Bun.SHA256.hash(checkout, "hex").slice(0, 8)}`,
    );
  }

  async list(): Promise<OfferedPath[]> {
    if (!existsSync(this.home)) return [];
    const listed = (await gitOrNone(this.checkout, ["worktree", "list", "--porcelain"])) ?? "";
    const own = listed.split("\n\n").flatMap((block) => {
      const root = /^worktree (.*)/.exec(block)?.[1];
      const branch = /^branch refs\/heads\/(.*)/m.exec(block)?.[1];
      return root?.startsWith(`${realpathSync(this.home)}/`) && existsSync(root) ? { root, branch } : [];
    });
    return Promise.all(own.map(({ root, branch }) => this.offer(root, branch)));
  }

  /** Leaves nothing behind when it fails. */
  create(request: WorktreeRequest): Promise<OfferedPath> {
    const { branch, baseRef } = request;
    return this.serially(async () => {
      const bad = [branch, baseRef].find((name) => name !== undefined && !isRefName(name));
      if (bad !== undefined) throw new Error(`"${bad}" is not a valid git ref name`);
      const baseCommit = await this.baseOf(request);
      const root = this.freePath(branch);

      // On its own, so that the rollback never deletes a branch that was there before.
      await git(this.checkout, ["branch", "--no-track", branch, baseCommit]);
      try {
        await git(this.checkout, ["worktree", "add", "--quiet", root, branch]);
      } catch (error) {
        await gitOrNone(this.checkout, ["worktree", "remove", "--force", root]);
        await gitOrNone(this.checkout, ["branch", "-D", branch]);
        throw error;
      }
      return { ...(await this.offer(root, branch)), baseCommit };
    });
  }

  /** Refuses where anything would be lost, short of ignored files. */
  remove(path: string): Promise<void> {
    return this.serially(async () => {
      if (await git(path, ["status", "--porcelain", "--untracked-files=normal"])) {
        throw new Error(
          "the worktree has uncommitted changes or untracked files; commit or discard them first",
        );
      }
      const branch = await git(path, ["branch", "--show-current"]);
      const elsewhere = [`--exclude=${branch}`, "--branches", "--remotes", "--tags"];
      if (await git(path, ["rev-list", "--max-count=1", "HEAD", "--not", ...elsewhere])) {
        throw new Error("the worktree has commits that are on no other branch; merge or push them first");
      }
      await git(this.checkout, ["worktree", "remove", await git(path, ["rev-parse", "--show-toplevel"])]);
      // git keeps the branch unless it is merged.
      if (branch) await gitOrNone(this.checkout, ["branch", "--delete", branch]);
    });
  }

  private async baseOf({ baseRef, startFromOrigin }: WorktreeRequest): Promise<string> {
    let base = baseRef ?? "HEAD";
    if (startFromOrigin) {
      const current = base === "HEAD" && (await git(this.checkout, ["branch", "--show-current"]));
      await git(this.checkout, [
        "fetch",
        "--quiet",
        "origin",
        "--",
        current || base.replace(/^origin\//, ""),
      ]);
      base = "FETCH_HEAD";
    }
    const commit = await gitOrNone(this.checkout, ["rev-parse", "--verify", "--quiet", `${base}^{commit}`]);
    if (!commit) throw new Error(`${this.checkout} has no commit "${base}" to start from`);
    return commit;
  }

  private freePath(branch: string): string {
    mkdirSync(this.home, { recursive: true, mode: 0o700 });
    const wanted = join(realpathSync(this.home), branch.replaceAll("/", "-"));
    let path = wanted;
    for (let number = 2; existsSync(path); number++) path = `${wanted}-${number}`;
    return path;
  }

  /** Where the checkout is a directory inside its repository, so is the place to work in the worktree. */
  private async offer(root: string, branch: string | undefined): Promise<OfferedPath> {
    const prefix = await git(this.checkout, ["rev-parse", "--show-prefix"]);
    return { path: join(root, prefix.replace(/\/$/, "")), branch, parent: this.checkout };
  }

  private async serially<T>(change: () => Promise<T>): Promise<T> {
    const repository = await git(this.checkout, ["rev-parse", "--path-format=absolute", "--git-common-dir"]);
    const result = (lastChange.get(repository) ?? Promise.resolve()).then(change, change);
    lastChange.set(repository, result);
    return result;
  }
}
