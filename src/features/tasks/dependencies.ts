import { conflict, invalid, notFound } from "#core/errors.ts";
import type { Db } from "#db/database.ts";
import type { Project } from "#features/projects/tables.ts";
import { once } from "#lib/once.ts";
import { cycleThrough, describeCycle } from "./cycles.ts";
import { isOpen } from "./readiness.ts";
import type { Task } from "./tables.ts";
import { refOf, type TaskBrief, type Tasks } from "./tasks.ts";
import { limits } from "./values.ts";

export interface Dependency extends TaskBrief {
  /** False once it is closed or archived. */
  isOpen: boolean;
}

export interface TaskDependencyViews {
  blockedBy: Dependency[];
  blocks: Dependency[];
  /** The nearest task above this one whose own blockers hold it up. */
  blockedThrough?: TaskBrief;
}

export type Linked = Pick<Task, "seq" | "id" | "number" | "name" | "status" | "state">;

export const linkedColumns = "seq, id, number, name, status, state";

export function dependencyView(project: Project, task: Linked): Dependency {
  const { id, name, status } = task;
  return { taskId: id, refId: refOf(project, task), name, status, isOpen: isOpen(task) };
}

// As in ranks.ts, a `+` keeps SQLite from planning at every call.
const across = (from: string, to: string): string =>
  `FROM task_dependencies CROSS JOIN tasks ON seq = ${to} WHERE ${from} = +? AND state != 'deleted'`;

const relatives = (link: string): string =>
  `SELECT other.seq FROM tasks CROSS JOIN tasks AS other ON ${link} WHERE tasks.seq = +? AND other.state != 'deleted'`;

/**
 * Which tasks block which. Both are always in one project, so whoever sees one sees the other. A task in
 * the trash keeps its dependencies, unseen, for when it is restored.
 */
export class TaskDependencies {
  private readonly statements = once(() => {
    const prepare = <Row>(sql: string) => this.db.$client.prepare<Row, number[]>(sql);
    const related = (sql: string): ((seq: number) => number[]) => {
      const statement = prepare<{ seq: number }>(sql);
      return (seq) => statement.all(seq).map((row) => row.seq);
    };
    return {
      blockers: prepare<Linked>(`SELECT ${linkedColumns} ${across("task", "blocker")} ORDER BY blocker`),
      dependents: prepare<Linked>(`SELECT ${linkedColumns} ${across("blocker", "task")} ORDER BY task`),
      dependentCount: prepare<{ count: number }>(`SELECT count(*) AS count ${across("blocker", "task")}`),
      number: prepare<Pick<Task, "number">>("SELECT number FROM tasks WHERE seq = ?"),
      add: prepare("INSERT INTO task_dependencies (task, blocker) VALUES (?, ?)"),
      remove: prepare("DELETE FROM task_dependencies WHERE task = ? AND blocker = ?"),
      relations: {
        blockers: related(`SELECT seq ${across("task", "blocker")}`),
        dependents: related(`SELECT seq ${across("blocker", "task")}`),
        parent: related(relatives("other.id = tasks.parent_id")),
        children: related(relatives("other.parent_id = tasks.id")),
      },
    };
  });

  constructor(
    private readonly db: Db,
    private readonly tasks: Tasks,
  ) {}

  /** Oldest first. */
  blockersOf(task: Task): Linked[] {
    return this.statements().blockers.all(task.seq);
  }

  views(project: Project, task: Task, isBlocked: boolean): TaskDependencyViews {
    const view = (other: Linked): Dependency => dependencyView(project, other);
    const above = isBlocked ? this.tasks.ancestors(task) : [];
    // A closed parent passes nothing on.
    const through = above.find((one) => !isOpen(one) || this.blockersOf(one).some(isOpen));
    return {
      blockedBy: this.blockersOf(task).map(view),
      blocks: this.statements().dependents.all(task.seq).map(view),
      blockedThrough: through && isOpen(through) ? this.tasks.brief(through.id) : undefined,
    };
  }

  /** The tasks that a caller's `blockedBy` names. */
  require(project: Project, refs: string[]): Task[] {
    const missing = refs.find((ref) => this.tasks.find(project, ref)?.deletedAt !== null);
    if (missing) {
      throw notFound(
        `blockedBy: there is no task "${missing}" in the project ${project.key}; a blocker is in its task's project`,
      );
    }
    return this.tasks.requireAll(project, refs);
  }

  /** Whether `blockers` are other than the task's. */
  differ(task: Task, blockers: Linked[]): boolean {
    return seqsOf(this.blockersOf(task)).symmetricDifference(seqsOf(blockers)).size > 0;
  }

  /** For `TaskWriter`. Gives the refs of the blockers before and after, for the history. */
  replace(project: Project, task: Task, blockers: Linked[]): [from: string | null, to: string | null] {
    const { add, remove, dependentCount } = this.statements();
    const old = this.blockersOf(task);
    const had = seqsOf(old);
    for (const seq of had.difference(seqsOf(blockers))) remove.run(task.seq, seq);
    for (const blocker of blockers.filter(({ seq }) => !had.has(seq))) {
      if (Number(dependentCount.get(blocker.seq)?.count) >= limits.dependents) {
        throw conflict(
          `${refOf(project, blocker)} already blocks ${limits.dependents} tasks, the most that a task can`,
        );
      }
      add.run(task.seq, blocker.seq);
    }
    return [
      refsOf(project, old),
      refsOf(
        project,
        blockers.toSorted((a, b) => a.seq - b.seq),
      ),
    ];
  }

  /** After these tasks got new blockers or parents, or came out of the trash. */
  requireNoCycle(project: Project, changed: Task[]): void {
    if (changed.length === 0) return;
    const { relations, number } = this.statements();
    const cycle = cycleThrough([...seqsOf(changed)], relations);
    if (!cycle) return;
    const named = describeCycle(cycle, (seq) => refOf(project, number.get(seq) as Task));
    throw invalid(`that would be a cycle: ${named}`);
  }
}

export function refsOf(project: Project, tasks: Linked[]): string | null {
  return tasks.map((task) => refOf(project, task)).join(", ") || null;
}

function seqsOf(tasks: Linked[]): Set<number> {
  return new Set(tasks.map(({ seq }) => seq));
}
