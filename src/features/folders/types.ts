import type { Actor } from "#core/actor.ts";

export interface Parameter {
  name: string;
  /** A positional value, a `NAME=value` variable, or all remaining arguments. */
  kind: "positional" | "variable" | "rest";
  required: boolean;
  default?: string;
  choices?: string[];
}

export interface Job {
  id: string;
  description: string;
  /** The kind of file that defines it, such as `taskfile` or `make`. */
  source: string;
  /** The defining file, relative to the job's directory. */
  file: string;
  line: number;
  aliases: string[];
  parameters: Parameter[];
}

export interface DiscoveryError {
  file: string;
  line: number;
  message: string;
}

/** A skill that applies in a folder. Its jobs have IDs such as `@git:status`. */
export interface JobSkill {
  name: string;
  description: string;
  jobs: Job[];
}

export interface Folder {
  /** The path relative to the workspace; `_` for the workspace itself. */
  id: string;
  jobs: Job[];
  skills: JobSkill[];
  errors: DiscoveryError[];
}

/** Where a caller wants something to run: a folder, or a directory inside it. */
export interface PlaceRequest {
  folder: string;
  dir?: string | null;
}

export interface Place {
  /** The real directory relative to the workspace, links resolved. Every access rule goes by this. */
  path: string;
  /** The same directory as an absolute path. */
  cwd: string;
}

export interface JobRequest extends PlaceRequest {
  job: string;
  args?: readonly string[];
}

/** A job by its real directory and its own ID. */
export interface JobIdentity {
  path: string;
  job: string;
  declared: boolean;
}

/** A request with every alias, link and `./path` seen through. */
export interface ResolvedJob extends Place {
  /** The job's own ID, whichever of its names was asked for. */
  job: string;
  /** False for a `./path` or a job skill, which the folder's own files do not declare. */
  declared: boolean;
  /** The arguments that go with that ID, where they may differ: `ship-prod` is `ship-*` with `prod`. */
  args?: string[];
  /** The argv to start. */
  command: string[];
  /**
   * The same job as another directory knows it, when a link, an include or a `./path` leads there.
   * That directory's allow lists, hours and approval apply as well.
   */
  twins: JobIdentity[];
}

export interface Folders {
  /** Await this before `visible` or `visibleIds`: it resolves once they are at most two seconds old. */
  ready(): Promise<void>;
  /**
   * Large job files are parsed by another process, and until then the calls below go by their last
   * reading. Await this first, where you can, to have a directory as it is now.
   */
  settle(request: PlaceRequest): Promise<void>;
  /** Does synchronous work that resolves many jobs, looking for changes to each directory only once. */
  asOfNow<T>(work: () => T): T;
  /** The folders that the actor sees, in order. */
  visible(actor: Pick<Actor, "folders">): readonly Folder[];
  visibleIds(actor: Pick<Actor, "folders">): string[];
  /** What a directory holds right now, be it a folder or not. */
  at(place: Pick<Place, "path">): Folder;
  /** Throws 404 for a directory that is missing, outside the workspace or hidden from the actor. */
  place(actor: Actor, request: PlaceRequest): Place;
  /** Also throws for an unknown job, and for arguments that the job or the actor may not have. */
  resolve(actor: Actor, request: JobRequest): ResolvedJob;
}
