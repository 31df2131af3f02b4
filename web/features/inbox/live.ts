/** The events after which the inbox may hold something else. */
export const live = ["inbox", "runs", "threads", "tasks", "notes", "prompts", "projects", "folder-settings"];
