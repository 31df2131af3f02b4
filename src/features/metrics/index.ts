import type { Base } from "#core/base.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import { Metrics } from "./metrics.ts";
import { MetricsToken } from "./token.ts";

export interface MetricServices {
  metrics: Metrics;
  metricsToken: MetricsToken;
}

export function createMetrics(deps: Base & RunServices & FolderServices): MetricServices {
  const { db, lifecycle, runs } = deps;
  const metrics = new Metrics(deps);
  const metricsToken = new MetricsToken(deps);

  // Not left to `onStart`, by when the runs that ended while the server was down have been stored.
  metrics.turn(metricsToken.exists());
  metricsToken.changed.add(() => metrics.turn(metricsToken.exists()));
  lifecycle.onStop(() => metrics.turn(false));
  runs.onEnd((run) => db.afterCommit(() => metrics.countRun(run)));
  return { metrics, metricsToken };
}
