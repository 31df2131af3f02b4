export const nomadOperations = [] as const;
