import { resolve } from "node:path";
import { and, type Column, eq, gt, lt, or, type SQL, sql } from "drizzle-orm";
import type { Actor } from "./actor.ts";

/** The ID of the workspace's own directory. As a limit it covers that directory alone. */
export const rootFolder = "_";

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

/** Where a folder lies on disk. */
export function directoryOf(workspace: string, folder: string): string {
  return folder === rootFolder ? workspace : resolve(workspace, `./${folder}`);
}

/** The directory itself, then each one above it, up to the root. */
export function enclosingFolders(path: string): string[] {
  const parts = path === rootFolder ? [] : path.split("/");
  return [...parts.map((_, index) => parts.slice(0, parts.length - index).join("/")), rootFolder];
}

/** `path` is a directory's real path relative to the workspace, as in a folder's ID. */
export function seesFolder(actor: Pick<Actor, "folders">, path: string): boolean {
  return actor.folders?.some((folder) => isWithin(path, folder)) ?? true;
}

/** Past this many, SQLite takes longer to plan and test their ranges than an index saves. */
const fewFolders = 8;

/** `seesFolder` as a condition on a column of paths; undefined for an actor with no limit. */
export function inSeenFolder(actor: Pick<Actor, "folders">, column: Column): SQL | undefined {
  if (!actor.folders) return undefined;
  if (actor.folders.length > fewFolders) return inAnyOf(actor.folders, column);
  // "0" follows "/", so the range holds exactly the paths below the folder, and an index serves it.
  const ranges = actor.folders.map((folder) =>
    or(eq(column, folder), and(gt(column, `${folder}/`), lt(column, `${folder}0`))),
  );
  return or(...ranges) ?? sql`false`;
}

/** One look-up for the path, and one for its start at each length that a folder has. */
function inAnyOf(folders: readonly string[], column: Column): SQL | undefined {
  const set = (values: readonly string[]): SQL =>
    sql`(SELECT value FROM json_each(${JSON.stringify(values)}))`;
  const starts = Map.groupBy(
    folders.map((folder) => `${folder}/`),
    (start) => [...start].length,
  );
  const below = Array.from(starts, ([length, same]) => sql`substr(${column}, 1, ${length}) IN ${set(same)}`);
  return or(sql`${column} IN ${set(folders)}`, and(sql`instr(${column}, '/')`, or(...below)));
}

/** The folders that both limits let through. */
export function commonFolders(
  a: readonly string[] | null,
  b: readonly string[] | null,
): readonly string[] | null {
  if (!a || !b) return a ?? b;
  const inBoth = (path: string): boolean =>
    seesFolder({ folders: a }, path) && seesFolder({ folders: b }, path);
  return [...new Set([...a, ...b].filter(inBoth))];
}
