import type { Feature } from "#web/app/feature.ts";

export const search: Feature = {
  search: async (text, signal) => (await import("./results.ts")).searchAll(text, signal),
};
