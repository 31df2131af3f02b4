import { join } from "node:path";
import ignore, { type Ignore } from "ignore";
import { Effort } from "./effort.ts";
import type { Reader } from "./reader.ts";

/** What git ignores in a directory and below it. */
export interface IgnoreRules {
  /** The directory that the patterns are relative to. */
  cwd: string;
  patterns: string;
  outer: IgnoreRules | undefined;
}

const mostCompiled = 200;
const compiled = new Map<string, Ignore>();

export function readIgnoreRules(reader: Reader, inherited: IgnoreRules | undefined): IgnoreRules | undefined {
  const isRepository = reader.names.has(".git");
  const patterns = [isRepository && ".git/info/exclude", reader.first([".gitignore"])]
    .map((file) => (file && reader.stat(file) ? reader.attempt(file, 1, () => reader.text(file)) : ""))
    .join("\n");
  // An outer repository's rules end where an inner one begins.
  const outer = isRepository ? undefined : inherited;
  return patterns.trim() ? { cwd: reader.cwd, patterns, outer } : outer;
}

/** Takes an absolute path. That of a directory ends in a slash. */
export function isIgnored(rules: IgnoreRules | undefined, path: string, effort = new Effort()): boolean {
  for (; rules; rules = rules.outer) {
    effort.spend(rules.patterns.length / 200);
    const { ignored, unignored } = compile(rules.patterns, effort).test(
      path.slice(join(rules.cwd, "/").length),
    );
    if (ignored || unignored) return ignored;
  }
  return false;
}

function compile(patterns: string, effort: Effort): Ignore {
  const known = compiled.get(patterns);
  if (known) return known;
  effort.spend(patterns.length);
  if (compiled.size === mostCompiled) compiled.clear();
  const made = ignore({ ignoreCase: false }).add(patterns);
  compiled.set(patterns, made);
  return made;
}
