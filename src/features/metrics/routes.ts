import type { PublicRoute } from "#core/public-route.ts";

export const metricRoutes: PublicRoute<object>[] = [
  {
    name: "check_health",
    description: "Answers once the server takes runs.",
    route: "GET /healthz",
    anyHost: true,
    handler: (): Response => new Response("ok\n"),
  },
];
