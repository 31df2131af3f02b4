import { closeSync, openSync, readdirSync, readFileSync, readSync, type Stats } from "node:fs";
import { relative, resolve } from "node:path";
import { formatBytes, kibibyte, mebibyte } from "#lib/bytes.ts";
import { FileError } from "#lib/file-error.ts";
import { expandGlob } from "#lib/glob.ts";
import { shorten } from "#lib/shorten.ts";
import { decodeText } from "#lib/text.ts";
import type { Effort } from "./effort.ts";
import { type Stamps, stampedStat } from "./stamps.ts";
import type { DiscoveryError } from "./types.ts";
import type { Workspace } from "./workspace.ts";

export const maxFileSize = mebibyte;
const maxTotalSize = 4 * mebibyte;
const maxReads = 1000;
const maxLookUps = 10_000;
const maxErrors = 20;
const effortOfLookUp = 30;

/** What the readers of one reading share. */
interface Context {
  workspace: Workspace;
  stamps: Stamps;
  effort: Effort;
}

/**
 * A source's only way to the disk. It keeps to the workspace, bounds the work and notes what was
 * read. Paths are relative to the directory being listed.
 */
export class Reader {
  readonly errors: DiscoveryError[] = [];
  /** The files whose text has been read, in order. */
  readonly opened: string[] = [];
  private lookUps = 0;
  private size = 0;

  constructor(
    private readonly context: Context,
    readonly cwd: string,
    /** The names of the directory's entries. */
    readonly names: ReadonlySet<string>,
  ) {}

  /** The first of these names that the directory has. */
  first(names: readonly string[]): string | undefined {
    return names.find((name) => this.names.has(name));
  }

  firstFile(paths: readonly string[]): string | undefined {
    return paths.find((path) => this.stat(path)?.isFile());
  }

  /** The path of what a file in `dir` calls `path`. */
  locate(dir: string, path: string): string {
    return relative(this.cwd, resolve(this.cwd, dir, path)) || ".";
  }

  /** Undefined for what is missing or outside the workspace, which look alike. */
  stat(path: string): Stats | undefined {
    const { workspace, stamps } = this.context;
    const absolute = resolve(this.cwd, path);
    if (!workspace.holds(absolute)) return undefined;
    this.spend(effortOfLookUp);
    if (++this.lookUps > maxLookUps)
      throw new Error(`listing this folder takes over ${maxLookUps} look-ups of files`);
    const stats = stampedStat(stamps, absolute);
    return stats && workspace.real(absolute) ? stats : undefined;
  }

  spend(effort: number): void {
    this.context.effort.spend(effort);
  }

  /** A reader of the server account's home directory, whose links may lead anywhere. */
  home(): Reader {
    const { workspace } = this.context;
    return new Reader({ ...this.context, workspace: workspace.machine() }, workspace.home, new Set());
  }

  /** A reader of a directory above this one, or of the home directory. */
  of(dir: string): Reader {
    return dir === this.context.workspace.home ? this.home() : new Reader(this.context, dir, new Set());
  }

  list(dir: string): string[] {
    const names = this.stat(dir)?.isDirectory() ? readdirSync(resolve(this.cwd, dir)) : [];
    this.spend(names.length);
    return names.sort();
  }

  /** The existing paths that match a pattern. */
  glob(pattern: string): string[] {
    return expandGlob(this.locate(".", pattern), (dir) => this.list(dir)).filter((path) => this.stat(path));
  }

  text(file: string): string {
    const stats = this.stat(file);
    const refuse = (cause: string): Error => new Error(`${file} ${cause}`);
    if (!stats?.isFile()) throw refuse("is missing, or is not a file inside the workspace");
    if (stats.size > maxFileSize) throw refuse(`is larger than ${formatBytes(maxFileSize)}`);
    this.size += stats.size;
    if (this.opened.push(file) > maxReads || this.size > maxTotalSize) {
      throw refuse(`is past a folder's limit of ${maxReads} files and ${formatBytes(maxTotalSize)}`);
    }
    this.spend(stats.size);
    const text = decodeText(readFileSync(resolve(this.cwd, file)));
    if (text.includes("\0")) throw refuse("is not UTF-8 text");
    if (text.includes("\r") && !text.includes("\n"))
      throw refuse("ends its lines with CR alone; use LF or CRLF");
    return text;
  }

  /** The start of a file that `stat` has found, whatever its size. */
  head(file: string): string {
    const bytes = new Uint8Array(2 * kibibyte);
    const fd = openSync(resolve(this.cwd, file), "r");
    try {
      return decodeText(bytes.subarray(0, readSync(fd, bytes)));
    } finally {
      closeSync(fd);
    }
  }

  get isFull(): boolean {
    return this.errors.length >= maxErrors;
  }

  report(file: string, line: number, message: string): void {
    const error = { file, line, message: shorten(message, 300) };
    const isNew = !this.errors.some((known) => Bun.deepEquals(known, error));
    if (isNew && !this.isFull) this.errors.push(error);
  }

  /** Reports a failure instead of passing it on. One that names no place is put at `file` and `line`. */
  attempt<T>(file: string, line: number, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      if (error instanceof FileError) this.report(error.file, error.line, error.reason);
      else
        this.report(file, line, (error as Error).message.replaceAll(`${this.context.workspace.root}/`, ""));
      return undefined;
    }
  }
}
