import { realpathSync, type Stats, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { directoryOf, isWithin, rootFolder } from "#core/folder-scope.ts";
import { Moment } from "#lib/moment.ts";

/** The edge of what discovery may read: the workspace, less the server's own data. */
export class Workspace {
  readonly home = process.env.HOME || homedir();
  readonly dataDir: string;
  readonly moment = new Moment();
  private readonly prefix: string;

  constructor(
    readonly root: string,
    dataDir: string,
  ) {
    this.prefix = join(root, "/");
    this.dataDir = realPath(dataDir) ?? resolve(dataDir);
  }

  machine(): Workspace {
    return new Workspace("/", this.dataDir);
  }

  holds(absolute: string): boolean {
    if (absolute === this.root) return true;
    const isData = isWithin(absolute, this.dataDir) && !isWithin(this.root, this.dataDir);
    return absolute.startsWith(this.prefix) && !isData;
  }

  /** The real path, unless it is missing or a link leads out of the workspace. */
  real(absolute: string): string | undefined {
    const real = this.moment.recall(`real ${absolute}`, () => realPath(absolute));
    return real !== undefined && this.holds(real) ? real : undefined;
  }

  idOf(absolute: string): string {
    return absolute.slice(this.prefix.length) || rootFolder;
  }

  absolute(id: string): string {
    return directoryOf(this.root, id);
  }
}

function realPath(path: string): string | undefined {
  try {
    return realpathSync.native(path);
  } catch {
    return undefined;
  }
}

/** Undefined for whatever cannot be reached: missing, forbidden or a loop of links. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
