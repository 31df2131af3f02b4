import { operationsOn } from "#core/operation.ts";
import type { MetricServices } from "./index.ts";
import type { MetricsStatus } from "./token.ts";

const operation = operationsOn<MetricServices>();

export const metricOperations = [
  operation({
    name: "get_metrics_status",
    description: "Whether Prometheus metrics are on, where they are, and when they were last scraped.",
    route: "GET /api/metrics",
    effect: "read",
    permission: "admin",
    credential: "agent",
    handler: (_, { metricsToken }): MetricsStatus => metricsToken.status(),
  }),

  operation({
    name: "create_metrics_token",
    description: "Turns metrics on, and shows their `token` once. It replaces any other.",
    route: "POST /api/metrics/token",
    effect: "create",
    permission: "admin",
    credential: "token",
    handler: (_, { metricsToken }): { token: string } => ({ token: metricsToken.create() }),
  }),

  operation({
    name: "remove_metrics_token",
    description: "Turns metrics off.",
    route: "DELETE /api/metrics/token",
    effect: "destructive",
    permission: "admin",
    credential: "token",
    handler: (_, { metricsToken }): void => metricsToken.remove(),
  }),
] as const;
