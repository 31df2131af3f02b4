import { dirname, join } from "node:path";
import { asList, asRecord, isRecord } from "#lib/record.ts";
import { YamlFile } from "#lib/yaml.ts";
import type { Reader } from "../reader.ts";

export const taskfileNames = ["", ".dist"].flatMap((dist) =>
  ["yml", "yaml"].flatMap((extension) => [`Taskfile${dist}.${extension}`, `taskfile${dist}.${extension}`]),
);

type Fields = Record<string, unknown>;

export interface Task {
  /** With the namespaces of the includes that brought it. */
  name: string;
  aliases: string[];
  isInternal: boolean;
  file: string;
  line: number;
  fields: Fields;
  /** The variables of its file and of those that include it. */
  inherited: Fields;
}

/** What a file gets from those that include it. */
interface Chain {
  files: string[];
  vars: Fields;
}

const maxIncludeDepth = 20;

/** Every task of a Taskfile and its includes, in the order in which task tries wildcards. */
export function readTasks(file: string, reader: Reader, chain: Chain = { files: [], vars: {} }): Task[] {
  const yaml = new YamlFile(file, reader.text(file), reader);
  const top = yaml.value ?? {};
  if (!isRecord(top)) throw yaml.error([], "expected a mapping with version and tasks");
  for (const key of ["tasks", "includes"]) {
    if (!isRecord(top[key] ?? {})) throw yaml.error([key], `${key} must be a mapping of names`);
  }
  const inherited = { ...chain.vars, ...asRecord(top.vars) };

  const tasks = Object.entries(asRecord(top.tasks)).map(([name, body]): Task => {
    const fields = isRecord(body) ? body : { cmds: body };
    const aliases = asList(fields.aliases).map(String);
    const line = yaml.keyLine(["tasks", name]);
    return { name, aliases, isInternal: fields.internal === true, file, line, fields, inherited };
  });

  const inner = { files: [...chain.files, file], vars: inherited };
  for (const [namespace, body] of Object.entries(asRecord(top.includes))) {
    const include = isRecord(body) ? body : { taskfile: body };
    reader.attempt(file, yaml.keyLine(["includes", namespace]), () => {
      const included = locate(include, file, reader, inner);
      if (!included) return;
      const vars = { ...inherited, ...asRecord(include.vars) };
      for (const task of nest(readTasks(included, reader, { ...inner, vars }), namespace, include))
        tasks.push(task);
    });
  }
  return tasks;
}

function locate(include: Fields, from: string, reader: Reader, chain: Chain): string | undefined {
  const written = String(include.taskfile ?? "");
  const path = fill(written, {
    ...chain.vars,
    ROOT_DIR: reader.cwd,
    USER_WORKING_DIR: reader.cwd,
    TASKFILE_DIR: join(reader.cwd, dirname(from)),
  });
  const isUnknown = /\{\{|\$|:\/\/|^git@|^~/.test(path);
  const located = reader.locate(dirname(from), path);
  const file = isUnknown
    ? undefined
    : reader.firstFile([located, ...taskfileNames.map((name) => join(located, name))]);
  if (!file && include.optional === true) return undefined;
  if (isUnknown) throw new Error(`only task itself can find ${written}, so its tasks are not listed`);
  if (!file) throw new Error(`${written} is missing, or is not a Taskfile inside the workspace`);
  if (chain.files.includes(file))
    throw new Error(`includes form a cycle: ${[...chain.files, file].join(" → ")}`);
  if (chain.files.length > maxIncludeDepth) throw new Error(`includes nest over ${maxIncludeDepth} deep`);
  return file;
}

/** Fills the templates that take no evaluation: the platform, and variables with a fixed value. */
function fill(text: string, vars: Fields): string {
  return text
    .replace(/\{\{\s*\.(\w+)\s*\}\}/g, (template, name: string) => fixedValue(vars[name]) ?? template)
    .replace(/\{\{\s*OS\s*\}\}/g, process.platform)
    .replace(/\{\{\s*ARCH\s*\}\}/g, process.arch.replace("x64", "amd64"));
}

/** A variable's value when nobody overrides it, if the file states one. */
export function fixedValue(value: unknown): string | undefined {
  if (typeof value === "object" || value === undefined) return undefined;
  const text = String(value);
  if (!text.includes("{{")) return text;
  return /^\{\{\s*(?:\.\w+\s*\|\s*)?default\s+"([^"]*)"(?:\s+\.\w+)?\s*\}\}$/.exec(text)?.[1];
}

function nest(tasks: Task[], namespace: string, include: Fields): Task[] {
  const excluded = asList(include.excludes);
  const spaces = [namespace, ...asList(include.aliases).map(String)];
  return tasks
    .filter(({ name }) => !excluded.includes(name))
    .map((task) => {
      const isInternal = task.isInternal || include.internal === true;
      if (include.flatten === true) return { ...task, isInternal };
      const [name = "", ...aliases] = spaces.flatMap((space) =>
        // A leading colon keeps a name out of the namespace.
        [task.name, ...task.aliases].map((own) => (own.startsWith(":") ? own.slice(1) : `${space}:${own}`)),
      );
      const shortcuts = task.name === "default" ? spaces : [];
      return { ...task, name, aliases: [...aliases, ...shortcuts].slice(0, 50), isInternal };
    });
}
