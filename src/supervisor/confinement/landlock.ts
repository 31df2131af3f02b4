import { anywhere, entriesOf, openFlags, realPathOf, withOpened } from "./descriptors.ts";
import type { Access, Grant, Policy } from "./policy.ts";
import { mustCall, syscall } from "./syscalls.ts";

/** From linux/landlock.h. */
const right = {
  execute: 1 << 0,
  writeFile: 1 << 1,
  readFile: 1 << 2,
  readDir: 1 << 3,
  /** Removing and making files, directories, sockets, pipes and links. */
  changeDir: 0b1_0111_1011_0000,
  makeDevice: (1 << 6) | (1 << 11),
  refer: 1 << 13,
  truncate: 1 << 14,
  resolveUnix: 1 << 16,
};
const scope = { abstractSockets: 1 << 0, signals: 1 << 1 };

/** The version of Landlock that brought each part. Before `moves`, no file could change directories. */
export const landlockSince = { moves: 2, truncation: 3, signals: 6, sockets: 9 };

const reading = right.execute | right.readFile | right.readDir;
const rightsOf: Record<Access, number> = {
  read: reading,
  write: reading | right.writeFile | right.changeDir | right.refer | right.truncate,
  connect: right.resolveUnix,
};
const fileRights = right.execute | right.writeFile | right.readFile | right.truncate | right.resolveUnix;

/** Below 1 when the kernel has none, or a container's filter hides it. */
export function landlockVersion(): number {
  const askVersion = 1;
  return syscall("createRuleset", 0, 0, askVersion);
}

/** Confines this thread, and whatever it executes, for good. */
export function enforce(policy: Policy): void {
  const ruleset = new Ruleset(landlockVersion(), policy.closesAbstractSockets);
  ruleset.grant(policy.grants);
  // Without this `ls /` fails, and so does every tool that looks upwards for its configuration.
  ruleset.allow("/", right.readDir);
  ruleset.allow("/proc/self/exe", rightsOf.read);
  ruleset.allow("/proc/self/fd/0", rightsOf.write);
  ruleset.enforce();
}

/** Rights to a tree, less some paths in it. */
interface Claim {
  rights: number;
  except: readonly string[];
}

function unite(claims: readonly Claim[]): number {
  return claims.reduce((all, { rights }) => all | rights, 0);
}

/** What cannot be opened or listed gets no rule, and so stays closed. */
class Ruleset {
  private readonly handled: number;
  private readonly descriptor: number;
  /** By path: the claims that have no rules yet. */
  private readonly waiting = new Map<string, Claim[]>();

  constructor(version: number, closesAbstractSockets: boolean) {
    const unknown =
      (version < landlockSince.truncation ? right.truncate : 0) |
      (version < landlockSince.sockets ? right.resolveUnix : 0);
    this.handled = (rightsOf.write | rightsOf.connect | right.makeDevice) & ~unknown;
    const scoped =
      version < landlockSince.signals
        ? 0
        : scope.signals | (closesAbstractSockets ? scope.abstractSockets : 0);
    const attributes = new BigUint64Array([this.handled, 0, scoped].map(BigInt));
    this.descriptor = mustCall("createRuleset", attributes, attributes.byteLength);
  }

  grant(grants: readonly Grant[]): void {
    for (const { path, access, except = [] } of grants) {
      if (except.some((closed) => path === closed || path.startsWith(`${closed}/`))) continue;
      const rights = access.reduce((all, kind) => all | rightsOf[kind], 0);
      this.waiting.getOrInsert(path, []).push({ rights, except });
    }
    for (const path of this.waiting.keys()) {
      withOpened(anywhere, path, openFlags.pathOnly, (opened) => {
        if (realPathOf(opened) === path) this.grantOpened(opened, path, []);
      });
    }
  }

  /** Follows links. */
  allow(path: string, rights: number): void {
    withOpened(anywhere, path, openFlags.pathOnly, (opened) => this.addRule(opened, rights));
  }

  enforce(): void {
    const noNewPrivileges = 38;
    mustCall("prctl", noNewPrivileges, 1);
    mustCall("restrictSelf", this.descriptor);
  }

  /** A directory with something closed below it is allowed entry by entry, in one pass for all its claims. */
  private grantOpened(opened: number, path: string, inherited: readonly Claim[]): void {
    const base = path === "/" ? path : `${path}/`;
    const claims = [...inherited, ...(this.waiting.get(path) ?? [])];
    this.waiting.delete(path);
    const split = claims.filter(({ except }) => except.some((closed) => closed.startsWith(base)));
    const whole = unite(claims.filter((claim) => !split.includes(claim)));
    if (whole) this.addRule(opened, whole);
    if (split.length === 0) return;

    const closedBelow = split.flatMap(({ except }) => except).filter((closed) => closed.startsWith(base));
    const leadingToClosed = new Set(closedBelow.map((closed) => closed.slice(base.length).split("/", 1)[0]));
    const usual = unite(split);
    for (const name of entriesOf(opened)) {
      withOpened(opened, name, openFlags.pathOnly | openFlags.noFollow, (entry) => {
        if (!leadingToClosed.has(name)) return this.addRule(entry, usual);
        const inner = base + name;
        this.grantOpened(
          entry,
          inner,
          split.filter(({ except }) => !except.includes(inner)),
        );
      });
    }
  }

  /** The kernel refuses a directory's rights on a file, which is the cheapest way to tell the two apart. */
  private addRule(opened: number, rights: number): void {
    const pathBeneath = 1;
    const add = (allowed: number): number =>
      syscall("addRule", this.descriptor, pathBeneath, new Int32Array([allowed & this.handled, 0, opened]));
    if (add(rights) < 0) add(rights & fileRights);
  }
}
