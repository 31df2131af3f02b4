import type { Feature } from "#web/app/feature.ts";

export const failureReports: Feature = {};
