import { rootFolder } from "#core/folder-scope.ts";
import { Listeners } from "#lib/listeners.ts";
import { log } from "#lib/log.ts";
import { pacer } from "#lib/pacer.ts";
import { second } from "#lib/time.ts";
import { Directory } from "./directory.ts";
import { ReadingProcess } from "./reading-process.ts";
import type { Folder } from "./types.ts";
import type { Workspace } from "./workspace.ts";

const usualPause = second;
const maxAge = 1.8 * second;
/** While nobody asks for the list, sweeps take at most this share of a core. */
const idleShare = 0.02;
const idleAfter = 30 * second;

/**
 * Keeps the list of folders by sweeping the tree, at one `stat` for each directory and job file.
 * Unlike change notifications, that has no quota and works on network and container mounts.
 */
export class Scanner {
  /** Gives the ID of each folder that came, went or changed. */
  readonly changed = new Listeners<[string]>();
  folders: readonly Folder[] = [];
  private readonly root: Directory;
  private readonly readingProcess: ReadingProcess;
  private sweeping: Promise<void> | undefined;
  private sweptAt = Number.NEGATIVE_INFINITY;
  private askedAt = Number.NEGATIVE_INFINITY;
  private timer: Timer | undefined;
  private isStopped = false;

  constructor(private readonly workspace: Workspace) {
    this.readingProcess = new ReadingProcess(workspace);
    this.root = new Directory(workspace, this.readingProcess, workspace.root);
  }

  start(): void {
    this.schedule(0);
  }

  stop(): void {
    this.isStopped = true;
    clearTimeout(this.timer);
    this.readingProcess.stop();
  }

  async ready(): Promise<void> {
    this.askedAt = performance.now();
    if (this.askedAt - this.sweptAt > maxAge) await this.sweep();
  }

  /** Resolves once the directories on the way to a real path are up to date. */
  async settle(id: string): Promise<void> {
    let directory: Directory | undefined = this.root;
    await directory.settle();
    for (const name of namesIn(id)) {
      directory = directory?.children.get(name);
      await directory?.settle();
    }
  }

  /** The directory at a real path; or the deepest one on the way there that is not skipped. */
  nearest(id: string): Directory {
    let directory = this.current(this.root);
    for (const name of namesIn(id)) {
      if (directory.isBehind && !directory.names.has(name)) directory.readNow();
      const child = directory.children.get(name);
      if (!child) break;
      directory = this.current(child);
    }
    return directory;
  }

  private current(directory: Directory): Directory {
    return this.workspace.moment.recall(`directory ${directory.id}`, () => directory.refresh());
  }

  private schedule(pause: number): void {
    clearTimeout(this.timer);
    if (!this.isStopped) this.timer = setTimeout(() => this.sweep().catch(log.error), pause).unref();
  }

  private sweep(): Promise<void> {
    this.sweeping ??= this.walk().finally(() => {
      this.sweeping = undefined;
    });
    return this.sweeping;
  }

  private async walk(): Promise<void> {
    const startedAt = performance.now();
    const isFirst = this.sweptAt === Number.NEGATIVE_INFINITY;
    const found: Folder[] = [];
    const pending = [this.root];
    const pace = pacer();
    for (let directory = pending.pop(); directory && !this.isStopped; directory = pending.pop()) {
      const pause = directory.settle() ?? pace();
      if (pause) await pause;
      if (directory.isFolder) found.push(directory.folder);
      for (const child of [...directory.children.values()].reverse()) pending.push(child);
    }
    if (this.isStopped) return;
    this.sweptAt = startedAt;
    if (isFirst) this.folders = found;
    else this.replace(found);

    const took = performance.now() - startedAt;
    const isIdle = !isFirst && startedAt - this.askedAt > idleAfter;
    this.schedule(Math.max(usualPause, isIdle ? took / idleShare : 0));
  }

  private replace(found: Folder[]): void {
    const before = this.folders;
    if (found.length === before.length && found.every((folder, index) => folder === before[index])) return;
    this.folders = found;
    const differing = new Set(before).symmetricDifference(new Set(found));
    for (const id of new Set(Array.from(differing, (folder) => folder.id))) this.changed.emit(id);
  }
}

function namesIn(id: string): string[] {
  return id === rootFolder ? [] : id.split("/");
}
