export const failureReportOperations = [] as const;
