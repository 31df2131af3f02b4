import { once } from "#lib/once.ts";
import type { Arguments } from "./arguments.ts";
import type { Reader } from "./reader.ts";
import type { SkillSet } from "./skill-set.ts";
import { atkins } from "./sources/atkins.ts";
import { composer } from "./sources/composer.ts";
import { just } from "./sources/just.ts";
import { make } from "./sources/make.ts";
import { npm } from "./sources/npm.ts";
import { scripts } from "./sources/scripts.ts";
import { type Definition, jobOf, type Source } from "./sources/source.ts";
import { taskfile } from "./sources/taskfile.ts";
import type { Job } from "./types.ts";

/** In order: the earlier source keeps a name that two share. */
const sources: Record<string, Source<unknown>> = { atkins, taskfile, just, make, npm, composer, scripts };

const maxJobs = 5000;

export interface Entry {
  job: Job;
  /** The name that its own tool knows. */
  name: string;
  /** What its source needs to start it. */
  call: unknown;
  /** All that its source was read from, includes too. */
  files: string[];
}

/** The jobs of one directory, from all of its sources. */
export interface Listed {
  /** The sources' own files. */
  files: string[];
  entries: Entry[];
  byName: Map<string, Entry>;
}

export function readJobs(reader: Reader, skills: SkillSet): Listed {
  const listed: Listed = { files: [], entries: [], byName: new Map() };
  const { entries, byName } = listed;
  // Names that start with `@` are for built-in jobs and skills, and those with `./` for files.
  function claim(name: string, entry: Entry): boolean {
    const isFree = !byName.has(name) && !name.startsWith("@") && !name.startsWith("./");
    if (isFree) byName.set(name, entry);
    return isFree;
  }

  const aliases = new Map<Entry, string[]>();
  const prefixed = new Map<string, Entry>();
  for (const [kind, source] of Object.entries(sources)) {
    const file = reader.first(source.files);
    if (!file) continue;
    listed.files.push(file);
    const earlier = reader.opened.length;
    const definitions = definitionsOf(source, file, reader, skills);
    const files = [...new Set(reader.opened.slice(earlier))];
    for (const definition of definitions) {
      const entry = { job: jobOf(definition, kind), name: definition.id, call: definition.call, files };
      while (!claim(entry.job.id, entry)) entry.job.id = `${source.prefix}:${entry.job.id}`;
      entries.push(entry);
      aliases.set(entry, definition.aliases);
      prefixed.set(`${source.prefix}:${definition.id}`, entry);
    }
  }
  // Aliases come last, so that none takes the name of a job.
  for (const [entry, wanted] of aliases) entry.job.aliases = wanted.filter((alias) => claim(alias, entry));
  for (const [name, entry] of prefixed) claim(name, entry);
  const first = byName.get("default");
  entries.sort((a, b) => Number(b === first) - Number(a === first));
  return listed;
}

function definitionsOf(
  source: Source<unknown>,
  file: string,
  reader: Reader,
  skills: SkillSet,
): Array<Definition<unknown>> {
  const definitions = reader.attempt(file, 1, () => source.read(file, reader, skills)) ?? [];
  if (definitions.length > maxJobs) reader.report(file, 1, `only the first ${maxJobs} jobs are listed`);
  // The tool would read such a name as one of its options.
  return definitions.slice(0, maxJobs).filter(({ id }) => !/^-|^$|\p{Cc}/u.test(id));
}

/** The argv. Throws for arguments that the job or the caller may not have. */
export function commandOf({ job, name, call }: Entry, args: Arguments): string[] {
  return (sources[job.source] as Source<unknown>).command(name, call, args);
}

/** Finds a directory's jobs. */
export class Listing {
  readonly files: readonly string[];
  readonly entries: readonly Entry[];
  private readonly byName: Listed["byName"];
  private readonly byLine = once(() => Map.groupBy(this.entries, ({ job }) => `${job.line} ${job.file}`));

  constructor({ files, entries, byName }: Listed) {
    this.files = files;
    this.entries = entries;
    this.byName = byName;
  }

  get names(): string[] {
    return this.entries.flatMap(({ job }) => [job.id, ...job.aliases]);
  }

  /** The job behind a name, with the values that the name gives to its wildcards. */
  find(name: string): { entry: Entry; values: string[] } | undefined {
    const named = this.byName.get(name);
    if (named) return { entry: named, values: [] };
    for (const entry of this.entries) {
      const values = sources[entry.job.source]?.match?.(entry.name, name);
      if (values) return { entry, values };
    }
    return undefined;
  }

  definedAt(file: string, line: number): readonly Entry[] {
    return this.byLine().get(`${line} ${file}`) ?? [];
  }
}
