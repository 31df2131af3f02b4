import type { Base } from "#core/base.ts";

export function createSearch(_: Base): object {
  return {};
}
