import type { Reader } from "../reader.ts";
import { Conditionals } from "./make-conditionals.ts";
import { findOutside, splitOutside, unknown, words } from "./make-text.ts";
import { MakeVariables } from "./make-variables.ts";

interface Position {
  file: string;
  line: number;
}

export interface Target extends Position {
  name: string;
  description: string;
  recipe: string;
}

const assignment = /^((?:(?:export|override|private)\s+)*)([^\s:#=]+?)\s*(:{1,3}=|[?+!]?=)\s*(.*)$/s;
const definition = /^(?:(?:export|override|private)\s+)*define\s+([^\s=:?+]+)/;
const maxRecipe = 10_000;

/** Reads the rules and variables of a Makefile and its includes, in make's order. */
export class MakeParser {
  readonly targets = new Map<string, Target>();
  readonly phony = new Set<string>();
  /** The variables that a caller can override. */
  readonly declared = new Set<string>();
  /** The defaults of those set with `?=`. */
  readonly defaults = new Map<string, { value: string; file: string }>();
  /** Required includes that are not there. make builds them if a rule says how. */
  readonly missing: Array<Position & { path: string }> = [];
  readonly variables: MakeVariables;
  /** Descriptions that stand beside a target's variables, before its rule. */
  private readonly notes = new Map<string, string>();
  private readonly seen = new Set<string>();
  private conditionals: Conditionals;
  private position: Position = { file: "", line: 1 };
  private recipePrefix = "\t";
  /** The targets that the next recipe line belongs to. */
  private open: Target[] | undefined;

  constructor(private readonly reader: Reader) {
    this.variables = new MakeVariables({
      glob: (pattern) => reader.glob(pattern),
      spend: (amount) => reader.spend(amount),
      read: (text) => this.parse(text, undefined),
    });
    this.conditionals = new Conditionals(this.variables);
    this.variables.assign("CURDIR", "=", ".", true);
  }

  read(file: string): void {
    if (this.seen.has(file)) return;
    this.seen.add(file);
    const text = this.reader.text(file);
    this.variables.assign("MAKEFILE_LIST", "+=", file, true);
    this.parse(text, file);
  }

  /** Text without a file comes from `$(eval)`. It may have holes, so it is not blamed for faults. */
  private parse(text: string, file: string | undefined): void {
    const { conditionals: outer, position } = this;
    this.conditionals = new Conditionals(this.variables, outer);
    const report = (reason: string, line = this.position.line): void => {
      if (file) this.reader.report(file, line, reason);
    };
    const lines = logicalLines(text);
    let comments: string[] = [];

    for (const [line, raw] of lines) {
      if (file) this.position = { file, line };
      if (this.open && raw.startsWith(this.recipePrefix)) {
        for (const target of this.open.slice(0, 100))
          if (target.recipe.length < maxRecipe) target.recipe += raw;
        comments = [];
        continue;
      }
      const hash = findOutside(raw, "#");
      const [code, comment] = hash < 0 ? [raw.trim(), ""] : [raw.slice(0, hash).trim(), raw.slice(hash)];
      if (!code && comment) comments.push(comment);
      else if (definition.test(code)) this.define(code, lines, report);
      else if (code && !this.conditionals.follow(code, line, report) && this.conditionals.verdict !== false) {
        this.statement(code, describe(comment, comments), report);
      }
      if (code ? !code.startsWith(".PHONY") : !comment) comments = [];
    }
    for (const { line } of this.conditionals.open) report("missing endif", line);
    this.conditionals = outer;
    this.position = position;
    this.open = undefined;
  }

  private define(code: string, lines: Iterator<[number, string]>, report: (reason: string) => void): void {
    const body: string[] = [];
    this.open = undefined;
    for (let depth = 1, next = lines.next(); !next.done; next = lines.next()) {
      const [, text] = next.value;
      if (!text.startsWith("\t") && definition.test(text.trim())) depth++;
      else if (/^ *endef\b/.test(text) && --depth === 0) {
        const { verdict } = this.conditionals;
        if (verdict !== false)
          this.variables.assign(definition.exec(code)?.[1] ?? "", "=", body.join("\n"), verdict === true);
        return;
      }
      // Recipes define nothing, and are most of the work of expanding a template.
      if (!text.startsWith("\t")) body.push(text);
    }
    report("missing endef");
  }

  private statement(code: string, description: string, report: (reason: string) => void): void {
    this.open = undefined;
    const [, modifiers = "", name, operator = "", value = ""] = assignment.exec(code) ?? [];
    const [, include, paths = ""] = /^(-?include|sinclude)(?:\s+|$)(.*)$/s.exec(code) ?? [];
    const colon = findOutside(code, ":");
    if (name) this.assign(this.variables.expand(name), operator, value, modifiers.includes("override"));
    else if (include) this.include(paths, include === "include");
    else if (/^(export|unexport|undefine|override|vpath|-?load)(\s|$)/.test(code)) return;
    else if (colon >= 0) this.rule(code.slice(0, colon), code.slice(colon + 1), description);
    else if (code.includes("$")) this.variables.expand(code);
    else if (this.conditionals.verdict)
      report("missing separator: expected a rule, a variable or a recipe after a tab");
  }

  private assign(name: string, operator: string, value: string, isFixed: boolean): void {
    if (name === ".RECIPEPREFIX") this.recipePrefix = value.charAt(0) || "\t";
    if (!isFixed) this.declare(name, operator, value);
    this.variables.assign(name, operator, value, this.conditionals.verdict === true);
  }

  private declare(name: string, operator: string, value: string): void {
    this.declared.add(name);
    if (operator === "?=" && !this.defaults.has(name))
      this.defaults.set(name, { value, file: this.position.file });
  }

  private include(paths: string, isRequired: boolean): void {
    const { file, line } = this.position;
    for (const path of words(this.variables.expand(paths))) {
      if (path.includes(unknown)) continue;
      const found = this.reader.glob(path);
      if (found.length === 0 && isRequired && this.conditionals.verdict)
        this.missing.push({ path, file, line });
      for (const included of found) this.reader.attempt(file, line, () => this.read(included));
    }
  }

  private rule(left: string, right: string, description: string): void {
    const names = (this.variables.expand(left.replace(/&$/, "")).match(/(?:\\ |\S)+/g) ?? []).map((name) =>
      name.replace(/\\([ :#])/g, "$1").replace(/^\.\//, ""),
    );
    const [prerequisites = "", ...recipe] = splitOutside(right, ";");
    if (findOutside(prerequisites, "=") >= 0) {
      // A variable for these targets alone, which defines no rule.
      const [, , name, operator = "", value = ""] = assignment.exec(prerequisites.trim()) ?? [];
      if (name) this.declare(name, operator, value);
      if (description) for (const each of names) this.notes.set(each, description);
      return;
    }
    if (names.includes(".PHONY"))
      for (const name of words(this.variables.expand(prerequisites))) this.phony.add(name);
    this.open = names.map((name) => {
      const target = this.targets.get(name) ?? { name, description: "", recipe: "", ...this.position };
      target.description ||= description || (this.notes.get(name) ?? "");
      target.recipe += recipe.join(";");
      this.targets.set(name, target);
      return target;
    });
  }
}

/** Each line with its number, joined with those that a backslash continues it on. */
function* logicalLines(text: string): Generator<[number, string]> {
  let start = 1;
  let joined = "";
  for (const [index, line] of text.split("\n").entries()) {
    let slashes = 0;
    while (line[line.length - 1 - slashes] === "\\") slashes++;
    if (slashes % 2 === 1) {
      joined += `${line.slice(0, -1)} `;
      continue;
    }
    yield [start, joined + line];
    [start, joined] = [index + 2, ""];
  }
  if (joined) yield [start, joined];
}

/** A `##` comment beside the rule, or else the first comment line above it that has words. */
function describe(beside: string, above: string[]): string {
  const comment = beside.startsWith("##") ? beside : above.find((text) => /^(?!##@).*\p{L}/u.test(text));
  return (comment ?? beside).replace(/^#+\s*/, "").trim();
}
