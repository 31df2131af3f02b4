import type { Actor } from "#core/actor.ts";
import type { ApprovalRequest } from "./tables.ts";

export type Version = Pick<ApprovalRequest, "commitId" | "stamp">;

/** A file as it was and as it is, or what can be said of one that is not shown. */
export type Change = { file: string; before: string; text: string } | { hidden: string };

/** What a run executes, when that is not the folder as it stands. */
export interface Subject {
  branch: string;
  /** Brings `version` up to date. */
  refresh(): Promise<unknown>;
  version(): Version;
  changes(actor: Actor): Change[];
}
