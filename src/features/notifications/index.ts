import type { Base } from "#core/base.ts";

export function createNotifications(_: Base): object {
  return {};
}
