import { join } from "node:path";
import type { Caller } from "../caller.ts";
import type { Refs } from "./seed.ts";

/**
 * What one feature adds to the tests and the benchmark that call every operation: the default export of
 * a file in features/. What its writes use up in the benchmark goes in scripts/bench/walk/features/.
 */
export interface Part {
  /** Arguments that name nothing, keyed as `Refs` are. */
  samples?: Refs;
  /** By operation, the fields that its schema leaves optional but that a call needs to get anywhere. */
  alsoNeeded?: Record<string, string[]>;
  /** Topics of events that tell of no folder, project or thread. */
  instanceTopics?: string[];
  /** Makes what belongs to no folder or project, once for each instance. */
  seedInstance?(owner: Caller): Promise<Refs>;
  /** Adds to a seeded folder, whose things `refs` names. Put the marker in all text. */
  seedFolder?(owner: Caller, refs: Refs, marker: string): Promise<Refs>;
  /** The same for a project, which is linked to a seeded `folder`. */
  seedProject?(owner: Caller, refs: Refs, marker: string, folder: string): Promise<Refs>;
}

const names = [...new Bun.Glob("features/*.ts").scanSync(import.meta.dir)].sort();

// Not `import`: a part may use seed.ts, which uses the parts.
export const parts = (): Part[] => names.map((name) => require(join(import.meta.dir, name)).default);

export function merged<Key extends "samples" | "alsoNeeded">(key: Key): Required<Part>[Key] {
  return Object.assign({}, ...parts().map((part) => part[key]));
}

/** Adds to `refs` what each part seeds. */
export async function withParts(refs: Refs, seed: (part: Part) => Promise<Refs> | undefined): Promise<Refs> {
  for (const part of parts()) Object.assign(refs, await seed(part));
  return refs;
}
