import type { Base } from "#core/base.ts";

export function createInbox(_: Base): object {
  return {};
}
