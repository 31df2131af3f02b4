export const notificationOperations = [] as const;
