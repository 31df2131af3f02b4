import type { Actor } from "#core/actor.ts";
import type { Page } from "#core/page.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import type { InboxItem, Section } from "../items.ts";

/** The open tasks that the user owns, the last changed first. */
export class OwnedTasks implements Section {
  constructor(private readonly deps: TaskServices) {}

  page(actor: Actor, limit: number, cursor?: string | null): Page<InboxItem> {
    const owned = this.deps.tasksAcrossProjects.owned(actor, limit, cursor);
    const items = owned.items.map(
      ({ taskId, refId, name, status, priority, dueDate, updatedAt, taskPath }) => ({
        id: taskId,
        title: name,
        detail: [refId, priority !== "None" && priority, dueDate && `due ${dueDate}`]
          .filter(Boolean)
          .join(" · "),
        state: status,
        at: updatedAt,
        page: taskPath,
      }),
    );
    return { ...owned, items };
  }
}
