import { type Arguments, parseAssignment } from "../arguments.ts";
import type { Parameter } from "../types.ts";
import { JustModule, justfileNames, type Recipe } from "./just-parser.ts";
import type { Definition, Source } from "./source.ts";

interface Call extends Pick<Recipe, "parameters" | "options"> {
  variables: JustModule["variables"];
  /** The path of its module, such as `db::`. */
  prefix: string;
}

export const just: Source<Call> = {
  prefix: "just",
  files: justfileNames,
  read: (file, reader) => definitionsOf(new JustModule(file, reader), "", []),
  command: commandFor,
};

type Alias = [name: string, recipe: string];

function definitionsOf(module: JustModule, prefix: string, outerAliases: Alias[]): Array<Definition<Call>> {
  const aliases = [...outerAliases];
  for (const [name, recipe] of module.aliases) aliases.push([prefix + name, prefix + recipe]);
  const aliasesOf = Map.groupBy(aliases, ([, recipe]) => recipe);
  const own = [...module.recipes.values()]
    .filter((recipe) => !recipe.isPrivate)
    .map((recipe) => ({
      id: prefix + recipe.name,
      description: recipe.description,
      file: recipe.file,
      line: recipe.line,
      aliases: aliasesOf.get(prefix + recipe.name)?.map(([name]) => name) ?? [],
      parameters: [...recipe.parameters, ...variablesOf(recipe, module)],
      call: { parameters: recipe.parameters, options: recipe.options, variables: module.variables, prefix },
    }));
  const inner = [...module.modules].flatMap(([name, each]) =>
    definitionsOf(each, `${prefix}${name}::`, aliases),
  );
  return [...own, ...inner];
}

/** The variables with a plain value that a recipe's body uses. */
function variablesOf({ body, parameters }: Recipe, { variables }: JustModule): Parameter[] {
  return [...new Set(body.match(/(?<=\{\{ ?)[\w-]+(?= ?\}\})/g))]
    .filter((name) => variables.get(name) !== undefined && !parameters.some((each) => each.name === name))
    .map((name) => ({ name, kind: "variable", required: false, default: variables.get(name) }));
}

function commandFor(id: string, { variables, prefix, ...recipe }: Call, args: Arguments): string[] {
  const slots = recipe.parameters.filter(({ kind }) => kind !== "variable");
  const declared = new Set([...variables.keys(), ...recipe.options.keys()]);
  const overrides: string[] = [];
  const options = new Map<string, string>();
  const values: string[] = [];

  for (const value of args.values) {
    const slot = slots[values.length] ?? slots.find(({ kind }) => kind === "rest");
    const assignment = parseAssignment(value);
    if (assignment && (declared.has(assignment.name) || !slot)) {
      args.requireOverride(assignment, declared, recipe.parameters);
      if (recipe.options.has(assignment.name)) options.set(assignment.name, assignment.value);
      else overrides.push(prefix + value);
      continue;
    }
    // just would take a value that it has no place for as a second recipe.
    if (!slot)
      throw args.unexpected(
        value,
        slots.length > 0 ? `only ${slots.map(({ name }) => name).join(", ")}` : "no arguments",
      );
    args.requireChoice(slot, value);
    args.requirePlain(value);
    values.push(value);
  }
  const given = new Set([...options.keys(), ...slots.slice(0, values.length).map(({ name }) => name)]);
  const missing = recipe.parameters.find(({ name, required }) => required && !given.has(name));
  if (missing) throw args.missing(missing);

  const flags = [...options].flatMap(([name, value]) => {
    const spelling = recipe.options.get(name) ?? "";
    return spelling.endsWith("=") ? spelling + value : value === "true" ? spelling : [];
  });
  const fence = recipe.options.size > 0 && values.length > 0 ? ["--"] : [];
  return ["just", ...overrides, id, ...flags, ...fence, ...values];
}
