import type { Actor } from "#core/actor.ts";
import { Cursors } from "#core/cursor.ts";
import { type Page, pageOf } from "#core/page.ts";
import type { Db } from "#db/database.ts";
import type { Projects } from "#features/projects/projects.ts";
import type { Project } from "#features/projects/tables.ts";
import { once } from "#lib/once.ts";
import { openSql } from "./readiness.ts";
import type { SearchIndex } from "./search-index.ts";
import type { Task } from "./tables.ts";
import { refOf, type TaskBrief, type Tasks, taskPath } from "./tasks.ts";

/** A task as it is listed outside its project. */
export interface TaskLine extends TaskBrief, Pick<Task, "priority" | "dueDate" | "updatedAt"> {
  projectName: string;
  taskPath: string;
}

type Row = Pick<
  Task,
  "id" | "projectId" | "number" | "name" | "status" | "priority" | "dueDate" | "updatedAt"
>;

interface Deps {
  db: Db;
  projects: Projects;
  tasks: Tasks;
  searchIndex: SearchIndex;
}

const select = `SELECT id, project_id AS projectId, number, name, status, priority, due_date AS dueDate,
  updated_at AS updatedAt FROM tasks`;

/** Active tasks from all the projects that someone sees. */
export class TasksAcrossProjects {
  private readonly statements = once(() => ({
    bySeq: this.deps.db.$client.prepare<Row, [number]>(`${select} WHERE seq = ?`),
    owned: this.deps.db.$client.prepare<
      Row,
      [Record<string, string | number>]
    >(`${select} INDEXED BY tasks_owned
      WHERE assignee_id = $userId AND ${openSql("tasks")}
        AND project_id IN (SELECT value FROM json_each($projects)) AND (updated_at, id) < ($at, $id)
      ORDER BY updated_at DESC, id DESC LIMIT $limit + 0`),
    projectIds: this.deps.db.$client.prepare("SELECT id FROM projects"),
  }));

  constructor(private readonly deps: Deps) {}

  /** The open tasks that the actor owns, the last changed first. */
  owned(actor: Actor, limit: number, cursor?: string | null): Page<TaskLine> {
    const visible = this.visible(actor);
    const cursors = new Cursors("owned", actor.userId);
    const [at = "~", id = ""] = cursors.read(cursor)?.split(" ") ?? [];
    const projects = JSON.stringify([...visible.keys()]);
    const rows = this.statements().owned.all({ userId: actor.userId, projects, at, id, limit: limit + 1 });
    const lines = rows.map((row) => lineOf(row, visible));
    return pageOf(lines, limit, (last) => cursors.write(`${last.updatedAt} ${last.taskId}`));
  }

  /** The best matches, in the order of a project's own search. */
  search(actor: Actor, query: string, limit: number): TaskLine[] {
    const { tasks, searchIndex } = this.deps;
    const { bySeq, projectIds } = this.statements();
    const visible = this.visible(actor);
    if (visible.size === 0) return [];
    const ref = query.trim();
    const named = [...visible.values()].flatMap((project) => {
      const task = tasks.find(project, ref);
      return task && !task.deletedAt ? task.seq : [];
    });
    const hidden = (projectIds.values().flat() as string[]).filter((id) => !visible.has(id));
    const hits = searchIndex.searchProjects(query, [...visible.keys()], hidden, limit);
    const seqs = new Set([...named, ...hits.map(({ seq }) => seq)]);
    return [...seqs].slice(0, limit).map((seq) => lineOf(bySeq.get(seq) as Row, visible));
  }

  private visible(actor: Actor): Map<string, Project> {
    return new Map(this.deps.projects.list(actor).map((project) => [project.id, project]));
  }
}

function lineOf({ id, projectId, number, ...fields }: Row, projects: Map<string, Project>): TaskLine {
  const project = projects.get(projectId) as Project;
  const refId = refOf(project, { number });
  return { taskId: id, refId, ...fields, projectName: project.name, taskPath: taskPath(project, { number }) };
}
