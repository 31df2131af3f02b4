import type { Base } from "#core/base.ts";

export function createChecks(_: Base): object {
  return {};
}
