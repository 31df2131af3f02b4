export const triggerOperations = [] as const;
