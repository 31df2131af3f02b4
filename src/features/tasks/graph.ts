import type { Db } from "#db/database.ts";
import { once } from "#lib/once.ts";
import { type Dependency, dependencyView, type Linked, linkedColumns } from "./dependencies.ts";
import { refOf, type TaskAccess } from "./tasks.ts";

export interface GraphNode extends Dependency {
  isBlocked: boolean;
  /** It is neither the task nor below it. */
  isOutside: boolean;
  /** The refs of its blockers in the graph. */
  blockedBy: string[];
}

export interface Graph {
  /** Oldest first. */
  nodes: GraphNode[];
  /** Set when there are more dependencies than a graph shows. */
  truncated?: true;
}

/** More than anyone can read in one picture. */
const most = { nodes: 100, edges: 200, tasks: 2000 };

const familySql = `
  WITH RECURSIVE family (seq, id) AS (
    SELECT $seq, $id
    UNION ALL
    SELECT tasks.seq, tasks.id FROM family JOIN tasks ON parent_id = family.id AND state = $state LIMIT ${most.tasks + 1}
  ) SELECT seq FROM family`;

const edgesFrom = (near: string, far: string): string => `
  SELECT task, blocker FROM json_each(?1) CROSS JOIN task_dependencies ON ${near} = value
  CROSS JOIN tasks ON seq = ${far} AND state != 'deleted'`;

/** The dependencies of a task and of all below it. */
export class TaskGraphs {
  private readonly statements = once(() => ({
    family: this.db.$client.prepare(familySql),
    // An edge with both ends in the family comes twice.
    edges: this.db.$client.prepare<{ task: number; blocker: number }, [string]>(
      `${edgesFrom("task", "blocker")} UNION ALL ${edgesFrom("blocker", "task")} LIMIT ${2 * most.edges + 1}`,
    ),
    nodes: this.db.$client.prepare<Linked & { isBlocked: number }, [string]>(
      `SELECT ${linkedColumns}, is_blocked AS isBlocked FROM tasks WHERE seq IN (SELECT value FROM json_each(?))`,
    ),
  }));

  constructor(private readonly db: Db) {}

  of({ project, task }: TaskAccess): Graph {
    const { family, edges, nodes } = this.statements();
    const inside = new Set(family.values({ seq: task.seq, id: task.id, state: task.state }).flat());
    const all = new Map(
      edges.all(JSON.stringify([...inside])).map((edge) => [`${edge.task} ${edge.blocker}`, edge]),
    );

    const seqs = new Set<number>();
    const shown = [...all.values()].slice(0, most.edges).filter((edge) => {
      const added = [edge.task, edge.blocker].filter((seq) => !seqs.has(seq));
      if (seqs.size + added.length > most.nodes) return false;
      for (const seq of added) seqs.add(seq);
      return true;
    });
    const rows = nodes.all(JSON.stringify([...seqs]));
    const refs = new Map(rows.map((row) => [row.seq, refOf(project, row)]));
    return {
      nodes: rows.map((row) => ({
        ...dependencyView(project, row),
        isBlocked: row.isBlocked === 1,
        isOutside: !inside.has(row.seq),
        blockedBy: shown
          .filter((edge) => edge.task === row.seq)
          .map((edge) => refs.get(edge.blocker) as string),
      })),
      truncated: shown.length < all.size || inside.size > most.tasks || undefined,
    };
  }
}
