import type { Server } from "bun";
import type { Context, Hono } from "hono";
import type { Trace } from "#core/trace.ts";
import type { Connection } from "./sockets.ts";

/** Bun's server reaches handlers as `c.env`. */
export interface HttpEnv {
  Bindings: Server<Connection>;
  Variables: { trace: Trace };
}

export type Router = Hono<HttpEnv>;
export type HttpContext = Context<HttpEnv>;
