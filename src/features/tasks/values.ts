/** In the order of a board's columns. */
export const statuses = [
  "Triage",
  "To Do",
  "Planning",
  "Plan Review",
  "In Progress",
  "In Review",
  "Blocked",
  "Done",
  "Canceled",
] as const;
export type Status = (typeof statuses)[number];

export const closedStatuses: readonly Status[] = ["Done", "Canceled"];

export const priorities = ["None", "Low", "Medium", "High", "Critical"] as const;
export type Priority = (typeof priorities)[number];

export const builtInTypeKeys = ["task", "bug", "feature", "epic", "investigation", "chore", "idea"] as const;

export const states = ["active", "archived", "deleted"] as const;
export type State = (typeof states)[number];

export const viewModes = ["list", "board"] as const;
export const groupings = ["status", "label", "priority", "assignee", "agent", "type"] as const;

export const blue = "#3b82f6";

export const limits = {
  lists: 20,
  labels: 20,
  types: 50,
  links: 20,
  checks: 20,
  tags: 50,
  tagLength: 50,
  nameLength: 500,
  descriptionLength: 100_000,
  /** Levels of tasks, the top one included. */
  depth: 10,
  subtasks: 1000,
  blockers: 50,
  dependents: 1000,
  attachments: 100,
} as const;
