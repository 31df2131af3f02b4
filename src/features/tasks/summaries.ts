import { and, eq, getTableColumns, sql } from "drizzle-orm";
import { listBudget, pageOf } from "#core/page.ts";
import type { Db } from "#db/database.ts";
import type { ProjectAgents } from "#features/project-agents/project-agents.ts";
import type { Project } from "#features/projects/tables.ts";
import type { Users } from "#features/users/users.ts";
import { once } from "#lib/once.ts";
import type { TaskLabels } from "./labels.ts";
import { type ExternalLink, type Label, type Task, tasks } from "./tables.ts";
import { refOf, type TaskBrief } from "./tasks.ts";
import type { Priority } from "./values.ts";

export interface LabelView {
  _id: string;
  name: string;
  color: string;
}

/** A task without its long parts, as lists show it. */
export interface TaskSummary extends TaskBrief {
  priority: Priority;
  taskTypeKey: string;
  listId: string;
  parentId: string | null;
  label: LabelView | null;
  tags: string[];
  dueDate: string | null;
  assignee: { userId: string; name: string } | null;
  delegatedToAgent: { projectAgentId: string; name: string; color: string } | null;
  subtaskCount: number;
  /** It is open, and it or a task above it has an open blocker. */
  isBlocked?: true;
  version: number;
  updatedAt: string;
  archivedAt?: string;
  deletedAt?: string;
  externalLinks?: ExternalLink[];
  /** Set when not all of them fit a list; `get_task` has the rest. */
  linksTruncated?: true;
}

interface Deps {
  db: Db;
  users: Users;
  projectAgents: ProjectAgents;
  taskLabels: TaskLabels;
}

export function labelView({ id, name, color }: Label): LabelView {
  return { _id: id, name, color };
}

/** The subtasks that show under a row of `tasks`: an active task hides its archived ones. */
export const shownSubtasks =
  "FROM tasks AS child WHERE child.parent_id = tasks.id AND child.state = tasks.state";

type Row = Omit<
  Task,
  "description" | "importKey" | "deletedWith" | "createdBy" | "createdAt" | "closedAt"
> & {
  subtaskCount: number;
};

export class TaskSummaries {
  private readonly queries = once(() => {
    const { description, importKey, deletedWith, createdBy, createdAt, closedAt, ...columns } =
      getTableColumns(tasks);
    const subtaskCount = sql<number>`(SELECT count(*) ${sql.raw(shownSubtasks)})`;
    const select = () => this.deps.db.select({ ...columns, subtaskCount }).from(tasks);
    const below = and(eq(tasks.parentId, sql.placeholder("id")), eq(tasks.state, sql.placeholder("state")));
    return {
      bySeqs: select()
        .where(sql`seq IN (SELECT value FROM json_each(${sql.placeholder("seqs")}))`)
        .prepare(),
      subtasks: select().where(below).orderBy(tasks.rank).prepare(),
    };
  });

  constructor(private readonly deps: Deps) {}

  /** In the order given. */
  of(project: Project, seqs: number[], { includeLinks = false } = {}): TaskSummary[] {
    const rows = new Map(
      this.queries()
        .bySeqs.all({ seqs: JSON.stringify(seqs) })
        .map((row) => [row.seq, row]),
    );
    return this.present(
      project,
      seqs.map((seq) => rows.get(seq) as Row),
      includeLinks,
    );
  }

  one(project: Project, task: Task): TaskSummary {
    return this.of(project, [task.seq])[0] as TaskSummary;
  }

  subtasks(project: Project, task: Task): TaskSummary[] {
    return this.present(project, this.queries().subtasks.all(task), false);
  }

  private present(project: Project, rows: Row[], includeLinks: boolean): TaskSummary[] {
    const { users, projectAgents, taskLabels } = this.deps;
    const labels = once(
      () => new Map(taskLabels.all(project.id).map((label) => [label.id, labelView(label)])),
    );
    return rows.map((row) => {
      const agent = row.agentId ? projectAgents.byId(row.agentId) : undefined;
      return {
        taskId: row.id,
        refId: refOf(project, row),
        name: row.name,
        status: row.status,
        priority: row.priority,
        taskTypeKey: row.typeKey,
        listId: row.listId,
        parentId: row.parentId,
        label: (row.labelId && labels().get(row.labelId)) || null,
        tags: row.tags,
        dueDate: row.dueDate,
        assignee: row.assigneeId ? { userId: row.assigneeId, name: users.nameOf(row.assigneeId) } : null,
        delegatedToAgent: agent
          ? { projectAgentId: agent.id, name: agent.name, color: agent.appearance.color }
          : null,
        subtaskCount: row.subtaskCount,
        isBlocked: row.isBlocked || undefined,
        version: row.version,
        updatedAt: row.updatedAt,
        archivedAt: row.archivedAt ?? undefined,
        deletedAt: row.deletedAt ?? undefined,
        ...(includeLinks && linksOf(row)),
      };
    });
  }
}

/** Half of a list is room for the rest of any summary, even one whose every character needs an escape. */
function linksOf({ links }: Row): Pick<TaskSummary, "externalLinks" | "linksTruncated"> {
  const { items, cursor } = pageOf(links, links.length, ({ id }) => id, listBudget / 2);
  return { externalLinks: items, linksTruncated: cursor ? true : undefined };
}
