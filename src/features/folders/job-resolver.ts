import { basename, dirname, join, relative, resolve } from "node:path";
import { type Actor, can } from "#core/actor.ts";
import { type AppError, forbidden, invalid, notFound } from "#core/errors.ts";
import { isWithin, seesFolder } from "#core/folder-scope.ts";
import { didYouMean } from "#lib/suggest.ts";
import { Arguments } from "./arguments.ts";
import type { Directory } from "./directory.ts";
import { commandOf, type Entry } from "./listing.ts";
import { isSkippedName } from "./reading.ts";
import type { Scanner } from "./scanner.ts";
import { mountsOf, skillJob } from "./skill-set.ts";
import { pipelineCommand } from "./sources/pipeline-jobs.ts";
import { isExecutable } from "./sources/scripts.ts";
import type { JobIdentity, ResolvedJob } from "./types.ts";
import { statOf, type Workspace } from "./workspace.ts";

interface Found extends Pick<ResolvedJob, "job" | "declared" | "twins"> {
  /** The arguments that the name itself holds. */
  values?: string[];
  command(args: Arguments): string[];
}

/** Sees through every name that a job can be asked for by. */
export class JobResolver {
  constructor(
    private readonly workspace: Workspace,
    private readonly scanner: Scanner,
  ) {}

  resolve(actor: Actor, directory: Directory, name: string, given: readonly string[]): ResolvedJob {
    const { job, declared, twins, values = [], command } = this.find(actor, directory, name);
    const args = [...values, ...given];
    const { id: path, cwd } = directory;
    return { path, cwd, job, declared, twins, args, command: command(new Arguments(args, job, actor)) };
  }

  /** Whether a real file, reached from a directory that the actor sees, is theirs to see too. */
  seesFile(actor: Actor, directory: Directory, real: string): boolean {
    return seesFolder(actor, this.homeOf(real)) || this.foldersAround(real)[0] === directory;
  }

  /** Whether a real file is of the kind that holds a checkout's local settings. */
  isLocal(real: string): boolean {
    return /\/\.env[^/]*$|\/\.git\//.test(real) || this.scanner.nearest(this.homeOf(real)).ignores(real);
  }

  private find(actor: Actor, directory: Directory, name: string): Found {
    if (name.startsWith("./")) return this.file(actor, directory, name);
    if (name.startsWith("@")) return this.skillJob(actor, directory, name);
    const found = directory.listing.find(name);
    if (!found) throw noSuchJob(directory, name);
    return { ...this.declared(directory, found.entry), values: found.values };
  }

  private declared(directory: Directory, entry: Entry): Found {
    const { job } = entry;
    const real = this.workspace.real(resolve(directory.cwd, job.file));
    // Two targets of one rule share a line, but two scripts that share a file are one.
    const isTwin = (twin: JobIdentity): boolean =>
      twin.path !== directory.id || (job.source === "scripts" && twin.job !== job.id);
    const twins = real ? this.declarationsOf(real, job.line).filter(isTwin) : [];
    return { job: job.id, declared: true, twins, command: (args) => commandOf(entry, args) };
  }

  private skillJob(actor: Actor, directory: Directory, name: string): Found {
    const jobs = directory.folder.skills.flatMap((skill) => skill.jobs);
    const { id = "" } =
      jobs.find((job) => job.id === name) ?? jobs.find((job) => job.aliases.includes(name)) ?? {};
    const found = skillJob(directory.skills, id);
    if (!found) throw noSuchJob(directory, name);
    const path = this.workspace.idOf(found.cwd);
    if (!seesFolder(actor, path))
      throw forbidden(`${id} would run in a directory above the folders that you may use`);
    const twins = path === directory.id ? [] : [{ path, job: id, declared: false }];
    const invoked = { skill: found.skill, job: found.name, ...mountsOf(directory.skills) };
    return {
      job: id,
      declared: false,
      twins,
      command: (args) => pipelineCommand(invoked, found.signature, args),
    };
  }

  private file(actor: Actor, directory: Directory, path: string): Found {
    const asked = resolve(directory.cwd, path);
    const real = asked.startsWith(join(directory.cwd, "/")) ? this.workspace.real(asked) : undefined;
    if (!real || !this.seesFile(actor, directory, real)) {
      throw notFound(`there is no file "${path}" in the folder "${directory.id}"`);
    }
    if (!isExecutable(statOf(real)))
      throw invalid(`${path} is not an executable file; chmod +x makes it one`);
    const home = this.homeOf(real);
    // Installed packages are full of programs that run whatever they are given.
    if (home.split("/").some(isSkippedName) && !can(actor, "shell")) {
      throw forbidden(`you need the shell permission to run ${path}, which lies in a skipped directory`);
    }
    const script = directory.listing.entries.find(
      ({ job }) => job.source === "scripts" && this.workspace.real(resolve(directory.cwd, job.file)) === real,
    );
    if (script) return this.declared(directory, script);

    const declarations = this.declarationsOf(real, 1);
    const twins =
      declarations.length > 0 ? declarations : [{ path: home, job: `./${basename(real)}`, declared: false }];
    return {
      job: `./${relative(directory.cwd, isWithin(real, directory.cwd) ? real : asked)}`,
      declared: false,
      twins: twins.filter((twin) => twin.path !== directory.id),
      command: ({ values }) => [real, ...values],
    };
  }

  private homeOf(real: string): string {
    return this.workspace.idOf(dirname(real));
  }

  /** The folders that enclose a real file, the nearest first. */
  private foldersAround(real: string): Directory[] {
    const around: Directory[] = [];
    let directory: Directory | undefined = this.scanner.nearest(this.homeOf(real));
    for (; directory; directory = directory.parent) if (directory.isFolder) around.push(directory);
    return around;
  }

  /** The jobs that a line of a real file defines in the folders that enclose it. */
  private declarationsOf(real: string, line: number): JobIdentity[] {
    return this.foldersAround(real).flatMap(({ id, cwd, listing }) =>
      listing
        .definedAt(relative(cwd, real), line)
        .map(({ job }) => ({ path: id, job: job.id, declared: true })),
    );
  }
}

function noSuchJob({ id, folder, listing }: Directory, job: string): AppError {
  const names = [...listing.names, ...folder.skills.flatMap(({ jobs }) => jobs.map((each) => each.id))];
  const [error] = folder.errors;
  const broken = error ? `; ${error.file}:${error.line} has an error: ${error.message}` : "";
  return notFound(`there is no job "${job}" in the folder "${id}"${didYouMean(job, names) || broken}`);
}
