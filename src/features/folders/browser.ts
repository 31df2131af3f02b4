import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import type { Actor } from "#core/actor.ts";
import { forbidden, invalid, notFound } from "#core/errors.ts";
import { seesFolder } from "#core/folder-scope.ts";
import { pacer } from "#lib/pacer.ts";
import { decodeText } from "#lib/text.ts";
import type { FolderService } from "./folders.ts";
import type { JobResolver } from "./job-resolver.ts";
import { maxFileSize } from "./reader.ts";
import { isSkippedName } from "./reading.ts";
import { isExecutable } from "./sources/scripts.ts";
import type { PlaceRequest } from "./types.ts";
import { statOf, type Workspace } from "./workspace.ts";

export interface Subdirectory {
  name: string;
  /** Relative to the workspace. */
  path: string;
  jobs: number;
  hasDirectories: boolean;
}

export interface Contents {
  directories: Subdirectory[];
  /** How many there are, when that is more than one answer lists. */
  total: number;
  /** The directory's executable files, as the `./path` jobs that run them. */
  executables: string[];
}

export interface JobSource {
  file: string;
  text: string;
}

const maxListed = 200;

/** What a folder's page shows beside its jobs. */
export class FolderBrowser {
  constructor(
    private readonly workspace: Workspace,
    private readonly folders: FolderService,
    private readonly resolver: JobResolver,
  ) {}

  async contents(actor: Actor, request: PlaceRequest & { after?: string | null }): Promise<Contents> {
    await this.folders.settle(request);
    const directory = this.folders.directory(actor, request);
    const seen = [...directory.children].filter(([, child]) => seesFolder(actor, child.id));
    const directories: Subdirectory[] = [];
    const pace = pacer();
    for (const [name, child] of seen.filter(([name]) => name > (request.after ?? "")).slice(0, maxListed)) {
      await (child.settle() ?? pace());
      const { id, folder, children } = child;
      directories.push({ name, path: id, jobs: folder.jobs.length, hasDirectories: children.size > 0 });
    }
    const executables = [...directory.names]
      .filter((name) => !isSkippedName(name))
      .sort()
      .slice(0, 5 * maxListed)
      .filter((name) => isExecutable(statOf(resolve(directory.cwd, name))))
      .filter((name) => this.workspace.real(resolve(directory.cwd, name)))
      .map((name) => `./${name}`);
    return { directories, total: seen.length, executables };
  }

  /** Shows only files that define jobs, so that no other file of a checkout can be read this way. */
  source(actor: Actor, request: PlaceRequest & { file: string }): JobSource {
    const { file } = request;
    const directory = this.folders.directory(actor, request);
    const isSource =
      directory.listing.files.includes(file) || directory.folder.jobs.some((job) => job.file === file);
    const real = isSource ? this.workspace.real(resolve(directory.cwd, file)) : undefined;
    const stats = real ? statOf(real) : undefined;
    if (!real || !stats?.isFile() || !this.resolver.seesFile(actor, directory, real)) {
      throw notFound(`"${file}" is not a file that defines jobs of the folder "${directory.id}"`);
    }
    if (this.resolver.isLocal(real))
      throw forbidden(`${file} is kept out of git, so it may hold secrets and is not shown`);
    const text = stats.size > maxFileSize ? undefined : decodeText(readFileSync(real));
    if (text === undefined || text.includes("\0")) throw invalid(`${file} is binary, or too large to show`);
    return { file, text };
  }
}
