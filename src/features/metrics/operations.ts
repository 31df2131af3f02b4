export const metricOperations = [] as const;
