/**
 * Reads the hosts out of an ssh_config. The library only splits lines here: its `compute` starts programs
 * for `Match exec` and `CanonicalDomains`.
 */
import { LineType, parse } from "ssh-config";
import { invalid, refusalOf, tooLarge } from "#core/errors.ts";
import { pacer } from "#lib/pacer.ts";
import { shorten } from "#lib/shorten.ts";
import { cleanEndpoint, type Endpoint, mostHosts } from "./editor.ts";

export interface Skipped {
  line: number;
  what: string;
  why: string;
}

export interface SshConfigHosts {
  hosts: Array<Endpoint & { line: number }>;
  skipped: Skipped[];
}

interface Directive {
  line: number;
  /** In lower case. */
  keyword: string;
  /** Undefined for a line that cannot be split, as with an open quote. */
  values: string[] | undefined;
}

interface Block {
  line: number;
  patterns: string[];
  /** The first of each keyword. */
  settings: Map<string, Directive>;
}

const mostWildcards = 200;
const used = new Set(["hostname", "port", "user", "proxyjump", "proxycommand"]);

const remarks: Record<string, string> = {
  include: "other files are not read; import each by itself",
  identityfile: "key files are not read; the hosts get the key that you choose",
};

export async function readSshConfig(text: string, usualUser: string | undefined): Promise<SshConfigHosts> {
  if (text.includes("\0")) throw invalid("text: this is not UTF-8; if it is UTF-16, save it again as UTF-8");
  const pace = pacer();
  const { blocks, skipped } = await readBlocks(text, pace);
  const blocksOf = indexBlocks(blocks);
  const hosts: SshConfigHosts["hosts"] = [];
  const seen = new Set<string>();
  for (const { line, patterns } of blocks) {
    for (const name of patterns.filter((pattern) => !isWildcard(pattern))) {
      if (seen.has(name)) continue;
      await pace();
      if (seen.add(name).size > mostHosts) throw tooLarge(`text: it names more than ${mostHosts} hosts`);
      const why = refusalOf(() => hosts.push({ line, ...endpointOf(name, blocksOf(name), usualUser) }));
      if (why) skipped.push({ line, what: `Host ${shorten(name, 100)}`, why });
    }
  }
  if (seen.size === 0) throw invalid("text: it has no Host line that names a host, as `Host web-1` would");
  return { hosts, skipped };
}

function readDirective(text: string, line: number): Directive {
  const keyword = text.replace(/[\s=].*/s, "").toLowerCase();
  try {
    const [parsed] = parse(text);
    const value = parsed?.type === LineType.DIRECTIVE ? parsed.value : [];
    const values = typeof value === "string" ? [value] : value.map(({ val }) => val);
    // OpenSSH takes single quotes too.
    return { line, keyword, values: values.map((word) => word.replace(/^'(.*)'$/, "$1")) };
  } catch {
    return { line, keyword, values: undefined };
  }
}

async function readBlocks(
  text: string,
  pace: () => unknown,
): Promise<{ blocks: Block[]; skipped: Skipped[] }> {
  // What comes before the first Host holds for all.
  let block: Block = { line: 1, patterns: ["*"], settings: new Map() };
  const blocks = [block];
  const skipped = new Map<string, Skipped>();

  for (const [index, raw] of text.split(/\r\n?|\n/).entries()) {
    const content = raw.replace(/\s/g, " ").trim();
    if (!content || content.startsWith("#")) continue;
    await pace();
    const directive = readDirective(content, index + 1);
    const { line, keyword, values } = directive;
    const skip = (kind: string, what: string, why: string): void => {
      if (!skipped.has(kind)) skipped.set(kind, { line, what: shorten(what, 100), why });
    };

    if (keyword === "host" || keyword === "match") {
      const isForAll = values?.join().toLowerCase() === "all";
      const patterns = keyword === "host" ? (values ?? []) : isForAll ? ["*"] : [];
      block = { line, patterns, settings: new Map() };
      blocks.push(block);
      if (patterns.length > 0) continue;
      const why = keyword === "host" ? "it has no name, or an open quote" : "conditions are not evaluated";
      skip(String(line), content, `${why}, so its settings are left out`);
    } else if (used.has(keyword)) {
      if (!block.settings.has(keyword)) block.settings.set(keyword, directive);
    } else {
      // Each Include is reported, and any other keyword once.
      const [kind, what] =
        keyword === "include" ? [String(line), content] : [keyword, content.slice(0, keyword.length)];
      skip(
        kind,
        what,
        Object.hasOwn(remarks, keyword) ? String(remarks[keyword]) : "this setting is not used",
      );
    }
  }
  return { blocks, skipped: [...skipped.values()] };
}

function isWildcard(pattern: string): boolean {
  return /^!|[*?]/.test(pattern);
}

/** Returns the look-up of the blocks that hold for a name, in the order of the file. */
function indexBlocks(blocks: Block[]): (name: string) => Block[] {
  const entries = blocks.flatMap((block) => block.patterns.map((pattern) => ({ block, pattern })));
  const named = Map.groupBy(entries, ({ pattern }) => pattern);
  const wildcards = entries
    .filter(({ pattern }) => isWildcard(pattern))
    .map(({ block, pattern }) => ({
      block,
      excludes: pattern.startsWith("!"),
      glob: new Bun.Glob(pattern.replace(/^!/, "").replace(/[[\]{}!\\]/g, "\\$&")),
    }));
  if (wildcards.length > mostWildcards) throw tooLarge(`text: it has more than ${mostWildcards} wildcards`);

  return (name) => {
    const matches = wildcards.filter(({ glob }) => glob.match(name));
    const found = new Set([...(named.get(name) ?? []), ...matches].map(({ block }) => block));
    for (const { block, excludes } of matches) if (excludes) found.delete(block);
    return [...found].sort((a, b) => a.line - b.line);
  };
}

/** As in ssh, the first value of each setting wins. */
function endpointOf(name: string, blocks: Block[], usualUser: string | undefined): Endpoint {
  function setting(keyword: string): string | undefined {
    const directive = blocks.find(({ settings }) => settings.has(keyword))?.settings.get(keyword);
    if (directive && !directive.values?.[0])
      throw invalid(`line ${directive.line} has no value, or an open quote`);
    return directive?.values?.join(" ");
  }

  // Behind another host, its address may name a different machine than it does from here.
  if (["proxyjump", "proxycommand"].some((keyword) => !/^none$/i.test(setting(keyword) ?? "none")))
    throw invalid("it is reached through a ProxyJump or ProxyCommand, and only direct connections are made");
  const port = setting("port") ?? "22";
  if (!/^\d+$/.test(port) || Number(port) < 1 || Number(port) > 65_535)
    throw invalid(`its port "${shorten(port, 20)}" is not a number from 1 to 65535`);
  const user = setting("user") ?? usualUser;
  if (!user) throw invalid("it has no User; give a user for such hosts");
  const address = (setting("hostname") ?? "%h").replace(/%[h%]/g, (token) => (token === "%h" ? name : "%"));
  return cleanEndpoint({ name, address, port: Number(port), user });
}
