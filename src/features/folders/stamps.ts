import type { Stats } from "node:fs";
import { statOf } from "./workspace.ts";

/** A file's clock ticks coarsely, so a second change this soon after the first may leave no trace. */
const clockTick = 20;

/** The paths that a result was made from, to tell cheaply whether it still holds. */
export type Stamps = Map<string, number>;

/** Call this before reading the path. That it is missing is remembered too. */
export function stampedStat(stamps: Stamps, path: string): Stats | undefined {
  const stats = statOf(path);
  const isTooRecent = stats && Math.abs(Date.now() - stats.ctimeMs) < clockTick;
  if (!stamps.has(path)) stamps.set(path, isTooRecent ? Number.NaN : stampOf(stats));
  return stats;
}

export function stampsHold(stamps: Stamps): boolean {
  for (const [path, stamp] of stamps) if (stampOf(statOf(path)) !== stamp) return false;
  return true;
}

function stampOf(stats: Stats | undefined): number {
  return stats ? stats.ctimeMs + stats.size + (stats.ino % 2 ** 32) : 0;
}
