import { type Arguments, parseAssignment } from "../arguments.ts";
import type { Parameter } from "../types.ts";
import { MakeParser, type Target } from "./make-parser.ts";
import { unknown } from "./make-text.ts";
import type { Source } from "./source.ts";

/** A call holds the variables that the Makefile declares. */
export const make: Source<ReadonlySet<string>> = {
  prefix: "make",
  files: ["GNUmakefile", "makefile", "Makefile"],
  read(main, reader) {
    const parser = new MakeParser(reader);
    parser.read(main);
    const { targets, phony, declared, defaults, missing } = parser;
    if (parser.variables.isExhausted)
      reader.report(main, 1, "its variables expand too far, so some targets may be missing");
    const patterns = [...targets.keys()].filter((name) => name.includes("%"));
    for (const { path, file, line } of missing) {
      const isMade = targets.has(path) || patterns.some((name) => path.endsWith(name.split("%")[1] || "%"));
      if (!isMade) reader.report(file, line, `${path} is missing, or is not a file inside the workspace`);
    }
    return [...targets.values()]
      .filter((target) => isJob(target, phony))
      .map(({ name, description, file, line, recipe }) => ({
        id: name,
        description: description.startsWith(`${name}:`) ? description.slice(name.length + 1) : description,
        file,
        line,
        aliases: [],
        parameters: parametersOf(recipe, defaults, [main, file]),
        call: declared,
      }));
  },
  command: commandFor,
};

/** Leaves out special, private and pattern targets, and object files that nobody asks for by name. */
function isJob({ name, description }: Target, phony: ReadonlySet<string>): boolean {
  if (/^[._/]|[%*$=]/.test(name) || name.includes(unknown)) return false;
  return phony.has(name) || description !== "" || !/\.(o|lo|d|Po|Plo)$/.test(name);
}

/** The `?=` variables that a recipe mentions. */
function parametersOf(recipe: string, defaults: MakeParser["defaults"], shownFiles: string[]): Parameter[] {
  const mentioned = new Set(recipe.match(/(?<=\$[({])\w+(?=[)}:])|(?<=\$\$)\w+|(?<=\$)[A-Za-z]/g));
  return [...mentioned]
    .filter((name) => defaults.has(name))
    .map((name) => {
      const { value = "", file = "" } = defaults.get(name) ?? {};
      // Another included file may be somebody's local settings, with passwords in it.
      const isShown = shownFiles.includes(file) && !value.includes("$");
      return { name, kind: "variable", required: false, ...(isShown && { default: value }) };
    });
}

function commandFor(target: string, declared: ReadonlySet<string>, args: Arguments): string[] {
  for (const value of args.values) {
    const assignment = parseAssignment(value);
    if (!assignment) throw args.unexpected(value, "only NAME=value arguments");
    args.requireOverride(assignment, declared);
  }
  return ["make", target, ...args.values];
}
