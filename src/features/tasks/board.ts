import { Cursors } from "#core/cursor.ts";
import type { Db } from "#db/database.ts";
import type { Users } from "#features/users/users.ts";
import { once } from "#lib/once.ts";
import type { TaskColumns } from "./columns.ts";
import type { TaskLabels } from "./labels.ts";
import type { TaskLists } from "./lists.ts";
import { openBlockers, readySql } from "./readiness.ts";
import type { SearchIndex } from "./search-index.ts";
import { shownSubtasks } from "./summaries.ts";
import type { ProjectAccess, Tasks } from "./tasks.ts";
import { closedStatuses, type Priority, type Status } from "./values.ts";

/** A task as a board draws it. What is empty is left out; every operation takes `refId` for an ID. */
export interface Card {
  refId: string;
  name: string;
  status: Status;
  priority: Priority;
  taskTypeKey: string;
  /** The list's ref. */
  list: string;
  /** The label's name. */
  label?: string;
  /** The owner's name. */
  assignee?: string;
  agentId?: string;
  dueDate?: string;
  tags?: string[];
  /** The parent's ref. */
  parent?: string;
  subtasks?: [closed: number, all: number];
  /** On a blocked task: the refs of its open blockers; none when it is a task above it that has them. */
  blockedBy?: string[];
}

/** Within one filter any value matches, and `none` stands for an empty field. */
export interface BoardQuery {
  listId?: string;
  archived: boolean;
  query?: string;
  topLevel: boolean;
  statuses?: Status[];
  priorities?: Priority[];
  types?: string[];
  labels?: string[];
  assignees?: string[];
  agents?: string[];
  tags?: string[];
  dueBy?: string;
  readiness?: "ready" | "blocked";
  limit: number;
  cursor?: string | null;
}

export interface BoardPage {
  cards: Card[];
  /** The tasks in the chosen list and statuses, before the other filters. */
  total: number;
  /** The same by status. */
  totals: Partial<Record<Status, number>>;
  cursor: string | null;
}

interface Deps {
  db: Db;
  users: Users;
  tasks: Tasks;
  taskLists: TaskLists;
  taskLabels: TaskLabels;
  taskColumns: TaskColumns;
  searchIndex: SearchIndex;
}

const anyOf = (column: string, values: string): string =>
  `($${values} IS NULL OR ifnull(${column}, 'none') IN (SELECT value FROM json_each($${values})))`;

export const mostCards = 500;
const mostLookedAt = 2000;

const cardsSql = `
  WITH page AS MATERIALIZED (SELECT value AS seq FROM json_each($seqs))
  SELECT seq, number, name, status, priority, type_key, agent_id, due_date, nullif(tags, '[]'), assignee_id,
    list_id, label_id,
    iif(parent_id IS NULL, NULL, (SELECT number FROM tasks AS parent WHERE parent.id = tasks.parent_id)),
    (SELECT '[' || sum(child.status IN ('${closedStatuses.join("', '")}')) || ',' || count(*) || ']' ${shownSubtasks}),
    iif(is_blocked, (SELECT json_group_array(other.number) ${openBlockers}), NULL)
  FROM tasks NOT INDEXED WHERE seq IN page AND state = $state
    AND ${anyOf("priority", "priorities")} AND ${anyOf("type_key", "types")} AND ${anyOf("label_id", "labels")}
    AND ${anyOf("assignee_id", "assignees")} AND ${anyOf("agent_id", "agents")}
    AND ($tags IS NULL OR EXISTS (
      SELECT 1 FROM json_each(tasks.tags) WHERE lower(value) IN (SELECT lower(value) FROM json_each($tags))
    ))
    AND ($dueBy IS NULL OR due_date <= $dueBy)
    AND ($readiness IS NULL OR iif($readiness = 'blocked', is_blocked, status = 'To Do' AND ${readySql}))
    AND (NOT $topLevel OR parent_id IS NULL)
    AND ($query IS NULL OR seq = $named OR $words IS NOT NULL AND +seq IN (
      SELECT rowid FROM task_search WHERE words MATCH $words AND +rowid IN page
        AND rowid BETWEEN (SELECT min(seq) FROM page) AND (SELECT max(seq) FROM page)
    ))
  ORDER BY rank LIMIT $limit + 0`;

type Row = [
  seq: number,
  number: number,
  name: string,
  status: Status,
  priority: Priority,
  typeKey: string,
  agentId: string | null,
  dueDate: string | null,
  tags: string | null,
  assigneeId: string | null,
  listId: string,
  labelId: string | null,
  parent: number | null,
  subtasks: string | null,
  blockers: string | null,
];

/**
 * Cards in board order. A page stops looking after 2,000 tasks, which bounds its time whatever
 * the filters. So a page may be short, even empty, and still have a cursor.
 */
export class Board {
  private readonly select = once(() => this.deps.db.$client.prepare(cardsSql));

  constructor(private readonly deps: Deps) {}

  read(access: ProjectAccess, query: BoardQuery): BoardPage {
    const { project } = access;
    const { taskColumns } = this.deps;
    const state = query.archived ? "archived" : "active";
    const columns = taskColumns.select(project.id, [state], query);
    const counts = { total: taskColumns.total(columns), totals: taskColumns.totals(columns) };
    const filters = { ...this.filters(access, query), state };
    // A position is a rank, so a cursor of the whole board also carries on in one of its columns.
    const cursors = new Cursors("board", project.id, state);
    let after: string | null = cursors.read(query.cursor) ?? "";

    const limit = Math.min(query.limit, mostCards);
    const rows: Row[] = [];
    // Without filters the first slice fills the page.
    for (const size of [limit, mostLookedAt - limit]) {
      if (after === null || rows.length === limit) break;
      const ahead = taskColumns.after(columns, after, size + 1, query.readiness === "ready");
      const slice = ahead.slice(0, size);
      const seqs = JSON.stringify(slice.map(({ seq }) => seq));
      rows.push(...(this.select().values({ ...filters, seqs, limit: limit - rows.length }) as Row[]));
      const last = rows.length === limit ? slice.find(({ seq }) => seq === rows.at(-1)?.[0]) : slice.at(-1);
      after = last && last !== ahead.at(-1) ? last.position : null;
    }
    return {
      cards: this.cards(access, rows),
      ...counts,
      cursor: after === null ? null : cursors.write(after),
    };
  }

  private filters(
    { actor, project }: ProjectAccess,
    query: BoardQuery,
  ): Record<string, string | number | null> {
    const { users, tasks, taskLabels, searchIndex } = this.deps;
    const json = (values: string[] | undefined, idOf = (value: string): string => value): string | null =>
      values ? JSON.stringify(values.map((value) => (value === "none" ? value : idOf(value)))) : null;
    const text = query.query?.trim() || null;
    return {
      priorities: json(query.priorities),
      types: json(query.types),
      labels: json(query.labels, (label) => taskLabels.require(project.id, label).id),
      assignees: json(query.assignees, (user) =>
        user === "me" ? actor.userId : (users.byName(user)?.id ?? user),
      ),
      agents: json(query.agents),
      tags: json(query.tags),
      dueBy: query.dueBy ?? null,
      readiness: query.readiness ?? null,
      topLevel: Number(query.topLevel),
      query: text,
      named: (text && tasks.find(project, text)?.seq) ?? null,
      words: (text && searchIndex.matchExpression(text)) ?? null,
    };
  }

  private cards({ project }: ProjectAccess, rows: Row[]): Card[] {
    const { users, taskLists, taskLabels } = this.deps;
    const listRefs = new Map(taskLists.all(project.id).map(({ id, ref }) => [id, ref]));
    const labelNames = new Map(taskLabels.all(project.id).map(({ id, name }) => [id, name]));
    return rows.map(
      ([
        ,
        number,
        name,
        status,
        priority,
        taskTypeKey,
        agentId,
        dueDate,
        tags,
        owner,
        listId,
        labelId,
        parent,
        subtasks,
        blockers,
      ]) => ({
        refId: `${project.key}-${number}`,
        name,
        status,
        priority,
        taskTypeKey,
        list: listRefs.get(listId) as string,
        label: labelId ? labelNames.get(labelId) : undefined,
        assignee: owner ? users.nameOf(owner) : undefined,
        agentId: agentId ?? undefined,
        dueDate: dueDate ?? undefined,
        tags: tags ? JSON.parse(tags) : undefined,
        parent: parent ? `${project.key}-${parent}` : undefined,
        subtasks: subtasks ? JSON.parse(subtasks) : undefined,
        blockedBy: blockers ? JSON.parse(blockers).map((one: number) => `${project.key}-${one}`) : undefined,
      }),
    );
  }
}
