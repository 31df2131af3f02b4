import type * as Yaml from "yaml";
import { formatBytes, kibibyte } from "./bytes.ts";
import { FileError } from "./file-error.ts";
import { once } from "./once.ts";
import { lineAt } from "./text.ts";

/** The keys and indexes that lead from the top of a document to a value. */
export type YamlPath = ReadonlyArray<string | number>;

const maxLength = 256 * kibibyte;
const maxValues = 200_000;
const maxDepth = 100;

/** Beside parsing one character with Bun. */
const effortOfLibrary = 100_000;

const library = (): typeof Yaml => require("yaml");

/**
 * Bun's parser is fast but knows no lines, so it reads the values; the `yaml` package is loaded only
 * to say where a fault is.
 */
export class YamlFile {
  readonly value: unknown;
  private readonly keys = once(() => indexKeys(this.text));
  private readonly document = once(() => {
    this.meter?.spend?.(effortOfLibrary);
    return library().parseDocument(this.text, { merge: true, prettyErrors: false, uniqueKeys: false });
  });

  constructor(
    readonly name: string,
    private readonly text: string,
    /** Told of work beyond parsing the text, before it is done. */
    private readonly meter?: { spend?(effort: number): void },
  ) {
    if (text.length > maxLength)
      throw new FileError(name, 1, `the YAML is larger than ${formatBytes(maxLength)}`);
    try {
      this.value = Bun.YAML.parse(text);
    } catch (error) {
      if (error instanceof RangeError || String(error).includes("Excessive aliasing")) throw this.tooLarge();
      throw this.syntaxError() ?? new FileError(name, 1, (error as Error).message);
    }
    // Bun reads several documents as a list of them.
    const error = Array.isArray(this.value) ? this.syntaxError() : undefined;
    if (error) throw error;
    const values = countValues(this.value, 0);
    if (values > maxValues) throw this.tooLarge();
    meter?.spend?.(values);
  }

  /** Bun's parser lets the later of two equal keys win. */
  refuseRepeatedKeys(): void {
    if (!this.keys().mayRepeat) return;
    const document = this.document();
    library().visit(document, {
      Map: (_, { items }) => {
        const seen = new Set<string>();
        for (const { key } of items as Array<Yaml.Pair<Yaml.Node>>) {
          const line = (): number => lineAt(this.text, key.range?.[0] ?? 0);
          if (seen.has(String(key))) throw new FileError(this.name, line(), `the key "${key}" is repeated`);
          seen.add(String(key));
        }
      },
    });
  }

  /** The line of a key of nested block mappings, found cheaply; or that of the nearest key above it. */
  keyLine(path: readonly string[]): number {
    if (path.length === 0) return 1;
    return this.keys().lines.get(path.join("\n")) ?? this.keyLine(path.slice(0, -1));
  }

  error(path: YamlPath, reason: string): FileError {
    let node: unknown = this.document().contents;
    const { isMap, isNode, isScalar, isSeq } = library();
    let offset = 0;
    for (const step of path) {
      const isStep = ({ key }: Yaml.Pair): boolean => isScalar(key) && String(key.value) === step;
      const pair = isMap(node) ? node.items.findLast(isStep) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const place = pair?.key ?? node;
      if (isNode(place)) offset = place.range?.[0] ?? offset;
    }
    return new FileError(this.name, lineAt(this.text, offset), reason);
  }

  private syntaxError(): FileError | undefined {
    const [error] = this.document().errors;
    if (!error) return undefined;
    const reason = error.code === "MULTIPLE_DOCS" ? "a second YAML document starts here" : error.message;
    return new FileError(this.name, lineAt(this.text, error.pos[0]), reason);
  }

  private tooLarge(): FileError {
    const line = lineAt(this.text, Math.max(this.text.search(/[\s[,]\*\w/) + 1, 0));
    const reason = `with its aliases expanded, the YAML holds over ${maxValues} values or nests over ${maxDepth} deep`;
    return new FileError(this.name, line, reason);
  }
}

/** Counts what an alias stands for each time that it is used, and stops soon after the limit. */
function countValues(value: unknown, depth: number): number {
  if (typeof value === "string") return 1 + (value.length >> 6);
  if (typeof value !== "object" || value === null) return 1;
  if (depth > maxDepth) return Number.POSITIVE_INFINITY;
  let count = 1;
  for (const item of Object.values(value)) {
    count += countValues(item, depth + 1);
    if (count > maxValues) break;
  }
  return count;
}

const keyPattern = /^( *(?:- +)*)(?:(?:"([^"]*)"|'([^']*)'|([^\s#'"].*?)) ?:(?: |$))?/;

/** Goes by indentation alone. Text that only looks like a key is indexed too, which does no harm. */
function indexKeys(text: string): { lines: Map<string, number>; mayRepeat: boolean } {
  const lines = new Map<string, number>();
  const open: Array<{ indent: number; path: string }> = [];
  let mayRepeat = false;
  const enter = (indent: number, key: string): string => {
    while ((open.at(-1)?.indent ?? -1) >= indent) open.pop();
    const path = open.length > 0 ? `${open.at(-1)?.path}\n${key}` : key;
    open.push({ indent, path });
    return path;
  };
  text.split("\n").forEach((line, index) => {
    const [, lead = "", ...spellings] = keyPattern.exec(line) ?? [];
    const key = spellings.find((spelling) => spelling !== undefined);
    // A list's items may stand in their key's own column.
    if (lead.includes("-")) enter(lead.indexOf("-") + 0.5, String(index));
    if (key === undefined || open.length > maxDepth) return;
    const path = enter(lead.length, key);
    mayRepeat ||= lines.has(path);
    lines.set(path, index + 1);
  });
  return { lines, mayRepeat };
}
