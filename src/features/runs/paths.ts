import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { scratchPath } from "#config/data-dir.ts";

export class RunPaths {
  constructor(private readonly dataDir: string) {}

  /** The supervisor's: the recording, the control socket and the exit. The job has no business here. */
  recording(runId: string): string {
    // A ULID starts with its time, so each of these directories holds about nine hours of runs.
    return join(this.dataDir, "runs", runId.slice(0, 5), runId);
  }

  /** The job's own private directory, which goes when the run has ended. */
  scratch(runId: string): string {
    return scratchPath(this.dataDir, runId);
  }

  /** Makes a directory inside `scratch` and returns its path. */
  makeScratch(runId: string, name: string): string {
    const path = join(this.scratch(runId), name);
    mkdirSync(path, { recursive: true, mode: 0o700 });
    return path;
  }
}
