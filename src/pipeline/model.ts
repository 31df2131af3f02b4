import type { FileError } from "#lib/file-error.ts";
import type { Expression, Template } from "./syntax.ts";

/** Where something was written. Finding the line is slow, so it waits until there is a fault. */
export interface Origin {
  error(reason: string): FileError;
}

/** A variable's value: any YAML, with templates in place of its strings. */
export type Value =
  { template: Template } | { list: Value[] } | { map: Array<[string, Value]> } | { scalar: unknown };

export interface Binding {
  kind: "var" | "env";
  name: string;
  value: Value;
  /** The names that its expressions use. */
  uses: string[];
  /** The text of a plain value that the pipeline's own file states. */
  shown?: string;
  origin: Origin;
}

/** What a pipeline, a job and a step can each set for everything inside them. */
export interface Level {
  /** Each comes after those that it uses. */
  bindings: Binding[];
  envFiles: Template[];
  dir: Template | undefined;
  origin: Origin;
}

export interface Loop {
  /** The variable for a list's index or a map's key. */
  key: string | undefined;
  item: string;
  source: Expression;
}

/** What jobs and steps have in common. */
export interface Unit extends Level {
  conditions: Expression[];
  loops: Loop[];
  detach: boolean;
  /** Undefined leaves the choice to the enclosing job. */
  output: "all" | "summary" | "none" | undefined;
  interactive: boolean;
}

export interface Reference {
  name: Template;
  origin: Origin;
}

export interface Step extends Unit {
  label: string;
  commands: Template[];
  task: Reference | undefined;
  deferred: boolean;
}

export interface PipelineJob extends Unit {
  name: string;
  description: string;
  aliases: string[];
  isShown: boolean;
  takesArgs: boolean;
  requires: string[];
  /** It applies only where one of these files is found; none means everywhere. */
  when: string[];
  dependsOn: Reference[];
  /** In milliseconds. */
  timeout: number | undefined;
  steps: Step[];
  file: string;
  line: number;
}

export interface Pipeline extends Level {
  name: string;
  when: string[];
  jobs: Map<string, PipelineJob>;
}

/** How a pipeline's files are read. Paths are relative to one directory, or absolute. */
export interface Files {
  /** Told of work before it is done, in characters parsed. It may throw to prevent it. */
  spend?(effort: number): void;
  text(file: string): string;
  glob(pattern: string): string[];
}

/** Where one pipeline comes from, and the directory that it runs in. */
export interface Mount {
  /** Absent for a built-in skill. */
  file?: string;
  cwd: string;
}

/** What the server tells the runner, as JSON in its first argument. */
export interface Invocation {
  /** Null for the main pipeline. */
  skill: string | null;
  job: string;
  vars: Record<string, string>;
  main: Mount | undefined;
  /** Those that apply, the nearest first. */
  skills: Record<string, Mount>;
}
