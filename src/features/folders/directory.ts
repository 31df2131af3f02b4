import { join } from "node:path";
import { log } from "#lib/log.ts";
import { isIgnored } from "./ignore-rules.ts";
import { Listing } from "./listing.ts";
import { type Reading, readDirectory, readLightly, type Site } from "./reading.ts";
import type { ReadingProcess } from "./reading-process.ts";
import { hasOwnSkill, isSameSkills, type SkillSet } from "./skill-set.ts";
import { stampsHold } from "./stamps.ts";
import type { Folder } from "./types.ts";
import type { Workspace } from "./workspace.ts";

/**
 * One real directory of the workspace, as it was last read. A light one is read on the spot, and a heavy
 * one by another process. Bring its parent up to date first.
 */
export class Directory {
  readonly id: string;
  /** Stays the same object for as long as it says the same. */
  folder!: Folder;
  listing!: Listing;
  skills!: SkillSet;
  names!: ReadonlySet<string>;
  children = new Map<string, Directory>();
  private last: (Pick<Reading, "stamps" | "rules" | "isHeavy"> & { site: Site }) | undefined;
  private pending: Promise<void> | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly readingProcess: ReadingProcess,
    readonly cwd: string,
    readonly parent?: Directory,
  ) {
    this.id = workspace.idOf(cwd);
  }

  get isFolder(): boolean {
    return this.folder.jobs.length > 0 || this.folder.errors.length > 0 || hasOwnSkill(this.skills);
  }

  /** Whether it has changed, and still shows what it held before. */
  get isBehind(): boolean {
    return this.pending !== undefined;
  }

  /** Brings it up to date. There is a promise only when that takes waiting. */
  settle(): Promise<void> | undefined {
    // A reading that is under way may have begun before the latest change.
    return this.pending ? this.pending.then(() => this.update()) : this.update();
  }

  /** For a caller that cannot wait, and for which a heavy directory may be a moment behind. */
  refresh(): this {
    if (!this.last) return this.readNow();
    this.update()?.catch(log.error);
    return this;
  }

  /** However long it holds the event loop. */
  readNow(): this {
    const site = this.site();
    this.adopt(site, readDirectory(this.workspace, site));
    this.pending = undefined;
    return this;
  }

  /** Whether git ignores an absolute path below this directory. */
  ignores(path: string): boolean {
    return isIgnored(this.last?.rules, path);
  }

  private site(): Site {
    return { cwd: this.cwd, rules: this.parent?.last?.rules, skills: this.parent?.skills };
  }

  private update(): Promise<void> | undefined {
    if (this.pending) return this.pending;
    const { last } = this;
    const site = this.site();
    if (last && last.site.rules === site.rules && last.site.skills === site.skills && stampsHold(last.stamps))
      return undefined;

    const light = last?.isHeavy ? undefined : readLightly(this.workspace, site);
    if (light) this.adopt(site, light);
    else this.pending = this.readElsewhere(site);
    return this.pending;
  }

  private async readElsewhere(site: Site): Promise<void> {
    const { last } = this;
    const reading = await this.readingProcess.read(site).catch(() => undefined);
    // `readNow` may have overtaken it.
    if (this.last !== last) return;
    this.pending = undefined;
    // A machine that is short of memory or processes gets slow answers rather than none.
    this.adopt(site, reading ?? readDirectory(this.workspace, site));
  }

  private adopt(site: Site, reading: Reading): void {
    const { folder, listed, names, directories, skills, stamps, isHeavy } = reading;
    // With other objects for the same rules or skills, everything below would read itself again.
    const rules = Bun.deepEquals(reading.rules, this.last?.rules) ? this.last?.rules : reading.rules;
    if (!this.last || !isSameSkills(skills, this.skills)) this.skills = skills;
    if (!Bun.deepEquals(folder, this.folder)) this.folder = folder;
    this.listing = new Listing(listed);
    this.names = names;
    const child = (name: string): Directory =>
      this.children.get(name) ??
      new Directory(this.workspace, this.readingProcess, join(this.cwd, name), this);
    this.children = new Map(directories.map((name) => [name, child(name)]));
    this.last = { site, stamps, rules, isHeavy };
  }
}
