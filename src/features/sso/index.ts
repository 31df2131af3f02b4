import type { Base } from "#core/base.ts";

export function createSso(_: Base): object {
  return {};
}
