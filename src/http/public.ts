import type { PublicCall, PublicRoute } from "#core/public-route.ts";
import type { Services } from "../services.ts";
import { clientAddress } from "./client-address.ts";
import { defang, jsonResponse } from "./rest.ts";
import type { HttpContext, Router } from "./types.ts";

export function mountPublic(router: Router, routes: PublicRoute<Services>[], services: Services): void {
  for (const route of routes) {
    const [method = "", path = ""] = route.route.split(" ");
    router.on(method, path, (c) => answer(c, route, services));
  }
}

async function answer(c: HttpContext, route: PublicRoute<Services>, services: Services): Promise<Response> {
  c.get("trace").route = route.route;
  const cookies = new Bun.CookieMap(c.req.header("cookie"));
  const call: PublicCall = { request: c.req.raw, params: c.req.param(), address: clientAddress(c), cookies };
  const result = await route.handler(Object.assign(Object.create(services), call));
  const response = result instanceof Response ? defang(result) : jsonResponse(result ?? null);
  for (const cookie of cookies.toSetCookieHeaders()) response.headers.append("set-cookie", cookie);
  return response;
}
