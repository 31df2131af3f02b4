export const hostOperations = [] as const;
