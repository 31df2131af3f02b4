import { FileError } from "#lib/file-error.ts";

export interface Token {
  kind: "name" | "string" | "mark";
  /** For a string, what stands between its quotes. */
  text: string;
}

/** A line at the top level, with any continuation and any recipe body below it. */
export interface Statement {
  line: number;
  tokens: Token[];
  /** The comment that is the whole line, or that ends it. */
  comment: string | undefined;
  body: string;
  /** Whether an empty line stands before it. */
  isApart: boolean;
}

const token = new RegExp(
  [
    /[ \t]+|\\\n/,
    /#(.*)/,
    /[xf](?=['"])|([A-Za-z_][\w-]*)/,
    /'''([\s\S]*?)'''|"""((?:\\[\s\S]|[^\\])*?)"""|'([^']*)'|"((?:\\[\s\S]|[^\\"])*)"/,
    /```[\s\S]*?```|`[^`]*`/,
    /::|:=|[\s\S]/,
  ]
    .map((pattern) => pattern.source)
    .join("|"),
  "y",
);
const body = /(?:[ \t]*\n)*(?:[ \t]+.*(?:\n|$))/y;

export function* statementsOf(file: string, text: string): Generator<Statement> {
  let at = 0;
  let line = 1;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    pattern.lastIndex = at;
    const match = pattern.exec(text);
    at += match?.[0].length ?? 0;
    if (match?.[0].includes("\n")) line += match[0].split("\n").length - 1;
    return match;
  };

  while (at < text.length) {
    const isApart = take(/(?:[ \t]*\n)+/y) !== null;
    const statement: Statement = { line, tokens: [], comment: undefined, body: "", isApart };
    const isIndented = /[ \t]/.test(text.charAt(at));
    let depth = 0;
    for (let match = take(token); match && (match[0] !== "\n" || depth > 0); match = take(token)) {
      const [whole, comment, name, ...contents] = match;
      if (/^['"`]$/.test(whole)) throw new FileError(file, line, `the ${whole} is never closed`);
      if ("([{".includes(whole)) depth++;
      if (")]}".includes(whole)) depth--;
      if (comment !== undefined) statement.comment = comment.trim();
      else if (name) statement.tokens.push({ kind: "name", text: name });
      else if (/^['"]/.test(whole))
        statement.tokens.push({ kind: "string", text: unescaped(whole, contents) });
      else if (!/^\\?\s|^[xf]$/.test(whole)) statement.tokens.push({ kind: "mark", text: whole });
    }
    if (depth > 0) throw new FileError(file, statement.line, "a bracket is never closed");
    if (isIndented && statement.tokens.length > 0) {
      throw new FileError(file, statement.line, "this line is indented, but is not under a recipe");
    }
    const isRecipe = hasMark(statement.tokens, ":") && !hasMark(statement.tokens.slice(0, 1), "[");
    for (let match = isRecipe && take(body); match; match = take(body)) statement.body += match[0];
    if (statement.tokens.length > 0 || statement.comment !== undefined) yield statement;
  }
}

export function hasMark(tokens: readonly Token[], mark: string): boolean {
  return tokens.some((each) => isMark(each, mark));
}

export function isMark(each: Token | undefined, mark: string): boolean {
  return each?.kind === "mark" && each.text === mark;
}

function unescaped(whole: string, contents: Array<string | undefined>): string {
  const text = contents.find((content) => content !== undefined) ?? "";
  return whole.startsWith('"') ? text.replace(/\\(["\\])/g, "$1") : text;
}

/** The tokens between the bracket at `open` and its partner. */
export function inside(tokens: readonly Token[], open: number): Token[] {
  let close = open;
  for (let depth = 1; depth > 0 && ++close < tokens.length;) {
    const { kind, text } = tokens[close] as Token;
    if (kind === "mark") depth += Number("([{".includes(text)) - Number(")]}".includes(text));
  }
  return tokens.slice(open + 1, close);
}
