import type { Base } from "#core/base.ts";

export function createFailureReports(_: Base): object {
  return {};
}
