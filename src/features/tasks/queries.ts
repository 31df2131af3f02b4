import { Cursors } from "#core/cursor.ts";
import { pageOf } from "#core/page.ts";
import type { Db } from "#db/database.ts";
import type { ProjectAgents } from "#features/project-agents/project-agents.ts";
import { restorePeriod } from "#features/projects/project-settings.ts";
import type { Project } from "#features/projects/tables.ts";
import type { Users } from "#features/users/users.ts";
import { once } from "#lib/once.ts";
import { fromNow } from "#lib/time.ts";
import type { Found, TaskColumns } from "./columns.ts";
import type { TaskLists } from "./lists.ts";
import type { Facets, Hit, SearchIndex } from "./search-index.ts";
import type { TaskSummaries, TaskSummary } from "./summaries.ts";
import type { ProjectAccess, Tasks } from "./tasks.ts";
import { closedStatuses, type State, type Status } from "./values.ts";

export interface TaskPage {
  tasks: TaskSummary[];
  cursor: string | null;
}

interface Paging {
  limit: number;
  cursor?: string | null;
}

interface ListQuery extends Paging {
  includeArchived: boolean;
  includeLinks: boolean;
  ready: boolean;
  statuses?: Status[];
  listId?: string;
}

interface SearchQuery extends Paging {
  query: string;
  archiveMode: "active" | "archived";
  listId?: string;
  filters?: { status?: Status; assigneeId?: string | null; delegatedToAgentId?: string | null };
}

interface Deps {
  db: Db;
  users: Users;
  projectAgents: ProjectAgents;
  tasks: Tasks;
  taskLists: TaskLists;
  taskColumns: TaskColumns;
  taskSummaries: TaskSummaries;
  searchIndex: SearchIndex;
}

const batchSize = 64;

/** Pages of a project's tasks. Each costs the same however many tasks there are. */
export class TaskQueries {
  private readonly deleted = once(() =>
    this.deps.db.$client.prepare<Found, [Record<string, string | number>]>(`
      SELECT seq, deleted_at || ' ' || id AS position FROM tasks
      WHERE project_id = $projectId AND deleted_at > $oldest AND (deleted_at, id) < ($at, $id) AND deleted_with = id
      ORDER BY deleted_at DESC, id DESC LIMIT $limit + 0`),
  );

  constructor(private readonly deps: Deps) {}

  /** In board order. */
  list(project: Project, query: ListQuery): TaskPage & { total: number } {
    const { taskColumns } = this.deps;
    const { includeArchived, listId, ready } = query;
    const statuses = ready
      ? (query.statuses ?? ["To Do"]).filter((status) => !closedStatuses.includes(status))
      : query.statuses;
    const states: State[] = includeArchived && !ready ? ["active", "archived"] : ["active"];
    const columns = taskColumns.select(project.id, states, { listId, statuses });
    const cursors = new Cursors(ready ? "ready" : "list", project.id, includeArchived, listId, statuses);
    const after = cursors.read(query.cursor) ?? "";
    const found = taskColumns.after(columns, after, query.limit + 1, ready);
    const total = ready ? taskColumns.readyTotal(columns) : taskColumns.total(columns);
    return { ...this.page(project, found, query, cursors), total };
  }

  search(access: ProjectAccess, query: SearchQuery): TaskPage {
    const { project } = access;
    const facets = this.facets(access, query);
    const cursors = new Cursors("search", query.query, facets);
    const [tier, seq] = cursors.read(query.cursor)?.split("-").map(Number) ?? [];
    const after = seq === undefined ? undefined : ({ tier, seq } as Hit);

    // The task that a query names by its ref comes before those that mention it.
    const named = this.deps.tasks.find(project, query.query.trim());
    const fits = Object.entries(facets).every(
      ([field, value]) => value === undefined || named?.[field as keyof Facets] === value,
    );
    const first =
      named && fits && !after ? [{ seq: named.seq, position: `0-${Number.MAX_SAFE_INTEGER}` }] : [];
    const found = this.deps.searchIndex
      .search(query.query, facets, after, query.limit + 2)
      .filter((hit) => hit.seq !== named?.seq)
      .map((hit) => ({ seq: hit.seq, position: `${hit.tier}-${hit.seq}` }));
    return this.page(project, [...first, ...found], query, cursors);
  }

  /** What can be restored, latest first. Subtasks that went with their parent are not listed. */
  trash(project: Project, query: Paging): TaskPage {
    const cursors = new Cursors("trash", project.id);
    const [at = "~", id = ""] = cursors.read(query.cursor)?.split(" ") ?? [];
    const bounds = { oldest: fromNow(-restorePeriod), at, id, limit: query.limit + 1 };
    return this.page(project, this.deleted().all({ projectId: project.id, ...bounds }), query, cursors);
  }

  /** Null asks for tasks with no owner or agent. A name that means nobody matches nothing. */
  private facets({ actor, project }: ProjectAccess, { archiveMode, listId, filters }: SearchQuery): Facets {
    const { users, projectAgents, taskLists } = this.deps;
    const { status, assigneeId: owner, delegatedToAgentId: agent } = filters ?? {};
    return {
      projectId: project.id,
      state: archiveMode,
      listId: listId && taskLists.require(project.id, listId).id,
      status,
      assigneeId: owner && (owner.toLowerCase() === "me" ? actor.userId : (users.byName(owner)?.id ?? owner)),
      agentId: agent && projectAgents.requireIn(project.id, agent).id,
    };
  }

  private page(
    project: Project,
    found: Found[],
    query: Paging & { includeLinks?: boolean },
    cursors: Cursors,
  ): TaskPage {
    const { taskSummaries } = this.deps;
    const positions = new Map<TaskSummary, string>();
    // A page is often full in size long before its limit, so tasks are read only as it takes them.
    function* summaries(): Generator<TaskSummary> {
      for (let start = 0; start < found.length; start += batchSize) {
        const batch = found.slice(start, start + batchSize);
        const read = taskSummaries.of(
          project,
          batch.map(({ seq }) => seq),
          query,
        );
        for (const [index, summary] of read.entries())
          positions.set(summary, (batch[index] as Found).position);
        yield* read;
      }
    }
    const { items, cursor } = pageOf(summaries(), query.limit, (last) =>
      cursors.write(String(positions.get(last))),
    );
    return { tasks: items, cursor };
  }
}
