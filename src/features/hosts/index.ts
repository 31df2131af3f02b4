import type { Base } from "#core/base.ts";

export function createHosts(_: Base): object {
  return {};
}
