import { and, desc, eq, lt, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import { Cursors } from "#core/cursor.ts";
import { forbidden } from "#core/errors.ts";
import type { Db } from "#db/database.ts";
import type { Projects } from "#features/projects/projects.ts";
import type { Users } from "#features/users/users.ts";
import { newId } from "#lib/ids.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import type { Announce } from "./announce.ts";
import type { TaskHooks } from "./hooks.ts";
import { type Task, taskComments } from "./tables.ts";
import type { ProjectAccess, TaskAccess, Tasks } from "./tasks.ts";

export interface CommentView {
  commentId: string;
  authorName: string;
  content: string;
  createdAt: string;
  isEdited: boolean;
}

type Comment = Omit<typeof taskComments.$inferSelect, "taskId">;

interface Deps {
  db: Db;
  users: Users;
  projects: Projects;
  tasks: Tasks;
  taskHooks: TaskHooks;
  announce: Announce;
}

const pageSize = 50;

export function commentView(
  { id, authorId, content, createdAt, editedAt }: Comment,
  users: Users,
): CommentView {
  return {
    commentId: id,
    authorName: users.nameOf(authorId),
    content,
    createdAt,
    isEdited: editedAt !== null,
  };
}

/** A comment is its author's to edit. The project's admins may also delete it. */
export function requireSayOver(
  { actor, project }: ProjectAccess,
  comment: Comment,
  action: "edit" | "delete",
  projects: Projects,
): void {
  if (comment.authorId === actor.userId) return;
  if (action === "edit") throw forbidden("only its author can edit a comment");
  projects.requireRole(actor, project, "admin");
}

export class TaskComments {
  private readonly latest = once(() =>
    this.deps.db
      .select()
      .from(taskComments)
      .where(
        and(
          eq(taskComments.taskId, sql.placeholder("taskId")),
          lt(taskComments.id, sql.placeholder("before")),
        ),
      )
      .orderBy(desc(taskComments.id))
      .limit(pageSize + 1)
      .prepare(),
  );

  private readonly insert = once(() =>
    this.deps.db.$client.prepare(
      "INSERT INTO task_comments (id, task_id, author_id, created_at, content) VALUES (?, ?, ?, ?, ?)",
    ),
  );

  constructor(private readonly deps: Deps) {}

  /** The latest comments, oldest first. The cursor leads to earlier ones. */
  page(task: Task, cursor?: string | null): { comments: CommentView[]; cursor: string | null } {
    const cursors = new Cursors("comments", task.id);
    const rows = this.latest().all({ taskId: task.id, before: cursors.read(cursor) ?? "~" });
    const shown = rows.slice(0, pageSize).reverse();
    return {
      comments: shown.map((row) => commentView(row, this.deps.users)),
      cursor: shown[0] && rows.length > pageSize ? cursors.write(shown[0].id) : null,
    };
  }

  /** Gives the comment's ID. */
  create(access: TaskAccess, content: string): string {
    const { db, taskHooks, announce } = this.deps;
    return db.atomically(() => {
      const commentId = this.add(access.actor, access.task, content);
      taskHooks.written.emit({ ...access, commentId, text: content, previous: null });
      announce(access.project.id);
      return commentId;
    });
  }

  /** `create` within a larger write, which announces itself. */
  add(actor: Actor, task: Task, content: string): string {
    const id = newId();
    this.insert().run(id, task.id, actor.userId, now(), content);
    return id;
  }

  update(actor: Actor, id: string, content: string): CommentView {
    const { db, users, taskHooks, announce } = this.deps;
    const { comment, ...access } = this.require(actor, id, "edit");
    const changes = { content, editedAt: now() };
    db.atomically(() => {
      db.update(taskComments).set(changes).where(eq(taskComments.id, id)).run();
      taskHooks.written.emit({ ...access, commentId: id, text: content, previous: comment.content });
      announce(access.project.id);
    });
    return commentView({ ...comment, ...changes }, users);
  }

  delete(actor: Actor, id: string): void {
    const { project } = this.require(actor, id, "delete");
    this.deps.db.delete(taskComments).where(eq(taskComments.id, id)).run();
    this.deps.announce(project.id);
  }

  private require(actor: Actor, id: string, action: "edit" | "delete"): TaskAccess & { comment: Comment } {
    const { db, tasks, projects } = this.deps;
    const comment = db.select().from(taskComments).where(eq(taskComments.id, id)).get();
    const access = tasks.requireOwner(actor, comment?.taskId, "member", `there is no comment "${id}"`);
    requireSayOver(access, comment as Comment, action, projects);
    return { ...access, comment: comment as Comment };
  }
}
