import type { Base } from "#core/base.ts";

export function createNomad(_: Base): object {
  return {};
}
