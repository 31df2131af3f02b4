import type { Actor } from "#core/actor.ts";
import { AppError } from "#core/errors.ts";
import type { JobRequest, Place, ResolvedJob } from "#features/folders/types.ts";
import type { Policy } from "#supervisor/confinement/policy.ts";
import type { FarSide, TerminalSize } from "#supervisor/protocol.ts";
import type { RunRow } from "./tables.ts";

export const runStates = [
  "awaiting_approval",
  "queued",
  "running",
  "ok",
  "failed",
  "stopped",
  "killed",
  "interrupted",
] as const;
export type RunState = (typeof runStates)[number];

export function isLive(state: RunState): boolean {
  return state === "awaiting_approval" || state === "queued" || state === "running";
}

/** What started a run, when a person did not. */
export interface Origin {
  /** Such as `workflow`, `schedule` or `note`. */
  kind: string;
  id: string;
  /** The page that shows it, without the base link. */
  page?: string;
}

/** The kind of origin of a task's check on a branch, whose code nobody has reviewed. */
export const branchCheck = "branch-check";

/** A run as callers see it. */
export interface Run {
  id: string;
  /** `folder/job`, or `folder/dir/job`. */
  name: string;
  folder: string;
  dir: string | null;
  job: string;
  args: readonly string[];
  state: RunState;
  exitCode: number | null;
  /** Why it failed, when the exit code does not say. */
  error?: string;
  notices?: string[];
  user: string;
  via: string;
  /** Present when the run was started outside its hours. */
  forced?: true;
  reason?: string;
  origin?: Origin;
  createdAt: string;
  startedAt: string | null;
  endedAt: string | null;
  url: string;
}

export interface RunRequest extends JobRequest {
  force?: boolean;
  reason?: string;
}

export interface StartOptions {
  /** For a caller that needs the ID before the run exists. */
  id?: string;
  origin?: Origin;
  /** In seconds. The shorter of this and the job's own applies. */
  timeout?: number;
  /** When the job has a live run: refuse with 409, wait for it, or stop it and go next. */
  whenBusy?: "refuse" | "queue" | "replace";
  /** Sets the run apart from its job's others, which it neither waits for nor holds up. */
  lane?: string;
  /** Asks for approval, whatever the job's own rule. */
  hold?: boolean;
  size?: TerminalSize;
  /** JSON for a built-in job, kept as `RunRow.data`. No request can set it. */
  data?: unknown;
}

/** What a supervisor is about to start. Built-in jobs and extensions change it in place. */
export interface Launch {
  readonly run: RunRow;
  /** The run's user, with their rights as of now. */
  readonly actor: Actor;
  readonly target: ResolvedJob;
  command: string[];
  cwd: string;
  env: Record<string, string>;
  /** Values to mask in the output. */
  secrets: string[];
  /** Text for the run to find in files, by the variable that names each. */
  files: Record<string, string>;
  /** False keeps secrets and SSH keys from the run. */
  withSecrets: boolean;
  stopSignal: NodeJS.Signals;
  confinement?: Policy;
  /** Set, before any extension's `prepare`, when the command runs on another machine. */
  far?: FarSide;
}

export interface RunEnding {
  /** With its final state. */
  run: RunRow;
  /** Undefined when the run's user has been removed meanwhile. */
  actor: Actor | undefined;
  /** Whether it was to run on another machine. */
  isFar: boolean;
  /** Leaves a remark on the run. */
  notice(text: string): void;
}

/** Keeps a run from beginning, for a reason that says nothing of its job: it ends as stopped, not failed. */
export class Voided extends AppError {
  constructor(why: string) {
    super("conflict", why);
  }
}

/** Adds to every run. Either step may be repeated after a crash, and `finish` may come without `prepare`. */
export interface RunExtension {
  /** Throws to refuse a run before it is stored. */
  admit?(actor: Actor, target: ResolvedJob): void;
  /** Whether a new run has to wait for `runs.release`. If so, `held` follows in the transaction that stores it. */
  holds?(actor: Actor, target: ResolvedJob, options: StartOptions): boolean;
  held?(actor: Actor, run: RunRow): void;
  /** Why a held run can never be released. It then gives way to its job's next. */
  voids?(actor: Actor, run: RunRow): string | null;
  /** Keeps a run in the queue until some other run has ended. */
  delays?(runId: string): boolean;
  /** Comes before every `prepare`, to change where the run works and what it is trusted with. */
  locate?(launch: Launch): unknown;
  /** What this throws fails the run, unless it is `Voided`, with the message as its error. */
  prepare?(launch: Launch): unknown;
  /** Runs before the end is stored, also for a run that ended while the server was down. */
  finish?(ending: RunEnding): unknown;
}

/** A cluster that takes some jobs' runs. They hold no slot here, and are `queued` until it has room. */
export interface RunSite {
  /** Whether a new run goes there. If so, `taken` follows in the transaction that stores it. */
  takes(target: ResolvedJob, options: StartOptions): boolean;
  taken(runId: string, target: ResolvedJob): void;
  /**
   * Resolves when the run has its place, or when `signal` aborts; meanwhile it may `report` why it waits.
   * What this throws fails the run. It is called again after a restart.
   */
  reserve(run: RunRow, signal: AbortSignal, report: (reason: string) => void): Promise<void>;
  /** Sets `launch.far`. */
  prepare(launch: Launch): unknown;
  finish(ending: RunEnding): unknown;
}

/**
 * A `parent` only starts other runs and waits for them, so it takes no slot and leaves the job's timeout
 * to them. A `child` has passed hours and approval with its parent.
 */
export type Kin = "parent" | "child";

/** A job that task-ui provides in every folder. Its runs go side by side. */
export interface BuiltInJob {
  /** Starts with `@`. */
  id: string;
  /**
   * Throws unless the actor may start it. `data` is undefined for a request from outside.
   * The folder's allow lists apply besides.
   */
  authorize(actor: Actor, request: JobRequest & Place, data: unknown): void;
  /** For a job whose runs come in families. */
  kinOf?(args: readonly string[], data: unknown): Kin | undefined;
  /** Whether the actor may stop or kill a run that they see. */
  mayEnd(actor: Actor, run: RunRow): boolean;
  /** Whose runs of it the actor sees, within their folders. All, unless given. */
  seenBy?(actor: Actor): "all" | "own" | "none";
  /** An admin's way into the machine, which is not confined. */
  isTerminal?: true;
  /** For what does no job's work. */
  takesNoApproval?: true;
  /** Its `prepare` sets `launch.far`. */
  isFar?: true;
  /** For terminals, and runs that wait on other runs. */
  slotless?: true;
  /** For what changes nothing, or is an admin's way in. */
  ignoresHours?: true;
  /** Sets `launch.command`, and whatever else the job needs. It comes after the base environment. */
  prepare(launch: Launch): unknown;
}
