import { asList, asRecord, isRecord } from "#lib/record.ts";
import { type Arguments, parseAssignment } from "../arguments.ts";
import type { Parameter } from "../types.ts";
import { anyArguments, type Definition, type Source } from "./source.ts";
import { fixedValue, readTasks, type Task, taskfileNames } from "./taskfile-parser.ts";

/** What all the tasks of a Taskfile and its includes share. */
interface Whole {
  /** Each task's name and aliases, in the order in which task tries wildcards. */
  names: string[][];
  usesArgs: boolean;
}

interface Call {
  parameters: Parameter[];
  inherited: Task["inherited"];
  ownVariables: string[];
  whole: Whole;
}

export const taskfile: Source<Call> = {
  prefix: "task",
  files: taskfileNames,
  read(file, reader) {
    const tasks = readTasks(file, reader);
    // A task may hand its arguments to another, or to a variable.
    const parts = new Set(tasks.flatMap(({ fields, inherited }) => [fields, inherited]));
    const whole = {
      names: tasks.map(({ name, aliases }) => [name, ...aliases]),
      usesArgs: parts.values().some((part) => JSON.stringify(part).includes("CLI_ARGS")),
    };
    // task reads a word with an equals sign as a variable.
    return tasks
      .filter((task) => !task.isInternal && !task.name.includes("="))
      .map((task) => define(task, whole));
  },
  command: commandFor,
  match: (name, asked) => (name.includes("*") ? wildcardValues(name, asked) : undefined),
};

function define(task: Task, whole: Whole): Definition<Call> {
  const { name, aliases, file, line, fields, inherited } = task;
  const parameters = parametersOf(task);
  return {
    id: name,
    description: String(fields.desc ?? fields.summary ?? ""),
    file,
    line,
    aliases,
    parameters,
    call: { parameters, inherited, ownVariables: Object.keys(asRecord(fields.vars)), whole },
  };
}

/** As in task, a dot matches any character. */
function wildcardValues(pattern: string, name: string): string[] | undefined {
  const parts = pattern.split("*").map((part) => part.split(".").map(RegExp.escape).join("."));
  return new RegExp(`^${parts.join("(.*)")}$`).exec(name)?.slice(1);
}

function parametersOf({ name, fields, inherited }: Task): Parameter[] {
  const own = asRecord(fields.vars);
  const value = (key: string): unknown => [own, inherited].find((vars) => Object.hasOwn(vars, key))?.[key];
  const mentioned = new Set(JSON.stringify(fields).match(/(?<=[{\s(|]\.)[A-Za-z_]\w*/g));

  const wildcards = name
    .split("*")
    .slice(1)
    .map((_, index, all): Parameter => {
      return { name: all.length > 1 ? `match ${index + 1}` : "match", kind: "positional", required: true };
    });
  const variables = new Map<string, Parameter>();
  for (const item of asList(asRecord(fields.requires).vars)) {
    const { name, enum: choices } = isRecord(item) ? item : { name: item, enum: undefined };
    variables.set(String(name), {
      ...variable(String(name), value(String(name))),
      required: value(String(name)) === undefined,
      ...(Array.isArray(choices) && { choices: choices.map(String) }),
    });
  }
  for (const each of mentioned) {
    // A task's own value wins over the command line, unless it is only a default.
    const isOpen = Object.hasOwn(own, each) ? String(own[each]).includes(`.${each}`) : true;
    const isSettable = isOpen && fixedValue(value(each)) !== undefined;
    if (isSettable && !variables.has(each)) variables.set(each, variable(each, value(each)));
  }
  const takesRest = mentioned.has("CLI_ARGS") || mentioned.has("CLI_ARGS_LIST");
  return [...wildcards, ...variables.values(), ...(takesRest ? anyArguments : [])];
}

function variable(name: string, written: unknown): Parameter {
  const value = fixedValue(written);
  return { name, kind: "variable", required: false, ...(value !== undefined && { default: value }) };
}

function commandFor(task: string, call: Call, args: Arguments): string[] {
  const { parameters, inherited, ownVariables, whole } = call;
  const values = [...args.values];
  const name = fillWildcards(task, call, values, args);
  const declared = new Set([
    ...Object.keys(inherited),
    ...ownVariables,
    ...parameters.filter(({ kind }) => kind === "variable").map((parameter) => parameter.name),
  ]);
  const fence = values.includes("--") ? values.indexOf("--") : values.length;
  const overrides: string[] = [];
  const rest: string[] = [];
  values.forEach((value, index) => {
    const assignment = index < fence ? parseAssignment(value) : undefined;
    if (assignment) {
      args.requireOverride(assignment, declared, parameters);
      overrides.push(value);
    } else if (index !== fence) rest.push(value);
  });
  if (rest[0] === undefined) return ["task", name, ...overrides];

  if (!whole.usesArgs) throw args.unexpected(rest[0], "only NAME=value arguments, as no task uses CLI_ARGS");
  for (const value of rest) args.requirePlain(value);
  return ["task", name, ...overrides, "--", ...rest];
}

/** Takes the wildcards' values off the front of `values`, and gives the name to call the task by. */
function fillWildcards(task: string, { parameters, whole }: Call, values: string[], args: Arguments): string {
  let index = 0;
  const name = task.replaceAll("*", () => {
    const parameter = parameters[index++] as Parameter;
    const value = values.shift();
    if (!value) throw args.missing(parameter);
    if (/^-|=/.test(value))
      throw args.unexpected(value, `a value for its * that has no "=" and no leading "-"`);
    args.requirePlain(value);
    return value;
  });
  if (index === 0) return name;
  const reached =
    whole.names.find((names) => names.includes(name)) ??
    whole.names.find((names) => names.some((pattern) => wildcardValues(pattern, name)));
  if (reached?.[0] !== task) throw args.refusal(`cannot run as "${name}", which names another task`);
  return name;
}
