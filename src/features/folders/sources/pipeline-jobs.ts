import { selfCommand } from "#lib/self.ts";
import type { Binding, Invocation, Level, Pipeline, PipelineJob } from "#pipeline/model.ts";
import { usesOf } from "#pipeline/syntax.ts";
import { type Arguments, parseAssignment } from "../arguments.ts";
import type { Parameter } from "../types.ts";
import { anyArguments, type Definition } from "./source.ts";

/** The arguments that a job of a pipeline or of a skill takes. */
export interface Signature {
  /** The pipeline's variables, and the job's. */
  shared: string[];
  own: string[];
  takesArgs: boolean;
}

/** The jobs that are shown, wherever their `when` lets them be. */
export function defineJobs(pipeline: Pipeline): Array<Definition<Signature> & { when: string[] }> {
  const shared = variablesOf(pipeline);
  return [...pipeline.jobs.values()]
    .filter(({ isShown }) => isShown)
    .map((job) => {
      const { name, description, file, line, aliases, when, requires, takesArgs } = job;
      const call = { shared, own: [...variablesOf(job), ...requires], takesArgs };
      return {
        id: name,
        description,
        file,
        line,
        aliases,
        parameters: parametersOf(pipeline, job),
        call,
        when,
      };
    });
}

export function pipelineCommand(
  job: Omit<Invocation, "vars">,
  signature: Signature,
  args: Arguments,
): string[] {
  const { vars, rest } = sortArguments(signature, args);
  const invocation: Invocation = { ...job, vars };
  return [...selfCommand(), "pipeline", JSON.stringify(invocation), ...rest];
}

function variablesOf({ bindings }: Level): string[] {
  return bindings.filter(({ kind }) => kind === "var").map(({ name }) => name);
}

/** What the job requires, and the variables with a plain value that it uses. */
function parametersOf(pipeline: Pipeline, job: PipelineJob): Parameter[] {
  const variable = (name: string): Binding | undefined =>
    [job, pipeline]
      .map(({ bindings }) => bindings.find((each) => each.kind === "var" && each.name === name))
      .find(Boolean);
  const used = [job, ...job.steps].flatMap(({ bindings, conditions }) =>
    [...bindings, ...conditions].flatMap(({ uses }) => uses),
  );
  const inCommands = job.steps.flatMap(({ commands }) => commands.flatMap(usesOf));
  const plain = [...used, ...inCommands].filter((name) => variable(name)?.shown !== undefined);
  const parameters = Array.from(new Set([...job.requires, ...plain]), (name): Parameter => {
    const value = variable(name)?.shown;
    return {
      name,
      kind: "variable",
      required: !variable(name),
      ...(value !== undefined && { default: value }),
    };
  });
  return [...parameters, ...(job.takesArgs ? anyArguments : [])];
}

function sortArguments(
  { shared, own, takesArgs }: Signature,
  args: Arguments,
): { vars: Record<string, string>; rest: string[] } {
  const declared = new Set([...shared, ...own]);
  const vars = new Map<string, string>();
  const rest: string[] = [];
  for (const value of args.values) {
    const assignment = parseAssignment(value);
    if (assignment && (declared.has(assignment.name) || !takesArgs)) {
      args.requireOverride(assignment, declared);
      vars.set(assignment.name, assignment.value);
    } else if (takesArgs) {
      args.requirePlain(value);
      rest.push(value);
    } else throw args.unexpected(value, 'only NAME=value arguments, as it does not say "args: true"');
  }
  return { vars: Object.fromEntries(vars), rest };
}
