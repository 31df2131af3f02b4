import { Hono } from "hono";
import { TrieRouter } from "hono/router/trie-router";
import { getPath } from "hono/utils/url";
import { notFound } from "#core/errors.ts";
import { explain } from "#core/explain.ts";
import { once } from "#lib/once.ts";
import { createMcpEndpoint, mcpRefusal } from "#mcp/endpoint.ts";
import { publicRoutes } from "../public-routes.ts";
import type { Services } from "../services.ts";
import { bearerProof, beginVisit } from "./caller.ts";
import { createGuard } from "./guard.ts";
import { openApiDocument } from "./openapi.ts";
import { mountPublic } from "./public.ts";
import { jsonResponse, mountOperations } from "./rest.ts";
import { tracing } from "./tracing.ts";
import type { HttpEnv, Router } from "./types.ts";
import { mountWebApp } from "./web-app.ts";

const mcpPath = "/api/mcp";

export function createRouter(services: Services): Router {
  const { config, auth } = services;
  const router = new Hono<HttpEnv>({
    router: new TrieRouter(),
    getPath: (request) => withoutBase(getPath(request), config.basePath),
  });

  router.use(tracing(services.metrics));
  router.onError((thrown, c) => {
    const trace = c.get("trace");
    const error = explain(thrown, trace.id);
    trace.code = error.code;
    if (c.req.path === mcpPath) return mcpRefusal(error);
    return jsonResponse({ error: error.message, code: error.code, details: error.details }, error.status);
  });
  router.notFound((c) => {
    throw notFound(`there is no route ${c.req.method} ${c.req.path}; /api/openapi.json lists them`);
  });

  const { anyHost = [], guarded = [] } = Object.groupBy(Object.values(publicRoutes).flat(), (route) =>
    route.anyHost ? "anyHost" : "guarded",
  );
  mountPublic(router, anyHost, services);

  const guard = createGuard(config);
  router.use((c, next) => {
    guard(c.req.raw);
    return next();
  });

  const mcp = createMcpEndpoint(services);
  router.all(mcpPath, (c) => {
    c.get("trace").route = "mcp";
    const visit = beginVisit(c, auth, bearerProof(c), c.req.query("project") || undefined);
    return mcp(visit, c.req.query("toolsets"));
  });

  const openApi = once(() => openApiDocument(config.url));
  router.get("/api/openapi.json", (c) => {
    c.get("trace").route = "GET /api/openapi.json";
    return jsonResponse(openApi());
  });
  mountPublic(router, guarded, services);
  mountOperations(router, services);
  mountWebApp(router, config);
  return router;
}

/** Some proxies strip the base path and some keep it; both reach the same routes. */
function withoutBase(path: string, basePath: string): string {
  if (path === basePath) return "/";
  return path.startsWith(`${basePath}/`) ? path.slice(basePath.length) : path;
}
