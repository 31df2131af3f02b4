import { dlopen } from "bun:ffi";
import { readdirSync, readFileSync } from "node:fs";
import { once } from "#lib/once.ts";

const libc = "libc.so.6";
const setChildSubreaper = 36;
const anyChild = 0;
const [noHang, exited, noWait] = [1, 4, 0x1000000];

/** Orphans become this process's children, so that `setsid` and `nohup` cannot hide from Stop. */
export function adoptOrphans(): void {
  const { prctl } = dlopen(libc, { prctl: { args: ["i32", "u64"], returns: "i32" } }).symbols;
  prctl(setChildSubreaper, 1);
}

const waitCalls = once(
  () => dlopen(libc, { waitid: { args: ["i32", "i32", "ptr", "i32"], returns: "i32" } }).symbols,
);

/** Collects adopted children that have ended. The main process is left to Bun, which waits for it. */
export function reapOrphans(mainPid: number): void {
  const { waitid } = waitCalls();
  const [byPid, pidField] = [1, 4];
  for (;;) {
    const info = new Int32Array(32);
    waitid(anyChild, 0, info, exited | noHang | noWait);
    const pid = info[pidField];
    if (!pid || pid === mainPid) return;
    waitid(byPid, pid, info, exited | noHang);
  }
}

/** Every living process below one of these. */
export function descendants(...roots: number[]): number[] {
  const children = Map.groupBy(readdirSync("/proc").flatMap(readProcess), ({ parent }) => parent);
  const below = (pid: number): number[] =>
    (children.get(pid) ?? []).flatMap((child) => [...(child.alive ? [child.pid] : []), ...below(child.pid)]);
  return roots.flatMap(below);
}

function readProcess(entry: string): Array<{ pid: number; parent: number; alive: boolean }> {
  if (!/^\d+$/.test(entry)) return [];
  try {
    const stat = readFileSync(`/proc/${entry}/stat`, "latin1");
    // The name comes in parentheses and may hold anything, so count from its end.
    const [state, parent] = stat.slice(stat.lastIndexOf(")") + 2).split(" ", 2);
    return [{ pid: Number(entry), parent: Number(parent), alive: state !== "Z" }];
  } catch {
    return []; // It ended during the scan.
  }
}

/** Returns how many processes below this one took the signal. */
export function signalTree(signal: NodeJS.Signals | 0): number {
  return signalEach(descendants(process.pid), signal).length;
}

/** Returns those that took it. */
export function signalEach(pids: number[], signal: NodeJS.Signals | 0): number[] {
  return pids.filter((pid) => {
    try {
      return process.kill(pid, signal);
    } catch {
      return false; // It has ended, or became another user through sudo.
    }
  });
}
