import { and, eq, notInArray, sql } from "drizzle-orm";
import type { Base } from "#core/base.ts";
import { liveRuns } from "#features/runs/tables.ts";
import { log } from "#lib/log.ts";
import { second } from "#lib/time.ts";
import type { NomadApi } from "./api.ts";
import { jobIdOf } from "./job-spec.ts";
import { nomadRuns } from "./tables.ts";

const retryPause = 5 * second;

/** Takes the jobs of ended runs out of Nomad, which frees their places. It keeps at it until Nomad has answered. */
export class Sweeper {
  private retry: Timer | undefined;
  private isOpen = true;

  constructor(private readonly deps: Base & { api: NomadApi }) {}

  /** Releases what is left from before a restart, or from while Nomad was away. */
  async sweep(): Promise<void> {
    const { db } = this.deps;
    const isLeft = and(
      sql`${nomadRuns.isRegistered}`,
      notInArray(nomadRuns.runId, db.select({ id: liveRuns.id }).from(liveRuns)),
    );
    for (const { runId } of db.select({ runId: nomadRuns.runId }).from(nomadRuns).where(isLeft).all()) {
      if (!(await this.release(runId))) return;
    }
  }

  /** Never rejects; says whether it worked. */
  async release(runId: string): Promise<boolean> {
    const { db } = this.deps;
    try {
      await this.purge(runId);
      if (!this.isOpen) return false;
      db.atomically(() =>
        db.update(nomadRuns).set({ isRegistered: false }).where(eq(nomadRuns.runId, runId)).run(),
      );
      return true;
    } catch (error) {
      log.debug(`Nomad still has the job of run ${runId}:`, error);
      clearTimeout(this.retry);
      if (this.isOpen) this.retry = setTimeout(() => this.sweep(), retryPause);
      return false;
    }
  }

  purge(runId: string): Promise<unknown> {
    return this.deps.api.call("DELETE", `job/${jobIdOf(runId)}?purge=true`);
  }

  close(): void {
    this.isOpen = false;
    clearTimeout(this.retry);
  }
}
