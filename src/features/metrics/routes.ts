import type { PublicRoute } from "#core/public-route.ts";
import { bearerSecret } from "#lib/secret.ts";
import type { MetricServices } from "./index.ts";

export const metricRoutes: PublicRoute<MetricServices>[] = [
  {
    name: "check_health",
    description: "Answers once the server takes runs.",
    route: "GET /healthz",
    anyHost: true,
    handler: (): Response => new Response("ok\n"),
  },
  {
    name: "scrape_metrics",
    description: "Metrics in Prometheus's text format. Takes the metrics token as a bearer token.",
    route: "GET /metrics",
    anyHost: true,
    handler({ request, metrics, metricsToken }): Promise<Response> {
      metricsToken.admit(bearerSecret(request));
      return metrics.scrape();
    },
  },
];
