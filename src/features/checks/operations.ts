export const checkOperations = [] as const;
