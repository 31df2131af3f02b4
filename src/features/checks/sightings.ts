import { relative } from "node:path";
import pLimit from "p-limit";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { AppError } from "#core/errors.ts";
import { directoryOf, seesFolder } from "#core/folder-scope.ts";
import { statOf } from "#features/folders/workspace.ts";
import { log } from "#lib/log.ts";
import { second } from "#lib/time.ts";
import { findBranch, neverPushed, type Remotes } from "./remote.ts";
import type { CheckStore, PlacedCheck } from "./store.ts";
import { readTree } from "./tree.ts";

/** A folder's working tree, or a branch of its origin. */
export type Source = Pick<PlacedCheck, "folder" | "branch">;

/** Where a source stands, or why that cannot be told. */
export type Sighting = { commit: string; changed: string[] } | { obstacle: string; isBranchGone?: true };

interface Memory {
  last?: Sighting;
  pending?: Promise<Sighting>;
  /** A slow source is left alone until then. */
  restsUntil: number;
}

/** How long a read waits for git, in milliseconds. */
const patience = 150;
const rest = 10 * second;
const mostRemembered = 1000;

export function keyOf({ folder, branch }: Source): string {
  return JSON.stringify([folder, branch]);
}

/** Asks git where the sources of checks stand. */
export class Sightings {
  private readonly memories = new Map<string, Memory>();
  // Apart, so that a remote which does not answer holds up no folder.
  private readonly limits = { trees: pLimit(4), remotes: pLimit(8) };

  constructor(private readonly deps: Base & { store: CheckStore; remotes: Remotes }) {}

  cwdOf(folder: string): string {
    return directoryOf(this.deps.config.workspace, folder);
  }

  /** As it is now: no look that began earlier is reused. */
  async look(source: Source): Promise<Sighting> {
    const limit = source.branch === null ? this.limits.trees : this.limits.remotes;
    const sighting = await limit(() => this.ask(source));
    this.remember(source, sighting);
    return sighting;
  }

  /** For a read. When git is slow it gives what was last seen, and pages hear of any news. */
  async glance(source: Source): Promise<Sighting | undefined> {
    const memory = this.memoryOf(source);
    const startedAt = performance.now();
    if (startedAt < memory.restsUntil) return memory.last;
    memory.pending ??= this.look(source).finally(() => {
      memory.pending = undefined;
      if (source.branch !== null && performance.now() - startedAt > patience)
        memory.restsUntil = performance.now() + rest;
    });
    if (source.branch === null) return memory.pending;
    memory.pending.catch(log.error);
    return Promise.race([memory.pending, Bun.sleep(patience).then(() => memory.last)]);
  }

  last(source: Source): Sighting | undefined {
    return this.memories.get(keyOf(source))?.last;
  }

  remember(source: Source, sighting: Sighting): void {
    const memory = this.memoryOf(source);
    const isNews = memory.last ? !Bun.deepEquals(memory.last, sighting) : source.branch !== null;
    memory.last = sighting;
    if (isNews) this.deps.store.announce(source.folder);
  }

  /** Names the first few of some changed files, but none in a folder that the actor does not see. */
  describeChanges(actor: Actor, changed: string[]): string {
    const paths = changed.map((file) => relative(this.deps.config.workspace, file));
    const named = paths.filter((path) => seesFolder(actor, path)).slice(0, 3);
    if (named.length === 0) return "uncommitted changes elsewhere in its repository";
    const others = paths.length - named.length;
    return `uncommitted changes (${named.join(", ")}${others > 0 ? ` and ${others} more` : ""})`;
  }

  private async ask({ folder, branch }: Source): Promise<Sighting> {
    const cwd = this.cwdOf(folder);
    try {
      if (!statOf(cwd)?.isDirectory()) return { obstacle: `the folder ${folder} is gone` };
      if (branch !== null) {
        const remote = await findBranch(cwd, folder, branch);
        const commit = await this.deps.remotes.headOf(remote);
        return commit
          ? { commit, changed: [] }
          : { obstacle: neverPushed(remote).message, isBranchGone: true };
      }
      const { commit, changed } = await readTree(cwd, folder, this.deps.config.dataDir);
      return { commit, changed };
    } catch (error) {
      if (error instanceof AppError) return { obstacle: error.message };
      throw error;
    }
  }

  private memoryOf(source: Source): Memory {
    const memory = this.memories.getOrInsert(keyOf(source), { restsUntil: 0 });
    if (this.memories.size > mostRemembered) this.memories.delete(this.memories.keys().next().value ?? "");
    return memory;
  }
}
