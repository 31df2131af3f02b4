import type { Assignment, TerminalSize } from "./protocol.ts";

/** A run's command and all that it starts, on this machine or on another. */
export interface Child {
  /** The main process's exit code. Rejects when it could not start, or with `Lost`. */
  exited: Promise<number>;
  type(bytes: Uint8Array): void;
  resize(size: TerminalSize): void;
  /** Signals every process of the run, and says whether any took it. */
  signal(signal: NodeJS.Signals | 0): boolean | Promise<boolean>;
  /** After the exit: waits for the last output, and for whatever else has to come home. */
  settle(): Promise<void>;
}

export interface Reports {
  output(bytes: Uint8Array): void;
  /** Leaves a remark on the run. */
  notice(text: string): void;
}

export type StartChild = (assignment: Assignment, reports: Reports) => Child;

/** The command began, and how it ended is unknown. */
export class Lost extends Error {}
