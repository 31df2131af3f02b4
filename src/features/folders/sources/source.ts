import { shorten } from "#lib/shorten.ts";
import type { Arguments } from "../arguments.ts";
import type { Reader } from "../reader.ts";
import type { SkillSet } from "../skill-set.ts";
import type { Job, Parameter } from "../types.ts";

/** A job under the name that its own tool knows. */
export interface Definition<Call> extends Omit<Job, "source"> {
  /** What `command` needs. It is plain data, which may cross from one process to another. */
  call: Call;
}

/** One kind of file that defines jobs. */
export interface Source<Call> {
  /** Goes before the name of a job that an earlier source has taken. */
  prefix: string;
  /** The names that its file goes by, in the tool's order of preference. */
  files: readonly string[];
  /** Parses, and never executes. Throws for a file that is of no use; reports lesser faults. */
  read(file: string, reader: Reader, skills: SkillSet): Array<Definition<Call>>;
  /** The argv. Throws for arguments that the job or the caller may not have. */
  command(name: string, call: Call, args: Arguments): string[];
  /** For a job with wildcards: the values with which `asked` names it, if it does. */
  match?(name: string, asked: string): string[] | undefined;
}

const maxDescription = 200;

/** What callers see of a definition, before any alias is granted. */
export function jobOf({ id, description, file, line, parameters }: Definition<unknown>, source: string): Job {
  const firstLine = description.trim().replace(/\n.*/s, "");
  return { id, description: shorten(firstLine, maxDescription), source, file, line, aliases: [], parameters };
}

/** The parameters of a job that gets its arguments as they are. */
export const anyArguments: Parameter[] = [{ name: "args", kind: "rest", required: false }];
