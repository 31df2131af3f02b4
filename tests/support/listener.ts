import type { Json } from "./caller.ts";
import { until } from "./until.ts";

export interface Heard {
  path: string;
  headers: Headers;
  body: string;
  json: Json;
  at: number;
}

type Answer = (heard: Heard) => Response | Promise<Response>;

/** A receiver of notifications on loopback. Set `answer` to change what it says. Use it with `using`. */
export function startListener(answer: Answer = () => new Response("ok")) {
  const heard: Heard[] = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    idleTimeout: 0,
    async fetch(request): Promise<Response> {
      const at = performance.now();
      const { pathname, search } = new URL(request.url);
      const body = await request.text();
      const one = { path: pathname + search, headers: request.headers, body, json: JSON.parse(body), at };
      heard.push(one);
      return listener.answer(one);
    },
  });
  server.unref();
  const listener = {
    url: server.url.origin,
    heard,
    answer,
    /** All that it has heard, once that is `count` requests or more. */
    until: (count: number) => until(() => heard.length >= count && heard) as Promise<Heard[]>,
    [Symbol.dispose]: () => void server.stop(true),
  };
  return listener;
}

export const answering =
  (status: number, body = "", headers: Record<string, string> = {}) =>
  () =>
    new Response(body, { status, headers });
