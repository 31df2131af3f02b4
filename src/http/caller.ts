import { getCookie } from "hono/cookie";
import type { Actor } from "#core/actor.ts";
import type { Caller } from "#core/invoke.ts";
import type { Trace } from "#core/trace.ts";
import type { Authenticator, Proof } from "#features/auth/authenticator.ts";
import { sessionCookie } from "#features/auth/cookies.ts";
import { bearerSecret } from "#lib/secret.ts";
import type { HttpContext } from "./types.ts";

export function bearerProof(c: HttpContext): Proof | undefined {
  const secret = bearerSecret(c.req.raw);
  return secret === undefined ? undefined : { kind: "bearer", secret };
}

export function cookieProof(c: HttpContext): Proof | undefined {
  const secret = getCookie(c, sessionCookie);
  return secret === undefined ? undefined : { kind: "cookie", secret };
}

/** An authenticated request, for as long as its answer takes. */
export interface Visit {
  caller: Caller;
  trace: Trace;
  /** Watches the caller's rights beyond the request, until `ended` aborts. */
  watchUntil(ended: AbortSignal): AbortSignal;
  /** Stops whatever `caller.watch` began. */
  end(): void;
}

export function beginVisit(
  c: HttpContext,
  auth: Authenticator,
  proof: Proof | undefined,
  project?: string,
): Visit {
  const actor: Actor = auth.authenticate(proof);
  const request = c.req.raw;
  const trace = c.get("trace");
  trace.actor = actor;
  const watchUntil = (ended: AbortSignal): AbortSignal => auth.watch(proof, actor, ended);
  let answered: AbortController | undefined;

  function watch(): AbortSignal {
    // Bun would otherwise cut a response that stays quiet.
    c.env.timeout(request, 0);
    answered ??= new AbortController();
    return watchUntil(AbortSignal.any([request.signal, answered.signal]));
  }

  return { caller: { actor, request, project, watch }, trace, watchUntil, end: () => answered?.abort() };
}
