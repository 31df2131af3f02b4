import { relative } from "node:path";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { directoryOf, isWithin, rootFolder, seesFolder } from "#core/folder-scope.ts";
import type { Folders } from "./types.ts";

/** The pathspecs of each part that the actor sees of the repository at `top`; undefined when they see all of it. */
export async function seenParts(
  { config, folders }: Base & { folders: Folders },
  actor: Actor,
  top: string,
): Promise<string[][] | undefined> {
  const { workspace } = config;
  if (!actor.folders || (top !== workspace && seesFolder(actor, relative(workspace, top)))) return undefined;
  const specs = (ids: readonly string[], magic: string): string[] =>
    ids
      .map((id) => directoryOf(workspace, id))
      .filter((dir) => isWithin(dir, top))
      .map((dir) => `:(${magic})${relative(top, dir) || "."}`);
  const isInner = (id: string): boolean => id !== rootFolder;
  const parts = [specs(actor.folders.filter(isInner), "literal")];
  // The root does not stand for the folders inside it.
  if (seesFolder(actor, rootFolder) && isWithin(workspace, top)) {
    await folders.ready();
    const others = folders.visibleIds({ folders: null }).filter(isInner);
    parts.push([...specs([rootFolder], "literal"), ...specs(others, "literal,exclude")]);
  }
  return parts.filter((part) => part.length > 0);
}
