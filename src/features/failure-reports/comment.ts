import type { Base } from "#core/base.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import { announcer } from "#features/tasks/announce.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import type { TaskAccess } from "#features/tasks/tasks.ts";

/**
 * Comments in the reporter's name, and gives the comment's ID. An ordinary comment would count as
 * their answer to whoever named them in the task, and take that out of their inbox unread.
 */
export function comment(
  { events, projects, taskComments }: Base & ProjectServices & TaskServices,
  { actor, project, task }: TaskAccess,
  text: string,
): string {
  const commentId = taskComments.add(actor, task, text);
  announcer(events, projects)(project.id);
  return commentId;
}
