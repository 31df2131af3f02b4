import type { PublicRoute } from "#core/public-route.ts";
import { authRoutes } from "#features/auth/routes.ts";
import { metricRoutes } from "#features/metrics/routes.ts";
import { ssoRoutes } from "#features/sso/routes.ts";
import { triggerRoutes } from "#features/triggers/routes.ts";
import type { Services } from "./services.ts";

/** Every route that takes neither a sign-in nor a user's token, by feature. */
export const publicRoutes: Record<string, ReadonlyArray<PublicRoute<Services>>> = {
  auth: authRoutes,
  sso: ssoRoutes,
  triggers: triggerRoutes,
  metrics: metricRoutes,
};
