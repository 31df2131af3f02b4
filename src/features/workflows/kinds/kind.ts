import type { Actor } from "#core/actor.ts";
import type { Origin, RunState } from "#features/runs/types.ts";
import { shorten } from "#lib/shorten.ts";
import type { PlannedStep, Step, StepOf } from "../steps.ts";
import type { WorkflowRunRow } from "../tables.ts";

/** What the engine gives a step that starts. */
export interface Attempt {
  run: WorkflowRunRow;
  origin: Origin;
  /** The starter, with their rights as of now. */
  actor: Actor;
  /** Whoever last edited the step, likewise. */
  editor: Actor;
  /** They, and the last editors of the workflows around the step's. */
  editors: Actor[];
  /** What the attempt before this one started, if there was one. */
  previous: string | null;
  /** How the run's steps have gone; empty unless the kind is `briefed`. */
  briefing: string;
}

export interface Progress {
  state: RunState;
  exitCode?: number | null;
  error?: string | null;
  answer?: string | null;
}

/**
 * One kind of step. What it starts is known by a `ref`, and whoever owns that tells the engine when
 * it ends. All but `output` is synchronous, so that it shares the engine's transaction.
 */
export interface StepKind<S extends Step = Step> {
  /** Checks a step that is being saved, and may put IDs for names. Returns the directories that it works in. */
  accept(editor: Actor, step: S): string[];
  /** Throws unless the actor has the rights to run the step. */
  authorize(actor: Actor, step: S & PlannedStep): void;
  /** Throws while the step is outside its hours. */
  requireOpen?(actor: Actor, step: S): void;
  /** Returns the ref. */
  start(step: S & PlannedStep, attempt: Attempt): string;
  /** Undefined when the thing no longer exists. */
  progress(ref: string): Progress | undefined;
  stop(ref: string): void;
  /** The end of what it printed, for Claude to read. */
  output?(ref: string): Promise<string>;
  /** A few words for lists. */
  label(step: S & PlannedStep): string;
  /** Hands the step's `timeout` on to what it starts, which then does not count time spent in a queue. */
  keepsTime?: true;
  briefed?: true;
}

export type StepKinds = { [Kind in Step["kind"]]: StepKind<StepOf<Kind>> };

export function kindOf(kinds: StepKinds, step: Step): StepKind {
  return kinds[step.kind];
}

/** One short line. */
export function labelOf(kinds: StepKinds, step: PlannedStep): string {
  return shorten(kindOf(kinds, step).label(step).trim(), 120).replace(/\s+/g, " ");
}
