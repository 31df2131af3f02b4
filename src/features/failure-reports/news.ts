import type { JobIdentity } from "#features/folders/types.ts";

/** What reports. */
export type Source = JobIdentity | { workflowId: string };

/** A run that failed: the job's own, or a step's. */
export interface FailedRun {
  runId: string;
  path: string;
  /** The commit at which it started, and that of the last pass; null where none is known. */
  commit: string | null;
  passed: string | null;
}

/** An outcome on its way to the tracker. It holds nothing that needs a link: that is read as it is copied. */
export interface News {
  subject: string;
  source: Source;
  name: string;
  /** The page of the run, without the base link. */
  page: string;
  at: string;
  /** Null for a pass. A step that is no job's run, such as a prompt, stands here as its kind. */
  failed: Array<FailedRun | string> | null;
}
