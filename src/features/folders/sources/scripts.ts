import type { Stats } from "node:fs";
import { join, parse } from "node:path";
import type { Reader } from "../reader.ts";
import { anyArguments, type Definition, type Source } from "./source.ts";

/** Comments that are meant for an editor, a linter or a lawyer. */
const boilerplate = /^(shellcheck|-\*-|vim?:|copyright|spdx-|licen[sc]e|\(c\)|eslint|@ts-|frozen_string)/i;

/** A call is the argv that starts the script. */
export const scripts: Source<string[]> = {
  prefix: "scripts",
  files: ["scripts"],
  read: (dir, reader) =>
    reader
      .list(dir)
      .filter((name) => !/^[._]|~$/.test(name))
      .flatMap((name) => reader.attempt(`${dir}/${name}`, 1, () => readScript(dir, name, reader)) ?? []),
  command: (_, start, { values }) => [...start, ...values],
};

export function isExecutable(stats: Stats | undefined): boolean {
  return stats?.isFile() === true && (stats.mode & 0o111) !== 0;
}

function readScript(dir: string, name: string, reader: Reader): Definition<string[]> | undefined {
  const file = `${dir}/${name}`;
  if (!isExecutable(reader.stat(file))) return undefined;
  const head = reader.head(file);
  const isProgram = head.startsWith("#!") || head.startsWith("\x7fELF");
  // Some file systems mark everything as executable, a README too.
  if (!isProgram && !name.endsWith(".sh")) return undefined;
  const start = [...(isProgram ? [] : ["sh"]), join(reader.cwd, file)];
  return {
    id: name,
    description: describe(head),
    file,
    line: 1,
    aliases: [parse(name).name, file],
    parameters: anyArguments,
    call: start,
  };
}

/** The first comment at the top that says something about the script. */
function describe(head: string): string {
  let isSkipping = false;
  for (const line of head.replace(/^#!.*/, "").split("\n")) {
    const comment = /^(?:#+|\/\/+|""")(.*)/.exec(line)?.[1]?.replace('"""', "").trim();
    if (comment === undefined && line.trim()) break;
    if (comment === undefined) isSkipping = false;
    else if (boilerplate.test(comment)) isSkipping ||= /copyright|licen[sc]ed/i.test(comment);
    else if (!isSkipping && /\p{L}/u.test(comment)) return comment.replace(/^description:\s*/i, "");
  }
  return "";
}
