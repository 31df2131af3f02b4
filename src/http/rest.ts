import { readJson } from "#core/body.ts";
import { invalid } from "#core/errors.ts";
import { authorize, invoke } from "#core/invoke.ts";
import type { Operation } from "#core/operation.ts";
import { Socket } from "#core/socket.ts";
import { operations } from "../catalog.ts";
import type { Services } from "../services.ts";
import { bearerProof, beginVisit, cookieProof } from "./caller.ts";
import { requestIdHeader } from "./tracing.ts";
import type { HttpContext, Router } from "./types.ts";

const jsonHeaders = {
  "content-type": "application/json",
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
};

export function jsonResponse(value: unknown, status = 200): Response {
  return new Response(JSON.stringify(value), { status, headers: jsonHeaders });
}

export function takesBody({ method, upload }: Operation): boolean {
  return method !== "GET" && method !== "DELETE" && !upload;
}

export function mountOperations(router: Router, services: Services): void {
  // The first match wins, so `/schedules/preview` has to come before `/schedules/:id`.
  for (const operation of operations.toSorted((a, b) => a.pathFields.length - b.pathFields.length)) {
    router.on(operation.method, operation.path, (c) => answer(c, operation, services));
  }
}

async function answer(c: HttpContext, operation: Operation<Services>, services: Services): Promise<Response> {
  const trace = c.get("trace");
  trace.route = operation.route;
  const visit = beginVisit(c, services.auth, bearerProof(c) ?? cookieProof(c));
  let result: unknown;
  try {
    // Nobody's body is read before they are known to be allowed.
    authorize(operation, visit.caller.actor);
    result = await invoke(operation, await gatherInput(c, operation), visit.caller, services);
  } finally {
    if (!(result instanceof Response)) visit.end();
  }

  if (result instanceof Response) return defang(result);
  if (!(result instanceof Socket)) return jsonResponse(result, operation.effect === "create" ? 201 : 200);
  const data = { socket: result, visit, closed: new AbortController() };
  if (!c.env.upgrade(c.req.raw, { data, headers: { [requestIdHeader]: trace.id } })) {
    throw invalid("this route is a WebSocket");
  }
  trace.isSocket = true;
  return new Response();
}

async function gatherInput(c: HttpContext, operation: Operation): Promise<Record<string, unknown>> {
  const query = Object.entries(c.req.queries()).map(([name, values]) => [
    name,
    values?.length === 1 ? values[0] : values,
  ]);
  const body = (takesBody(operation) ? await readJson(c.req.raw) : undefined) ?? {};
  if (typeof body !== "object" || Array.isArray(body))
    throw invalid("the request's body must be a JSON object");
  return { ...Object.fromEntries(query), ...body, ...c.req.param() };
}

/** Bytes that users stored never run with the app's origin, whatever type they claim. */
export function defang(response: Response): Response {
  const { headers } = response;
  headers.set("x-content-type-options", "nosniff");
  if (!headers.has("content-security-policy"))
    headers.set("content-security-policy", "sandbox; default-src 'none'");
  if (!headers.has("cache-control")) headers.set("cache-control", "no-store");
  return response;
}
