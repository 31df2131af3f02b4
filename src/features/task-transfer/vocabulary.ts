import type { Priority, Status } from "#features/tasks/values.ts";
import { once } from "#lib/once.ts";
import { searchWords } from "#lib/search-words.ts";

/** What other trackers and spreadsheets call things. Letter case, accents, spaces and punctuation do not count. */

export function plain(text: string): string {
  return searchWords(text).join("");
}

function dictionary<T extends string>(spellings: Record<T, string>): (text: string) => T | undefined {
  const meanings = once(() => {
    const entries = (Object.entries(spellings) as Array<[T, string]>).flatMap(([meaning, others]) =>
      [meaning, ...others.split(", ")].map((spelling) => [plain(spelling), meaning] as const),
    );
    return new Map(entries.filter(([spelling]) => spelling !== ""));
  });
  return (text) => (text.length > 100 ? undefined : meanings().get(plain(text)));
}

const headings = {
  name: "title, summary, subject, task, task name, task title, issue, card name, item, to do",
  description: "details, notes, body, card description",
  id: "key, ref, issue key, issue id, task id, uuid, number",
  parent: "parent issue, parent id, parent key, parent task, epic link, custom field (epic link)",
  blockedBy: "blockers, depends on, dependencies, inward issue link (blocks)",
  status: "state",
  statusCategory: "",
  priority: "prio",
  type: "issue type, work type, task type, kind",
  assignee: "owner, assigned to",
  agent: "",
  label: "",
  tags: "tag, labels",
  list: "",
  dueDate: "due, due on, deadline",
  created: "created at, created on, created date",
  archived: "archived at",
  comment: "comments",
};

export type Field = keyof typeof headings;
export const fields = Object.keys(headings) as Field[];

export const fieldOf = dictionary(headings);

/** Where a file has several of these, the first is the task's name. */
export const nameHeadings = [
  "title",
  "summary",
  "taskname",
  "tasktitle",
  "task",
  "subject",
  "cardname",
  "name",
];

export const statusOf = dictionary<Status>({
  Triage: "",
  Planning: "",
  "Plan Review": "",
  "To Do": "open, new, backlog, not started, unstarted, reopened, selected for development, ready",
  "In Progress": "doing, started, active, in development, wip",
  "In Review": "review, code review, testing, qa",
  Blocked: "on hold, waiting",
  Done: "closed, resolved, complete, completed, finished, fixed",
  Canceled: "cancelled, duplicate, won't do, won't fix, rejected",
});

export const priorityOf = dictionary<Priority>({
  None: "no priority",
  Low: "lowest, minor, trivial, p3, p4",
  Medium: "normal, med, p2",
  High: "major, p1",
  Critical: "urgent, highest, blocker, p0",
});

export const builtInTypeOf = dictionary({
  task: "sub-task",
  bug: "defect",
  feature: "story, user story, new feature, improvement, enhancement",
  investigation: "spike",
});
