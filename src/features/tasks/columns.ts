import type { Statement } from "bun:sqlite";
import type { Db } from "#db/database.ts";
import { once } from "#lib/once.ts";
import type { TaskLists } from "./lists.ts";
import { readySql } from "./readiness.ts";
import { type State, type Status, statuses } from "./values.ts";

/** Some lists, states and statuses, each as a JSON array: the parameters of `inColumns`. */
export interface Columns {
  lists: string;
  states: string;
  statuses: string;
}

/** Both `tasks` and `task_counts` are indexed by these three, so neither is ever scanned. */
const inColumns = `list_id IN (SELECT value FROM json_each($lists))
  AND state IN (SELECT value FROM json_each($states))
  AND status IN (SELECT value FROM json_each($statuses))`;

/** A task on a page, and where the next page starts if this one ends with it. */
export interface Found {
  seq: number;
  position: string;
}

/** Selects, reads and counts the board columns of a project. */
export class TaskColumns {
  private readonly sum = once(() => this.prepareSum("task_counts"));
  private readonly waitingSum = once(() => this.prepareSum("task_waiting_counts"));

  private readonly sums = once(() =>
    this.db.$client.prepare(
      `SELECT status, sum(count) FROM task_counts WHERE ${inColumns} AND count GROUP BY status`,
    ),
  );

  private readonly walks = once(() => {
    // SQLite leaves each column as soon as its ranks are past the page.
    const prepare = (index: string, test: string) =>
      this.db.$client.prepare<Found, [Record<string, string | number>]>(`SELECT seq, rank AS position
        FROM tasks INDEXED BY ${index} WHERE ${inColumns} AND ${test} AND rank > $rank ORDER BY rank LIMIT $limit + 0`);
    return { all: prepare("tasks_column", "true"), ready: prepare("tasks_ready", readySql) };
  });

  constructor(
    private readonly db: Db,
    private readonly taskLists: TaskLists,
  ) {}

  select(projectId: string, states: State[], only: { listId?: string; statuses?: Status[] }): Columns {
    const lists = only.listId
      ? [this.taskLists.require(projectId, only.listId)]
      : this.taskLists.all(projectId);
    return {
      lists: JSON.stringify(lists.map(({ id }) => id)),
      states: JSON.stringify(states),
      statuses: JSON.stringify(only.statuses ?? statuses),
    };
  }

  /** The tasks past a rank, in board order. */
  after(columns: Columns, rank: string, limit: number, onlyReady: boolean): Found[] {
    return this.walks()[onlyReady ? "ready" : "all"].all({ ...columns, rank, limit });
  }

  total(columns: Columns): number {
    return this.sum().get(columns)?.total ?? 0;
  }

  /** Only the statuses that have tasks. */
  totals(columns: Columns): Partial<Record<Status, number>> {
    return Object.fromEntries(this.sums().values({ ...columns }));
  }

  /** For columns of open tasks. */
  readyTotal(columns: Columns): number {
    return this.total(columns) - (this.waitingSum().get(columns)?.total ?? 0);
  }

  private prepareSum(table: string): Statement<{ total: number }, [Record<keyof Columns, string>]> {
    return this.db.$client.prepare(`SELECT ifnull(sum(count), 0) AS total FROM ${table} WHERE ${inColumns}`);
  }
}
