import { endOfReference, splitOutside, substitute, textFunctions, unknown, words } from "./make-text.ts";

/** In characters handled, for a whole Makefile. Past it, nothing more is expanded. */
const budget = 6_000_000;
const costOfStep = 50;
const maxLength = 200_000;
const maxDepth = 100;

interface Host {
  glob(pattern: string): string[];
  spend(effort: number): void;
  /** Reads text as more of the Makefile. */
  read(text: string): void;
}

/** The variables of a Makefile, expanded as far as text alone allows: `$(shell)` never runs. */
export class MakeVariables {
  private readonly values = new Map<string, string>();
  /** Those of the enclosing `foreach` and `call`, already expanded. */
  private locals = new Map<string, string>();
  /** Templates tend to repeat costly calls, so within one line of the file each is made once. */
  private readonly calls = new Map<string, string>();
  private spent = 0;
  private depth = 0;

  constructor(private readonly host: Host) {}

  get isExhausted(): boolean {
    return this.spent > budget;
  }

  /** `isCertain` is false under a condition that cannot be decided; the first such value is the guess. */
  assign(name: string, operator: string, value: string, isCertain: boolean): void {
    const before = this.values.get(name);
    if (operator === "+=")
      this.values.set(name, (before?.length ?? 0) > maxLength ? unknown : `${before ?? ""} ${value}`);
    else if (before !== undefined && (operator === "?=" || !isCertain)) return;
    else if (operator === "!=") this.values.set(name, unknown);
    else this.values.set(name, operator.startsWith(":") ? this.expand(value).replaceAll("$", "$$$$") : value);
  }

  expand(text: string): string {
    let result = "";
    let from = 0;
    this.spend(text.length);
    if (this.depth === 0) this.calls.clear();
    for (let at = text.indexOf("$"); at >= 0; at = text.indexOf("$", from)) {
      this.spend(costOfStep);
      if (this.depth > maxDepth || this.isExhausted || result.length > maxLength) return unknown;
      const end = endOfReference(text, at);
      const inner = end - at > 2 ? text.slice(at + 2, end - 1) : text.charAt(at + 1);
      this.depth++;
      result += text.slice(from, at) + (inner === "$" ? "$" : this.reference(inner));
      this.depth--;
      from = end;
    }
    return result + text.slice(from);
  }

  /** What the file does not set may come from the environment. */
  private variable(name: string): string {
    return this.locals.get(name) ?? this.expand(this.values.get(name) ?? unknown);
  }

  private reference(inner: string): string {
    if (/^\w+$/.test(inner)) return this.variable(inner);
    const [, name, rest = ""] = /^([a-z-]+)\s+(.*)$/s.exec(inner) ?? [];
    if (name) return this.apply(name, rest);
    const [, variable = "", from, to = ""] = /^([^:]*)(?::([^=]*)=(.*))?$/s.exec(this.expand(inner)) ?? [];
    const value = this.variable(variable);
    if (from === undefined) return value;
    const stem = from.includes("%") ? "" : "%";
    return this.affords(value, to) ? substitute(stem + from, stem + to, value).join(" ") : unknown;
  }

  private apply(name: string, rest: string): string {
    const args = splitOutside(rest, ",");
    const arg = (index: number): string => this.expand(args[index] ?? "");
    switch (name) {
      case "eval":
        this.host.read(this.expand(rest));
        return "";
      case "call":
        return this.call(args.map((_, index) => arg(index)));
      case "foreach": {
        const [variable, body] = [arg(0).trim(), args.slice(2).join(",")];
        const each = (word: string): string =>
          this.isExhausted ? unknown : this.withLocals([[variable, word]], () => this.expand(body));
        return words(arg(1)).map(each).join(" ");
      }
      case "if": {
        const condition = arg(0).trim();
        return condition.includes(unknown) ? unknown : arg(condition ? 1 : 2);
      }
      case "wildcard":
        return words(arg(0))
          .flatMap((pattern) => (pattern.includes(unknown) ? unknown : this.host.glob(pattern)))
          .join(" ");
      default: {
        const apply = textFunctions.get(name);
        if (!apply) return unknown;
        const [first, second, third] = [arg(0), arg(1), arg(2)];
        // These two would turn what is unknown into a confident nothing.
        const isUnsure = /^(filter|findstring)/.test(name) && (first + second).includes(unknown);
        const isAffordable = third ? this.affords(third, second) : this.affords(second, first);
        return !isUnsure && isAffordable ? apply(first, second, third).join(" ") : unknown;
      }
    }
  }

  private call(args: string[]): string {
    const key = args.join(",");
    const body = this.values.get(args[0]?.trim() ?? "") ?? unknown;
    const locals = args.map((arg, index): [string, string] => [String(index), arg]);
    const result = this.calls.get(key) ?? this.withLocals(locals, () => this.expand(body));
    this.calls.set(key, result);
    return result;
  }

  private spend(characters: number): void {
    this.spent += characters;
    // Copying a character is that much cheaper than parsing one.
    this.host.spend(characters / 16);
  }

  /** Charges for work that may pair each word of `text` with all of `other`. */
  private affords(text: string, other: string): boolean {
    this.spend((text.length * other.length) / 16);
    return !this.isExhausted;
  }

  private withLocals(locals: Array<[string, string]>, expand: () => string): string {
    const outer = this.locals;
    this.locals = new Map([...outer, ...locals]);
    this.spend(costOfStep);
    const result = expand();
    this.locals = outer;
    return result;
  }
}
