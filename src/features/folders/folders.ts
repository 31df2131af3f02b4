import { resolve } from "node:path";
import type { Actor } from "#core/actor.ts";
import { notFound, refusalOf } from "#core/errors.ts";
import { isWithin, seesFolder } from "#core/folder-scope.ts";
import { didYouMean } from "#lib/suggest.ts";
import type { Directory } from "./directory.ts";
import type { JobResolver } from "./job-resolver.ts";
import type { Scanner } from "./scanner.ts";
import type { Folder, Folders, JobRequest, Place, PlaceRequest, ResolvedJob } from "./types.ts";
import type { Workspace } from "./workspace.ts";

export class FolderService implements Folders {
  constructor(
    private readonly workspace: Workspace,
    private readonly scanner: Scanner,
    private readonly resolver: JobResolver,
  ) {}

  ready(): Promise<void> {
    return this.scanner.ready();
  }

  async settle(request: PlaceRequest): Promise<void> {
    const real = this.realPath(request);
    if (real !== undefined) await this.scanner.settle(this.workspace.idOf(real));
  }

  asOfNow<T>(work: () => T): T {
    return this.workspace.moment.during(work);
  }

  visible(actor: Pick<Actor, "folders">): readonly Folder[] {
    const { folders } = this.scanner;
    return actor.folders ? folders.filter(({ id }) => seesFolder(actor, id)) : folders;
  }

  visibleIds(actor: Pick<Actor, "folders">): string[] {
    return this.visible(actor).map(({ id }) => id);
  }

  at({ path }: Pick<Place, "path">): Folder {
    return this.scanner.nearest(path).folder;
  }

  place(actor: Actor, request: PlaceRequest): Place {
    const { id, cwd } = this.directory(actor, request);
    return { path: id, cwd };
  }

  resolve(actor: Actor, request: JobRequest): ResolvedJob {
    const directory = this.directory(actor, request);
    const { job, args = [] } = request;
    const resolve = (): ResolvedJob => this.resolver.resolve(actor, directory, job, args);
    // Nobody is refused on the word of a file that has changed since.
    if (directory.isBehind && refusalOf(resolve)) directory.readNow();
    return resolve();
  }

  /** As `place`, with all that is known of the directory. */
  directory(actor: Actor, request: PlaceRequest): Directory {
    const { folder, dir } = request;
    const real = this.realPath(request);
    const directory = real === undefined ? undefined : this.scanner.nearest(this.workspace.idOf(real));
    if (directory && directory.cwd === real && seesFolder(actor, directory.id)) return directory;
    if (dir) throw notFound(`there is no directory "${dir}" in the folder "${folder}"`);
    // One that has just left the disk is still listed.
    const others = this.visibleIds(actor).filter((id) => id !== folder);
    throw notFound(`there is no folder "${folder}"${didYouMean(folder, others)}`);
  }

  private realPath({ folder, dir }: PlaceRequest): string | undefined {
    const base = this.workspace.absolute(folder);
    const asked = resolve(base, dir || ".");
    return isWithin(asked, base) || base === "/" ? this.workspace.real(asked) : undefined;
  }
}
