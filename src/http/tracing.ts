import type { MiddlewareHandler } from "hono";
import { millisecondsSince, type Trace } from "#core/trace.ts";
import type { Metrics } from "#features/metrics/metrics.ts";
import { logRecord, logsJson } from "#lib/log.ts";
import { clientAddress } from "./client-address.ts";
import type { HttpEnv } from "./types.ts";

export const requestIdHeader = "x-request-id";

/** Takes UUIDs, nginx's `$request_id`, base64 and the trace IDs of load balancers. */
const wellFormedId = /^[\w.:=+/@-]{1,128}$/;

/** Gives each request an ID, a line in the JSON log and a place in the metrics. */
export function tracing(metrics: Metrics): MiddlewareHandler<HttpEnv> {
  return async (c, next) => {
    const start = performance.now();
    const given = c.req.header(requestIdHeader);
    const trace: Trace = {
      id: given && wellFormedId.test(given) ? given : crypto.randomUUID(),
      route: "other",
    };
    c.set("trace", trace);
    // Bun forgets the peer once it has left, or has become a socket.
    const address = logsJson() && clientAddress(c);

    await next();
    c.res.headers.set(requestIdHeader, trace.id);
    trace.isAnswered = true;
    const status = trace.isSocket ? 101 : c.res.status;
    const ms = millisecondsSince(start);
    metrics.countRequest(trace.route, status, ms);
    if (!address) return;

    const { id: requestId, route, actor, tool, code } = trace;
    // Queries, headers and bodies are where secrets travel, and none of them is logged.
    const { method, path } = c.req;
    const asked = { requestId, method, path: path.slice(0, 300), route, tool };
    logRecord("request", { ...asked, status, code, ms, user: actor?.name, via: actor?.via, address });
  };
}
