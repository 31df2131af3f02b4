import type { Base } from "#core/base.ts";

export function createTriggers(_: Base): object {
  return {};
}
