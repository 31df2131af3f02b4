import type { Db } from "#db/database.ts";
import { once } from "#lib/once.ts";
import type { Task } from "./tables.ts";
import { closedStatuses } from "./values.ts";
import type { Written } from "./writer.ts";

/** Only an open task holds up another: one that is closed, archived or deleted does not. */
export function isOpen({ state, status }: Pick<Task, "state" | "status">): boolean {
  return state === "active" && !closedStatuses.includes(status);
}

/** `isOpen` of a row in SQL, in the words of the indexes that rely on it. */
export const openSql = (row: string): string =>
  `${row}.state = 'active' AND ${row}.status NOT IN ('${closedStatuses.join("', '")}')`;

export const readySql = `${openSql("tasks")} AND NOT is_blocked AND NOT has_open_subtasks`;

/** The open blockers of a row of `tasks`. */
export const openBlockers = `FROM task_dependencies CROSS JOIN tasks AS other ON other.seq = blocker
  WHERE task = tasks.seq AND ${openSql("other")}`;

const blockedSql = `(${openSql("tasks")} AND (EXISTS (SELECT 1 ${openBlockers})
  OR EXISTS (SELECT 1 FROM tasks AS parent WHERE parent.id = tasks.parent_id AND parent.is_blocked)))`;

const openSubtasksSql = `EXISTS (SELECT 1 FROM tasks AS child WHERE child.parent_id = tasks.id AND ${openSql("child")})`;

const given = "(SELECT value FROM json_each(?))";

/**
 * Keeps two columns, so that a read never walks the dependencies. A task is blocked while it is open
 * and has an open blocker or a blocked parent; it is ready when it is neither blocked nor has open subtasks.
 */
export class Readiness {
  private readonly statements = once(() => {
    const prepare = (sql: string) => this.db.$client.prepare<unknown, [string]>(sql);
    return {
      dependents: prepare(`SELECT task FROM task_dependencies WHERE blocker IN ${given}`),
      children: prepare(`SELECT seq FROM tasks WHERE parent_id IN ${given}`),
      flipBlocked: prepare(
        `UPDATE tasks SET is_blocked = NOT is_blocked WHERE seq IN ${given} AND is_blocked != ${blockedSql} RETURNING id`,
      ),
      flipParents: prepare(`UPDATE tasks SET has_open_subtasks = NOT has_open_subtasks
        WHERE id IN ${given} AND has_open_subtasks != ${openSubtasksSql}`),
    };
  });

  constructor(private readonly db: Db) {}

  /** Follows up the writes of one transaction. */
  follow(written: Written[]): void {
    const [turned, stale, parents]: [number[], number[], string[]] = [[], [], []];
    for (const { task, before, hasNewBlockers } of written) {
      const hasTurned = before !== undefined && isOpen(before) !== isOpen(task);
      const hasMoved = (before?.parentId ?? null) !== task.parentId;
      if (hasTurned) turned.push(task.seq);
      if (hasTurned || hasMoved || hasNewBlockers) stale.push(task.seq);
      if (hasTurned || hasMoved)
        parents.push(...[before?.parentId, task.parentId].filter((id) => id != null));
    }
    if (stale.length > 0) this.refresh([...stale, ...this.column<number>("dependents", turned)], parents);
  }

  /** Works out anew whether these tasks and those below them are blocked, and these parents have open subtasks. */
  refresh(seqs: number[], parentIds: string[]): void {
    this.column("flipParents", parentIds);
    for (let level = seqs; level.length > 0;)
      level = this.column("children", this.column("flipBlocked", level));
  }

  private column<T>(statement: keyof ReturnType<Readiness["statements"]>, values: unknown[]): T[] {
    return values.length > 0
      ? ((this.statements()[statement].values(JSON.stringify(values)) ?? []).flat() as T[])
      : [];
  }
}
