import type { TestBinary } from "#tests/support/binary.ts";
import type { Caller } from "#tests/support/caller.ts";
import type { Refs } from "#tests/support/everything/seed.ts";

/** One user's way through one instance. */
export interface Walk {
  server: TestBinary;
  user: string;
  /** The user's browser sign-in, which every operation takes. */
  browser: Caller;
  /** The user's token, which MCP takes. */
  agent: Caller;
  /** An admin, who prepares what the user then works on. */
  owner: Caller;
  /** The user's `task-ui connect`. */
  machine: { target: { profileId: string; pathId: string } };
  /** One of each thing, made for this walk. */
  refs: Refs;
  /** What reads look at as well: the fullest folder, list, directory and thread, and the commonest words. */
  crowded: Refs;
  /** What ends with the walk. */
  owned: AsyncDisposableStack;
}

/** In milliseconds. */
export interface Cost {
  time: number;
  /** The longest that the server's event loop was held. */
  stall?: number;
  /** Which of the inputs was the slowest. */
  input?: string;
}

export interface Step {
  kind: "read" | "write" | "transfer" | "command" | "page";
  name: string;
  /** Throws with the reason if it cannot be measured. */
  measure(walk: Walk): Promise<Cost>;
}
