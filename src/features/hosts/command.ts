import { invalid } from "#core/errors.ts";
import { cleanTag, wellFormed } from "./names.ts";
import { sshJob } from "./tables.ts";

const tagPrefix = "tag:";

/** What the arguments of `@ssh` ask for. */
export type SshCommand = { words: string[] } & ({ host: string } | { tag: string });

export function readCommand([target = "", ...words]: readonly string[] = []): SshCommand {
  if (!words[0]?.trim())
    throw invalid(`${sshJob} takes a host's name or ${tagPrefix}NAME, and then the command`);
  const where = target.startsWith(tagPrefix)
    ? { tag: cleanTag(target.slice(tagPrefix.length)) }
    : { host: wellFormed("host name", target) };
  if (words[0].startsWith("-"))
    throw invalid(`a command cannot start with "-": ${sshJob} takes none of ssh's options`);
  return { ...where, words };
}

/** One word is a line for the far shell. Several are a program and its arguments, which no shell reads. */
export function argvOf({ words }: SshCommand): string[] {
  return words.length === 1 ? ["sh", "-c", ...words] : words;
}
