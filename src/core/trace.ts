import type { Actor } from "./actor.ts";
import type { ErrorCode } from "./errors.ts";

/** What the log and the metrics learn of one request. The adapters fill it in as they go. */
export interface Trace {
  readonly id: string;
  /** As it is declared, such as `GET /api/runs/:id`, so that there are only so many. */
  route: string;
  actor?: Actor;
  tool?: string;
  /** Why the request or its tool call was refused. Never the message, which may repeat the input. */
  code?: ErrorCode;
  isSocket?: true;
  /** The answer has begun, and the request has had its line in the log. */
  isAnswered?: true;
}

export function millisecondsSince(start: number): number {
  return Math.round((performance.now() - start) * 1000) / 1000;
}
