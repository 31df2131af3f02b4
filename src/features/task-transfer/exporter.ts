import { setImmediate as nextTurn } from "node:timers/promises";
import { and, eq, gt, isNull, lte, max, sql } from "drizzle-orm";
import { download } from "#core/download.ts";
import type { CheckServices } from "#features/checks/index.ts";
import type { DocumentServices } from "#features/documents/index.ts";
import type { Project } from "#features/projects/tables.ts";
import type { CommentView } from "#features/tasks/comments.ts";
import { refsOf } from "#features/tasks/dependencies.ts";
import type { TaskDeps, TaskServices } from "#features/tasks/index.ts";
import { labelView } from "#features/tasks/summaries.ts";
import { type Task, tasks } from "#features/tasks/tables.ts";
import type { ProjectAccess, TaskAccess } from "#features/tasks/tasks.ts";
import { formulaStart } from "./formulas.ts";

export const exportFormats = ["csv", "json"] as const;

const sliceSize = 100;

/** A project's tasks, active and archived, streamed in the order of their refs. */
export class TaskExporter {
  constructor(private readonly deps: TaskDeps & TaskServices & CheckServices & DocumentServices) {}

  export(
    access: ProjectAccess,
    format: (typeof exportFormats)[number],
    listRef: string | undefined,
  ): Response {
    const { project } = access;
    const slices = this.slices(project, listRef && this.deps.taskLists.require(project.id, listRef).id);
    const text = format === "csv" ? this.csv(project, slices) : this.json(access, slices);
    const body = new ReadableStream({
      async pull(controller): Promise<void> {
        const { done, value } = await text.next();
        if (done) controller.close();
        else controller.enqueue(Buffer.from(value));
      },
    });
    return download(body, { name: `${project.key}-tasks.${format}` });
  }

  private async *slices(project: Project, listId: string | undefined): AsyncGenerator<Task[]> {
    const { db } = this.deps;
    const ofProject = eq(tasks.projectId, project.id);
    const last =
      db
        .select({ number: max(tasks.number) })
        .from(tasks)
        .where(ofProject)
        .get()?.number ?? 0;
    // A slice is a span of numbers, so that a small list does not make one long search. The plus keeps SQLite to that index.
    const start = sql.placeholder("after");
    const inSpan = and(ofProject, gt(tasks.number, start), lte(tasks.number, sql`${start} + ${sliceSize}`));
    const isWanted = and(isNull(tasks.deletedAt), listId ? sql`+${tasks.listId} = ${listId}` : undefined);
    const slice = db.select().from(tasks).where(and(inSpan, isWanted)).orderBy(tasks.number).prepare();
    for (let after = 0; after < last; after += sliceSize, await nextTurn()) {
      const found = slice.all({ after });
      if (found.length > 0) yield found;
    }
  }

  /** The headings are ones that the import knows. */
  private async *csv(project: Project, slices: AsyncIterable<Task[]>): AsyncGenerator<string> {
    const { users, projectAgents, tasks, taskDependencies, taskLists, taskLabels } = this.deps;
    const { default: Papa } = await import("papaparse");
    // Every cell is quoted, so that one with a semicolon cannot split where that is the separator.
    const lines = (rows: unknown[][]): string =>
      `${Papa.unparse(rows, { quotes: true, escapeFormulae: formulaStart })}\r\n`;
    const names = new Map(
      [...taskLists.all(project.id), ...taskLabels.all(project.id)].map(({ id, name }) => [id, name]),
    );
    const columns: Record<string, (task: Task) => string | null | undefined> = {
      ID: ({ number }) => `${project.key}-${number}`,
      Title: ({ name }) => name,
      Description: ({ description }) => description,
      Status: ({ status }) => status,
      Priority: ({ priority }) => priority,
      Type: ({ typeKey }) => typeKey,
      List: ({ listId }) => names.get(listId),
      Label: ({ labelId }) => labelId && names.get(labelId),
      Tags: ({ tags }) => tags.join(", "),
      Assignee: ({ assigneeId }) => assigneeId && users.nameOf(assigneeId),
      Agent: ({ agentId }) => agentId && projectAgents.byId(agentId)?.name,
      Parent: ({ parentId }) => parentId && `${project.key}-${tasks.byId(parentId)?.number}`,
      "Blocked by": (task) => refsOf(project, taskDependencies.blockersOf(task)),
      "Due date": ({ dueDate }) => dueDate,
      Created: ({ createdAt }) => createdAt,
      Updated: ({ updatedAt }) => updatedAt,
      Closed: ({ closedAt }) => closedAt,
      Archived: ({ archivedAt }) => archivedAt,
    };
    // Excel takes a file for UTF-8 only by this mark.
    yield `\uFEFF${lines([Object.keys(columns)])}`;
    const cells = Object.values(columns);
    for await (const slice of slices) yield lines(slice.map((task) => cells.map((cell) => cell(task))));
  }

  /** Each task as `get_task` gives it, but with all its comments and its documents' content. */
  private async *json(access: ProjectAccess, slices: AsyncIterable<Task[]>): AsyncGenerator<string> {
    const { project } = access;
    const { taskLists, taskLabels } = this.deps;
    const head = {
      project: { projectId: project.id, key: project.key, name: project.name },
      lists: taskLists.all(project.id).map(({ id, ref, name }) => ({ listId: id, ref, name })),
      labels: taskLabels.all(project.id).map(labelView),
    };
    let separator = "";
    yield `${JSON.stringify(head).slice(0, -1)},"tasks":[`;
    for await (const slice of slices) {
      for (const task of slice) {
        yield `${separator}\n${JSON.stringify(this.whole({ ...access, task }))}`;
        separator = ",";
      }
    }
    yield "\n]}\n";
  }

  private whole(access: TaskAccess): object {
    const { project, task } = access;
    const { taskDetails, taskComments, checkLists, documents, documentThreads } = this.deps;
    const { subtasks, commentsCursor, ...detail } = taskDetails.own(project, task);
    const comments: CommentView[] = detail.comments;
    for (let cursor: string | null | undefined = commentsCursor; cursor;) {
      const earlier = taskComments.page(task, cursor);
      comments.unshift(...earlier.comments);
      cursor = earlier.cursor;
    }
    const artifacts = detail.artifacts.map((summary) => {
      const document = { id: summary.artifactId, version: summary.version };
      return { ...summary, content: documents.content(document), threads: documentThreads.list(document.id) };
    });
    return { ...detail, ...checkLists.ofTask(access), comments, artifacts };
  }
}
