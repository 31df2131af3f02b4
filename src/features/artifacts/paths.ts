import { invalid } from "#core/errors.ts";
import { shorten } from "#lib/shorten.ts";

const [longestPath, longestName, deepest] = [1000, 255, 64];

/** A file or a directory of the tree. */
export interface TreePath {
  /** Empty at the top. */
  dir: string;
  name: string;
}

export function splitPath(path: string): TreePath {
  const slash = path.lastIndexOf("/");
  return { dir: path.slice(0, Math.max(slash, 0)), name: path.slice(slash + 1) };
}

export function joinPath({ dir, name }: TreePath): string {
  return dir ? `${dir}/${name}` : name;
}

/** The directories that hold a file, from its own outwards. */
export function* directoriesOf(file: TreePath): Generator<TreePath> {
  for (let at = file; at.dir !== "";) {
    at = splitPath(at.dir);
    yield at;
  }
}

/** Why the tree cannot have this path, as the end of a sentence about it. */
export function faultOf(path: string): string | undefined {
  const names = path.split("/");
  if (path.length > longestPath) return `is over the limit of ${longestPath} characters`;
  if (names.length > deepest) return `is over the limit of ${deepest} levels`;
  if (path.startsWith("/")) return "is absolute; give a path from the top of the tree";
  if (names.includes("..")) return 'has ".." in it';
  if (names.some((name) => name.startsWith("."))) return "has a dot file in it";
  if (names.some((name) => name.trim() === "")) return "has an empty name in it";
  if (path.includes("\\")) return "has a backslash in it; separate names with /";
  if (/[\p{Cc}\p{Cs}\ufffd]/u.test(path)) return "has a control character or broken text in it";
  if (names.some((name) => Buffer.byteLength(name) > longestName))
    return `has a name of over ${longestName} bytes`;
  return undefined;
}

/** macOS spells an accent as a mark of its own, and it is still the same name. */
export function parseFilePath(given: string): string {
  const path = given.replace(/^\.\//, "").normalize();
  const fault = faultOf(path);
  if (fault) throw invalid(`the path ${JSON.stringify(shorten(given, 200))} ${fault}`);
  return path;
}

/** A file's or a directory's path, which is empty for the top. */
export function parsePath(given = ""): string {
  return /^\.?\/?$/.test(given) ? "" : parseFilePath(given.replace(/\/$/, ""));
}

/** Where a run's file goes when it cannot take its own path. An ill-formed one gets a name that stands for it. */
export function asidePath(runId: string, path: string): string {
  const whole = `runs/${runId}/${path}`;
  if (!faultOf(whole)) return whole;
  const name = splitPath(path)
    .name.replace(/[^\w.-]/g, "_")
    .slice(-100);
  return `runs/${runId}/${Bun.SHA256.hash(path, "hex").slice(0, 12)}-${name}`;
}

/** Nothing else is written in a run's directory or in the way of it, so `asidePath` is always free. */
export function isReserved(path: string): boolean {
  return /^runs($|\/[0-9A-Z]{26}($|\/))/.test(path);
}
