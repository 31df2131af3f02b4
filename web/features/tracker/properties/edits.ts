import { useMemo } from "react";
import type { Card } from "#features/tasks/board.ts";
import { type ApiError, api } from "#web/api/client.ts";
import { apiAll, queryClient } from "#web/api/hooks.ts";
import { createStore } from "#web/api/store.ts";
import { count } from "#web/ui/format.ts";
import { toast } from "#web/ui/toast.tsx";
import { useProject } from "../frame/project.ts";
import { type Changes, inputOf } from "./properties.ts";

/** Right after one task, else right before another, else last. */
export interface Place {
  afterId?: string;
  beforeId?: string;
}

/** A change that shows at once, on top of what the server last said, until the server says it too. */
interface Pending {
  refs: Set<string>;
  fields?: Changes | Pick<Card, "tags">;
  place?: Place;
  isGone?: boolean;
}

type Named = Pick<Card, "refId" | "name">;

/** The most tasks that the server changes in one call. */
export const batchSize = 250;

const pending = createStore<Pending[]>([]);
let lastWrite: Promise<unknown> = Promise.resolve();

function apply(cards: Card[], { refs, fields, place, isGone }: Pending): Card[] {
  const changed = cards.map((card) => (refs.has(card.refId) ? ({ ...card, ...fields } as Card) : card));
  if (!place && !isGone) return changed;
  const others = changed.filter(({ refId }) => !refs.has(refId));
  if (!place) return others;
  const neighbour = others.findIndex(({ refId }) => refId === (place.afterId ?? place.beforeId));
  const index = neighbour < 0 ? others.length : neighbour + (place.afterId ? 1 : 0);
  return others.toSpliced(index, 0, ...changed.filter(({ refId }) => refs.has(refId)));
}

export function useWithPending(cards: Card[]): Card[] {
  const edits = pending.use();
  return useMemo(() => edits.reduce(apply, cards), [cards, edits]);
}

/** Offers a thread when a person gives a task to an agent whose automation is on. */
export async function offerThread(
  projectId: string,
  task: Named & { taskId: string },
  { agentId }: Changes,
): Promise<void> {
  if (!agentId) return;
  const [{ agents }, { offerDelegatedThread }] = await Promise.all([
    apiAll("GET /api/projects/:projectId/agents", { projectId }, "agents"),
    import("#web/features/threads/start.tsx"),
  ]);
  const agent = agents.find(({ projectAgentId }) => projectAgentId === agentId);
  if (agent) offerDelegatedThread({ ...task, projectId }, agent);
}

const refsOf = (tasks: Named[]): string[] => tasks.map(({ refId }) => refId);

const describe = (tasks: Named[]): string =>
  tasks.length === 1 ? refsOf(tasks).join() : count(tasks.length, "task");

async function inBatches(tasks: Named[], send: (taskIds: string[]) => Promise<unknown>): Promise<void> {
  for (let start = 0; start < tasks.length; start += batchSize)
    await send(refsOf(tasks.slice(start, start + batchSize)));
}

/** Changes to a project's tasks. A refusal is shown as a toast, and takes the change back. */
export class TaskEdits {
  constructor(private readonly projectId: string) {}

  change(tasks: Card[], changes: Changes): void {
    const { projectId } = this;
    this.write(tasks, { fields: changes }, () =>
      inBatches(tasks, async (refs) => {
        const input = { projectId, taskIds: refs, ...inputOf(changes) };
        const [taskId = ""] = (await api("PATCH /api/projects/:projectId/tasks", input)).taskIds;
        const [task] = tasks;
        if (tasks.length === 1 && task && task.agentId !== changes.agentId) {
          await offerThread(projectId, { ...task, taskId }, changes);
        }
      }),
    );
  }

  place(task: Card, place: Place, changes: Changes): void {
    const { projectId } = this;
    this.write([task], { place, fields: changes }, async () => {
      const input = { projectId, taskId: task.refId, ...place, ...inputOf(changes) };
      await offerThread(
        projectId,
        await api("POST /api/projects/:projectId/tasks/:taskId/place", input),
        changes,
      );
    });
  }

  /** Adds the tag, or takes it off when they all have it. Their other tags are not sent, so none is lost. */
  toggleTag(tasks: Card[], tag: string): void {
    const removes = tasks.every(({ tags }) => tags?.includes(tag));
    const others = tasks[0]?.tags?.filter((other) => other !== tag) ?? [];
    const fields = tasks.length === 1 ? { tags: removes ? others : [...others, tag] } : {};
    const input = { projectId: this.projectId, [removes ? "removeTags" : "addTags"]: [tag] };
    this.write(tasks, { fields }, () =>
      inBatches(tasks, (taskIds) => api("PATCH /api/projects/:projectId/tasks", { ...input, taskIds })),
    );
  }

  archive(tasks: Named[], archived: boolean): void {
    const { projectId } = this;
    this.write(tasks, {}, async () => {
      await inBatches(tasks, (taskIds) =>
        api("POST /api/projects/:projectId/archive", { projectId, taskIds, archived }),
      );
      toast(`${describe(tasks)} ${archived ? "archived" : "taken out of the archive"}`, {
        label: "Undo",
        onSelect: () => this.archive(tasks, !archived),
      });
    });
  }

  delete(tasks: Named[], cascadeMode?: "keep_children"): void {
    const { projectId } = this;
    this.write(tasks, { isGone: true }, async () => {
      await api("POST /api/projects/:projectId/trash", { projectId, taskIds: refsOf(tasks), cascadeMode });
      toast(`${describe(tasks)} moved to the trash`, { label: "Undo", onSelect: () => this.restore(tasks) });
    });
  }

  restore(tasks: Named[]): void {
    const { projectId } = this;
    this.write(tasks, {}, async () => {
      await api("POST /api/projects/:projectId/trash/restore", { projectId, taskIds: refsOf(tasks) });
      toast(`${describe(tasks)} restored`);
    });
  }

  /** Ends once the open pages show all that was written so far. */
  refresh(): Promise<void> {
    const subject = `tasks/${this.projectId}`;
    return queryClient.invalidateQueries({
      predicate: ({ meta }) => (meta?.live as string[] | undefined)?.includes(subject) ?? false,
    });
  }

  private explain(error: ApiError): void {
    const taskId = error.details?.unprovenTask;
    if (!taskId) toast.error(error);
    else {
      import("#web/features/checks/unproven.tsx")
        .then(({ showUnproven }) => showUnproven(this.projectId, taskId))
        .catch(() => toast.error(error));
    }
  }

  /** Writes go out one after the other, so that quick keys reach the server in their order. */
  private write(tasks: Named[], shown: Omit<Pending, "refs">, send: () => Promise<void>): void {
    const edit = { ...shown, refs: new Set(refsOf(tasks)) };
    pending.set([...pending.get(), edit]);
    lastWrite = lastWrite.then(send).catch((error) => this.explain(error));
    void lastWrite
      .then(() => this.refresh())
      .then(() => pending.set(pending.get().filter((other) => other !== edit)));
  }
}

export function useTaskEdits(): TaskEdits {
  const { projectId } = useProject();
  return useMemo(() => new TaskEdits(projectId), [projectId]);
}
