import { z } from "zod";
import { kibibyte } from "#lib/bytes.ts";
import { readJson } from "./body.ts";
import { invalid } from "./errors.ts";
import type { Method } from "./operation.ts";

/** What the handler of a public route gets beside the services. */
export interface PublicCall {
  /** Its body is unread, and the handler bounds it: see `limitedBody` and `readForm`. */
  request: Request;
  /** The path's parameters. */
  params: Record<string, string>;
  /** Where the request seems to come from. It can be forged, so it must never grant anything. */
  address: string;
  /** The request's cookies. What the handler sets or deletes here goes out with its answer. */
  cookies: Bun.CookieMap;
}

/**
 * A route that comes before there is an actor, such as signing in or a signed webhook. Its handler
 * does what `invoke` does for an operation: it checks the proof and the input, and writes the audit log.
 */
export interface PublicRoute<Services = never> {
  /** In snake case; it labels the route in OpenAPI, logs and metrics. */
  name: string;
  description: string;
  /** Such as `POST /api/hooks/:id`. */
  route: `${Method} /${string}`;
  /** Answers under any host name and origin. Only for a route that neither reads nor sets a cookie. */
  anyHost?: true;
  /** Returns JSON data or a `Response`. */
  handler(context: Services & PublicCall): unknown;
}

/** Reads a small JSON body, and names each field that is wrong. */
export async function readForm<Shape extends z.ZodRawShape>(
  request: Request,
  shape: Shape,
): Promise<z.output<z.ZodObject<Shape>>> {
  const form = z.object(shape).safeParse(await readJson(request, 8 * kibibyte));
  if (form.success) return form.data;
  throw invalid(form.error.issues.map(({ path, message }) => [...path, message].join(": ")).join("; "));
}
