import type { Base } from "#core/base.ts";

export function createMetrics(_: Base): object {
  return {};
}
