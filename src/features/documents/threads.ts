import { count, eq, inArray } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import { conflict, invalid, notFound } from "#core/errors.ts";
import type { Db } from "#db/database.ts";
import type { Projects } from "#features/projects/projects.ts";
import { type CommentView, commentView, requireSayOver } from "#features/tasks/comments.ts";
import type { TaskHooks } from "#features/tasks/hooks.ts";
import type { Users } from "#features/users/users.ts";
import { newId } from "#lib/ids.ts";
import { now } from "#lib/time.ts";
import { type Anchor, anchorAt, occurrences } from "./anchors.ts";
import type { DocumentAccess, Documents } from "./documents.ts";
import { type DocumentComment, documentComments, type ThreadStatus } from "./tables.ts";

export interface ThreadView extends CommentView {
  status: ThreadStatus;
  /** The text as it was quoted. */
  anchorText: string;
  /** Where it is now, perhaps reworded; null when it is gone. */
  anchor: Anchor | null;
  isOrphaned: boolean;
  replies: CommentView[];
}

export interface Quote {
  anchorText: string;
  occurrence: number;
  /** Picks the occurrence nearest to this offset instead. */
  offset?: number;
}

interface Deps {
  db: Db;
  users: Users;
  projects: Projects;
  taskHooks: TaskHooks;
  documents: Documents;
}

const mostComments = 1000;

/** Comments on a document's text: each thread is a root comment with flat replies. */
export class DocumentThreads {
  constructor(private readonly deps: Deps) {}

  /** Oldest first. */
  list(documentId: string, status?: ThreadStatus): ThreadView[] {
    const { db, users } = this.deps;
    const rows = db
      .select()
      .from(documentComments)
      .where(eq(documentComments.documentId, documentId))
      .orderBy(documentComments.id)
      .all();
    const byParent = Map.groupBy(rows, (row) => row.parentId);
    return (byParent.get(null) ?? [])
      .filter((root) => !status || root.status === status)
      .map((root) => ({
        ...commentView(root, users),
        status: root.status as ThreadStatus,
        anchorText: root.anchorText as string,
        anchor: root.anchor,
        isOrphaned: root.anchor === null,
        replies: (byParent.get(root.id) ?? []).map((reply) => commentView(reply, users)),
      }));
  }

  /** Gives the comment's ID. */
  start(access: DocumentAccess, content: string, quote: Quote): string {
    const { document } = access;
    if (document.contentType !== "markdown") throw invalid("only markdown artifacts take comments");
    const anchor = locate(this.deps.documents.content(document), quote);
    return this.insert(access, { content, status: "open", anchorText: quote.anchorText, anchor });
  }

  reply(actor: Actor, parentId: string, content: string): string {
    const { comment, ...access } = this.require(actor, parentId);
    if (comment.parentId) throw invalid(`replies are flat; reply to the root comment ${comment.parentId}`);
    return this.insert(access, { content, parentId });
  }

  /** All of them change, or none does. */
  setStatus(actor: Actor, ids: string[], status: ThreadStatus): void {
    const found = ids.map((id) => this.require(actor, id));
    const reply = found.find(({ comment }) => comment.parentId)?.comment;
    if (reply)
      throw invalid(`${reply.id} is a reply and has no status; its root comment is ${reply.parentId}`);
    this.deps.db.update(documentComments).set({ status }).where(inArray(documentComments.id, ids)).run();
    for (const access of new Map(found.map((one) => [one.document.id, one])).values())
      this.deps.documents.announce(access);
  }

  update(actor: Actor, id: string, content: string): void {
    const { comment, ...access } = this.require(actor, id);
    requireSayOver(access, comment, "edit", this.deps.projects);
    const { db } = this.deps;
    db.atomically(() => {
      db.update(documentComments).set({ content, editedAt: now() }).where(eq(documentComments.id, id)).run();
      this.announce(access, id, content, comment.content);
    });
  }

  /** A root comment takes its replies along, so deleting it takes a say over each of them. */
  delete(actor: Actor, id: string): void {
    const { db, projects, documents } = this.deps;
    const { comment, ...access } = this.require(actor, id);
    const replies = db.select().from(documentComments).where(eq(documentComments.parentId, id)).all();
    for (const one of [comment, ...replies]) requireSayOver(access, one, "delete", projects);
    db.delete(documentComments).where(eq(documentComments.id, id)).run();
    documents.announce(access);
  }

  private insert(access: DocumentAccess, fields: Partial<DocumentComment> & { content: string }): string {
    const { db } = this.deps;
    const documentId = access.document.id;
    const held = db
      .select({ count: count() })
      .from(documentComments)
      .where(eq(documentComments.documentId, documentId))
      .get();
    if ((held?.count ?? 0) >= mostComments)
      throw conflict(`an artifact holds at most ${mostComments} comments`);
    const id = newId();
    db.atomically(() => {
      db.insert(documentComments)
        .values({ ...fields, id, documentId, authorId: access.actor.userId, createdAt: now() })
        .run();
      this.announce(access, id, fields.content, null);
    });
    return id;
  }

  private announce(access: DocumentAccess, commentId: string, text: string, previous: string | null): void {
    this.deps.taskHooks.written.emit({
      ...access,
      documentId: access.document.id,
      commentId,
      text,
      previous,
    });
    this.deps.documents.announce(access);
  }

  private require(actor: Actor, id: string): DocumentAccess & { comment: DocumentComment } {
    const missing = `there is no artifact comment "${id}"`;
    const comment = this.deps.db.select().from(documentComments).where(eq(documentComments.id, id)).get();
    if (!comment) throw notFound(missing);
    return { ...this.deps.documents.require(actor, comment.documentId, "member", missing), comment };
  }
}

function locate(content: string, { anchorText, occurrence, offset }: Quote): Anchor {
  const starts = [...occurrences(content, anchorText)];
  if (starts.length === 0)
    throw invalid("anchorText was not found in the artifact; quote its markdown source exactly");
  const start =
    offset === undefined
      ? starts[occurrence - 1]
      : starts.reduce((a, b) => (Math.abs(b - offset) < Math.abs(a - offset) ? b : a));
  if (start === undefined) throw invalid(`occurrence: anchorText has only ${starts.length} in the artifact`);
  return anchorAt(content, start, start + anchorText.length);
}
