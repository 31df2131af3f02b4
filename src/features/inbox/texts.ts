import { eq, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { documentComments, documents } from "#features/documents/tables.ts";
import { seesThread } from "#features/notes/access.ts";
import type { NoteServices } from "#features/notes/index.ts";
import { notePath } from "#features/notes/views.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import { projectPath } from "#features/projects/projects.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import { taskComments } from "#features/tasks/tables.ts";
import { refOf, taskPath } from "#features/tasks/tasks.ts";
import { once } from "#lib/once.ts";

/** The columns of a mention that can hold its text's ID. A task's own text is its description. */
export const textKinds = ["noteId", "taskId", "taskCommentId", "documentCommentId"] as const;
export type TextKind = (typeof textKinds)[number];

/** A note, reply, description or comment, and where it stands. */
export interface Text {
  content: string;
  place: "note" | "task" | "document";
  area: string;
  placeId: string;
  /** Finishes "mentioned you in". */
  title: string;
  /** The page that shows it, without the base link. */
  page: string;
  isSeenBy(actor: Actor): boolean;
}

export type TextDeps = Base & ProjectServices & NoteServices & TaskServices;

/** Reads the texts that can name a user, alike wherever they are stored. */
export class Texts {
  private readonly queries = once(() => {
    const { db } = this.deps;
    const id = sql.placeholder("id");
    return {
      onTask: db.select().from(taskComments).where(eq(taskComments.id, id)).prepare(),
      onDocument: db
        .select({ comment: documentComments, document: documents })
        .from(documentComments)
        .innerJoin(documents, eq(documents.id, documentComments.documentId))
        .where(eq(documentComments.id, id))
        .prepare(),
    };
  });

  constructor(private readonly deps: TextDeps) {}

  /** Undefined while its task or project is deleted. */
  find(kind: TextKind, id: string): Text | undefined {
    switch (kind) {
      case "noteId":
        return this.note(id);
      case "taskId":
        return this.description(id);
      case "taskCommentId":
        return this.taskComment(id);
      case "documentCommentId":
        return this.documentComment(id);
    }
  }

  private note(id: string): Text | undefined {
    const found = this.deps.notes.store.find(id);
    if (!found) return undefined;
    const { thread, message } = found;
    return {
      content: message.body,
      place: "note",
      area: thread.kind,
      placeId: thread.id,
      title: thread.kind === "board" ? "a note" : "a prompt",
      page: notePath(thread, id),
      isSeenBy: (actor) => seesThread(actor, thread),
    };
  }

  private description(taskId: string): (Text & { projectPage: string }) | undefined {
    const { tasks, projects } = this.deps;
    const task = tasks.byId(taskId);
    const project = task && !task.deletedAt && projects.byId(task.projectId);
    if (!project) return undefined;
    return {
      content: task.description ?? "",
      place: "task",
      area: project.id,
      placeId: taskId,
      title: `${refOf(project, task)} ${task.name}`,
      page: taskPath(project, task),
      projectPage: projectPath(project),
      isSeenBy: projects.audience(project.id),
    };
  }

  private taskComment(id: string): Text | undefined {
    const comment = this.queries().onTask.get({ id });
    const task = comment && this.description(comment.taskId);
    return task && { ...task, content: comment.content, page: `${task.page}#comment-${id}` };
  }

  private documentComment(id: string): Text | undefined {
    const row = this.queries().onDocument.get({ id });
    const task = row && this.description(row.document.taskId);
    if (!task) return undefined;
    const { comment, document } = row;
    return {
      ...task,
      content: comment.content,
      place: "document",
      placeId: comment.parentId ?? id,
      title: document.name,
      page: `${task.projectPage}/documents/${document.id}#comment-${id}`,
    };
  }
}
