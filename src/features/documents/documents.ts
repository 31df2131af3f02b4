import { and, desc, eq, getTableColumns, lt, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import { Cursors } from "#core/cursor.ts";
import { conflict, fail, invalid, notFound, tooLarge } from "#core/errors.ts";
import type { Events } from "#core/events.ts";
import { type Page, pageOf } from "#core/page.ts";
import type { Db } from "#db/database.ts";
import type { Projects } from "#features/projects/projects.ts";
import type { ProjectRole } from "#features/projects/roles.ts";
import type { Announce } from "#features/tasks/announce.ts";
import type { DocumentSummary } from "#features/tasks/details.ts";
import type { TaskHistory } from "#features/tasks/history.ts";
import type { TaskAccess, Tasks } from "#features/tasks/tasks.ts";
import type { Users } from "#features/users/users.ts";
import { newId } from "#lib/ids.ts";
import { Listeners } from "#lib/listeners.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import { occurrences } from "./anchors.ts";
import { moveAnchors } from "./move-anchors.ts";
import { type Document, documents, documentVersions } from "./tables.ts";

export interface DocumentAccess extends TaskAccess {
  document: Document;
}

export interface DocumentChanges {
  name?: string;
  content?: string;
  runId?: string | null;
  baseVersion?: number;
}

export interface VersionView {
  version: number;
  user: string;
  createdAt: string;
  size: number;
}

interface Deps {
  db: Db;
  events: Events;
  users: Users;
  projects: Projects;
  tasks: Tasks;
  taskHistory: TaskHistory;
  announceTasks: Announce;
}

/** In characters. With its escapes, a whole document still fits what its tool tells clients to expect. */
export const contentLimit = 400_000;

const mostDocuments = 100;

/** Markdown and HTML on tasks, with every version. The tools call them task artifacts. */
export class Documents {
  /** A new document, or one with a new name or content, inside the transaction that saves it. */
  readonly saved = new Listeners<[DocumentAccess]>();

  private readonly ofTask = once(() => {
    const open = sql<number>`(SELECT count(*) FROM document_comments WHERE document_id = documents.id AND status = 'open')`;
    return this.deps.db
      .select({ ...getTableColumns(documents), openComments: open })
      .from(documents)
      .where(eq(documents.taskId, sql.placeholder("taskId")))
      .orderBy(documents.id)
      .prepare();
  });

  constructor(private readonly deps: Deps) {}

  require(
    actor: Actor,
    id: string,
    role: ProjectRole,
    missing = `there is no task artifact "${id}"`,
  ): DocumentAccess {
    const document =
      this.deps.db.select().from(documents).where(eq(documents.id, id)).get() ?? fail(notFound(missing));
    return { ...this.deps.tasks.requireOwner(actor, document.taskId, role, missing), document };
  }

  list(taskId: string): DocumentSummary[] {
    return this.ofTask()
      .all({ taskId })
      .map(({ id, ...rest }) => ({
        artifactId: id,
        ...rest,
        createdBy: this.deps.users.nameOf(rest.createdBy),
      }));
  }

  summary({ id, taskId }: Document): DocumentSummary {
    return this.list(taskId).find(({ artifactId }) => artifactId === id) as DocumentSummary;
  }

  content(document: Pick<Document, "id" | "version">, version: number = document.version): string {
    return this.version(document, version).content;
  }

  /** Latest first. */
  versions(document: Document, limit: number, cursor: string | null | undefined): Page<VersionView> {
    const { documentId, version, userId, createdAt, size } = documentVersions;
    const cursors = new Cursors("versions", document.id);
    const rows = this.deps.db
      .select({ version, userId, createdAt, size })
      .from(documentVersions)
      .where(
        and(eq(documentId, document.id), lt(version, Number(cursors.read(cursor) ?? document.version + 1))),
      )
      .orderBy(desc(version))
      .limit(limit + 1)
      .all()
      .map(({ userId, ...row }) => ({ ...row, user: this.deps.users.nameOf(userId) }));
    return pageOf(rows, limit, (last) => cursors.write(last.version));
  }

  create(
    access: TaskAccess,
    { content, ...fields }: Pick<Document, "name" | "contentType"> & { content: string; runId?: string },
  ): Document {
    const { db, taskHistory } = this.deps;
    this.requireRoom(access.task.id);
    const stamp = { createdBy: access.actor.userId, createdAt: now(), updatedAt: now() };
    const row = {
      ...fields,
      ...stamp,
      id: newId(),
      taskId: access.task.id,
      version: 1,
      size: content.length,
    };
    return db.atomically(() => {
      const document = db.insert(documents).values(row).returning().get();
      this.addVersion(access.actor, document, content);
      taskHistory.record(access, "document", null, document.name);
      this.saved.emit({ ...access, document });
      this.announce({ ...access, document });
      return document;
    });
  }

  /** Content that is stored already makes no version. */
  update(access: DocumentAccess, { name, content, runId, baseVersion }: DocumentChanges): Document {
    const { db, users, taskHistory } = this.deps;
    const { document } = access;
    const current = this.version(document, document.version);
    const isNew = content !== undefined && content !== current.content;
    if (isNew && baseVersion && baseVersion !== document.version) {
      const who = users.nameOf(current.userId);
      throw conflict(
        `your edit is based on version ${baseVersion}, but ${who} saved version ${document.version}; read that and edit it`,
      );
    }
    return db.atomically(() => {
      const saved = this.set(access, {
        name,
        runId,
        ...(isNew && { version: document.version + 1, size: content.length }),
      });
      if (saved.name !== document.name) taskHistory.record(access, "document", document.name, saved.name);
      if (isNew) {
        this.addVersion(access.actor, saved, content);
        moveAnchors(db, saved.id, current.content, content);
      }
      if (isNew || saved.name !== document.name) this.saved.emit({ ...access, document: saved });
      return saved;
    });
  }

  replace(
    access: DocumentAccess,
    oldString: string,
    newString: string,
    replaceAll: boolean,
  ): Document & { replacements: number } {
    const before = this.content(access.document);
    const replacements = [...occurrences(before, oldString)].length;
    if (replacements === 0) throw invalid("oldString was not found in the artifact; it has to match exactly");
    if (replacements > 1 && !replaceAll) {
      throw invalid(
        `oldString matches ${replacements} locations in the artifact; add context, or pass replaceAll`,
      );
    }
    if (before.length + replacements * (newString.length - oldString.length) > contentLimit) {
      throw tooLarge(`the artifact would pass its limit of ${contentLimit} characters`);
    }
    // A function, as `$&` in a string would be a pattern.
    return {
      ...this.update(access, { content: before.replaceAll(oldString, () => newString) }),
      replacements,
    };
  }

  move(access: DocumentAccess, target: TaskAccess): Document {
    const { db, taskHistory } = this.deps;
    const { document } = access;
    if (target.project.id !== access.project.id) throw invalid("an artifact moves only within its project");
    if (target.task.id === document.taskId) return document;
    this.requireRoom(target.task.id);
    return db.atomically(() => {
      taskHistory.record(access, "document", document.name, null);
      taskHistory.record(target, "document", null, document.name);
      return this.set(access, { taskId: target.task.id });
    });
  }

  delete(access: DocumentAccess): void {
    const { db, taskHistory } = this.deps;
    db.atomically(() => {
      db.delete(documents).where(eq(documents.id, access.document.id)).run();
      taskHistory.record(access, "document", access.document.name, null);
      this.announce(access);
    });
  }

  /** Tells the document's page, and its task's, which shows a summary. */
  announce({ project, document }: DocumentAccess): void {
    this.deps.events.publish(
      { topic: "documents", id: document.id },
      this.deps.projects.audience(project.id),
    );
    this.deps.announceTasks(project.id);
  }

  private set(access: DocumentAccess, changes: Partial<Document>): Document {
    this.announce(access);
    const own = eq(documents.id, access.document.id);
    return this.deps.db
      .update(documents)
      .set({ ...changes, updatedAt: now() })
      .where(own)
      .returning()
      .get();
  }

  private version({ id }: Pick<Document, "id">, version: number): typeof documentVersions.$inferSelect {
    const one = and(eq(documentVersions.documentId, id), eq(documentVersions.version, version));
    return (
      this.deps.db.select().from(documentVersions).where(one).get() ??
      fail(notFound(`the artifact has no version ${version}`))
    );
  }

  private addVersion({ userId }: Actor, { id, version, size, updatedAt }: Document, content: string): void {
    this.deps.db
      .insert(documentVersions)
      .values({ documentId: id, version, userId, createdAt: updatedAt, size, content })
      .run();
  }

  private requireRoom(taskId: string): void {
    if (this.list(taskId).length >= mostDocuments)
      throw conflict(`a task holds at most ${mostDocuments} artifacts`);
  }
}
