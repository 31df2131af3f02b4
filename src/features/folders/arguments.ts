import { type Actor, can } from "#core/actor.ts";
import { type AppError, forbidden, invalid } from "#core/errors.ts";
import { didYouMean } from "#lib/suggest.ts";
import type { Parameter } from "./types.ts";

/** Whether it has only characters that mean nothing to a shell, to make or to a template. */
export const isPlain = (value: string): boolean => /^[\p{L}\p{M}\p{N}_.,:/@+=%-]*$/u.test(value);

/** Variables that choose what runs, whoever declares them. */
const steering = /^(SHELL|PATH|IFS|BASH_ENV|MAKE\w*|GNUMAKEFLAGS|MFLAGS|VPATH|LD_\w+|CLI_\w+)$/;

export interface Assignment {
  name: string;
  value: string;
}

export function parseAssignment(arg: string): Assignment | undefined {
  const [, name, value = ""] = /^([A-Za-z_][\w-]*)=(.*)$/s.exec(arg) ?? [];
  return name ? { name, value } : undefined;
}

/** A request's arguments, with the rules that every source holds them to. */
export class Arguments {
  constructor(
    readonly values: readonly string[],
    private readonly job: string,
    private readonly actor: Actor,
  ) {
    if (values.some((value) => value.includes("\0"))) throw invalid("an argument holds a NUL character");
  }

  /** For a value that the tool pastes into a command line. */
  requirePlain(value: string): void {
    if (isPlain(value) || can(this.actor, "shell")) return;
    throw forbidden(
      `you need the shell permission to pass ${quote(value)} to ${this.job}, which would interpret it ` +
        "again; without it a value holds only letters, digits and _ . , : / @ + = % -",
    );
  }

  requireOverride(
    { name, value }: Assignment,
    declared: ReadonlySet<string>,
    parameters: readonly Parameter[] = [],
  ): void {
    const parameter = parameters.find((each) => each.kind === "variable" && each.name === name);
    if (parameter) this.requireChoice(parameter, value);
    if (!parameter?.choices) this.requirePlain(value);
    if ((declared.has(name) && !steering.test(name)) || can(this.actor, "shell")) return;
    const cause = steering.test(name)
      ? "which decides what runs"
      : `which ${this.job} does not declare${didYouMean(name, [...declared])}`;
    throw forbidden(`you need the shell permission to set ${name}, ${cause}`);
  }

  requireChoice({ name, choices }: Parameter, value: string): void {
    if (choices && !choices.includes(value)) {
      throw this.refusal(`takes one of ${choices.join(", ")} for ${name}, not ${quote(value)}`);
    }
  }

  missing({ name, kind }: Parameter): AppError {
    return this.refusal(`needs ${kind === "variable" ? `${name}=VALUE` : `a value for ${name}`} in args`);
  }

  unexpected(value: string, takes: string): AppError {
    return this.refusal(`takes ${takes}, not ${quote(value)}`);
  }

  refusal(cause: string): AppError {
    return invalid(`${this.job} ${cause}`);
  }
}

function quote(value: string): string {
  return JSON.stringify(value.length > 80 ? `${value.slice(0, 80)}…` : value);
}
