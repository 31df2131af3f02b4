import type { Statement } from "bun:sqlite";
import type { Db } from "#db/database.ts";
import { once } from "#lib/once.ts";
import type { TaskLists } from "./lists.ts";
import { type State, type Status, statuses } from "./values.ts";

/** Some lists, states and statuses, each as a JSON array: the parameters of `inColumns`. */
export interface Columns {
  lists: string;
  states: string;
  statuses: string;
}

/** Both `tasks` and `task_counts` are indexed by these three, so neither is ever scanned. */
export const inColumns = `list_id IN (SELECT value FROM json_each($lists))
  AND state IN (SELECT value FROM json_each($states))
  AND status IN (SELECT value FROM json_each($statuses))`;

/** Selects and counts the board columns of a project. */
export class TaskColumns {
  private readonly sum = once(() => this.prepareSum("task_counts"));
  private readonly waitingSum = once(() => this.prepareSum("task_waiting_counts"));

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

  total(columns: Columns): number {
    return this.sum().get(columns)?.total ?? 0;
  }

  /** For columns of open tasks. */
  readyTotal(columns: Columns): number {
    return this.total(columns) - (this.waitingSum().get(columns)?.total ?? 0);
  }

  private prepareSum(table: string): Statement<{ total: number }, [Record<keyof Columns, string>]> {
    return this.db.$client.prepare(`SELECT ifnull(sum(count), 0) AS total FROM ${table} WHERE ${inColumns}`);
  }
}
