export const ssoOperations = [] as const;
