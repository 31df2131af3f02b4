import { and, count, eq, or, sql } from "drizzle-orm";
import { type Actor, can, requireAdmin } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { fail, forbidden, invalid, notFound, tooLarge } from "#core/errors.ts";
import { inSeenFolder, seesFolder } from "#core/folder-scope.ts";
import { type Page, pageOf } from "#core/page.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { formatBytes, kibibyte } from "#lib/bytes.ts";
import { newId } from "#lib/ids.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import { checkName } from "./names.ts";
import { type SecretRow, secrets } from "./tables.ts";
import type { Vault } from "./vault.ts";

const allFolders = "";
/** Linux takes at most 128 KiB for one variable, and commonly 2 MiB for all. */
const valueLimit = 64 * kibibyte;
const countLimit = 1000;

/** A shorter value turns up in ordinary text by chance. */
export const shortestSecret = 6;

export interface Secret {
  id: string;
  name: string;
  /** Null for all folders. */
  folder: string | null;
  claudeOnly: boolean;
  plain: boolean;
  /** Only a plain variable shows one. */
  value?: string;
  updatedBy: string;
  updatedAt: string;
}

export interface Scope {
  folder?: string | null;
  claudeOnly: boolean;
}

export interface Assignment {
  name: string;
  value: string;
  plain: boolean;
}

/** Secrets and plain variables: what runs get in their environment. */
export class Secrets {
  private readonly reaching = once(() =>
    this.deps.db
      .select()
      .from(secrets)
      .where(sql`${secrets.folder} IN (SELECT value FROM json_each(${sql.placeholder("folders")}))`)
      .orderBy(secrets.claudeOnly, secrets.folder)
      .prepare(),
  );

  constructor(private readonly deps: Base & UserServices & FolderServices & { vault: Vault }) {}

  list(actor: Actor, limit: number, cursor?: string | null): Page<Secret> {
    const seen = actor.folders
      ? or(eq(secrets.folder, allFolders), inSeenFolder(actor, secrets.folder))
      : undefined;
    // A cursor is a place in the list, which is short and seldom changes.
    const offset = Number(cursor ?? 0);
    if (!Number.isSafeInteger(offset) || offset < 0) throw invalid("cursor: not from the previous page");
    const rows = this.deps.db
      .select()
      .from(secrets)
      .where(seen)
      .orderBy(secrets.folder, secrets.name, secrets.claudeOnly)
      .limit(limit + 1)
      .offset(offset)
      .all()
      .map((row) => this.show(row));
    return pageOf(rows, limit, (last) => String(offset + rows.indexOf(last) + 1));
  }

  /** Throws what `set` would for these, and says which of them it would replace. */
  check(
    actor: Actor,
    scope: Scope,
    assignments: readonly Assignment[],
  ): { folder: string; replaced: Set<string> } {
    const { db, folders } = this.deps;
    const folder = scope.folder ? folders.place(actor, { folder: scope.folder }).path : allFolders;
    for (const { name, value } of assignments) {
      checkChange(actor, { ...scope, folder, name });
      checkValue(name, value);
    }

    const inFolder = eq(secrets.folder, folder);
    const known = db
      .select({ name: secrets.name })
      .from(secrets)
      .where(and(inFolder, eq(secrets.claudeOnly, scope.claudeOnly)))
      .all();
    const replaced = new Set(known.map(({ name }) => name)).intersection(
      new Set(assignments.map(({ name }) => name)),
    );
    const present = db.select({ rows: count() }).from(secrets).where(inFolder).get()?.rows ?? 0;
    if (present + assignments.length - replaced.size > countLimit) {
      throw tooLarge(`${describeFolder(folder)} can have at most ${countLimit} secrets and variables`);
    }
    return { folder, replaced };
  }

  /** Stores all or none. A name that the scope has already is replaced. */
  set(actor: Actor, scope: Scope, assignments: readonly Assignment[]): Secret[] {
    const { db, vault } = this.deps;
    const { folder } = this.check(actor, scope, assignments);
    return db.atomically(() => {
      this.announce(folder);
      return assignments.map(({ name, value, plain }) => {
        const stored = plain ? value : vault.seal(value, labelOf({ folder, name }));
        const change = { plain, value: stored, updatedBy: actor.userId, updatedAt: now() };
        const row = db
          .insert(secrets)
          .values({ id: newId(), folder, name, claudeOnly: scope.claudeOnly, ...change })
          .onConflictDoUpdate({ target: [secrets.folder, secrets.name, secrets.claudeOnly], set: change })
          .returning()
          .get();
        return this.show(row);
      });
    });
  }

  delete(actor: Actor, id: string): void {
    const { db } = this.deps;
    const found = db.select().from(secrets).where(eq(secrets.id, id)).get();
    const row = found && sees(actor, found.folder) ? found : fail(notFound(`there is no secret ${id}`));
    checkChange(actor, row);
    db.delete(secrets).where(eq(secrets.id, id)).run();
    this.announce(row.folder);
  }

  /** What a run in the directory gets. Claude's own win over the others, and then the nearest folder's. */
  forRun(path: string, isClaude: boolean): Assignment[] {
    const enclosing = path.split("/").map((_, index, segments) => segments.slice(0, index + 1).join("/"));
    const rows = this.reaching()
      .all({ folders: JSON.stringify([allFolders, ...enclosing]) })
      .filter((row) => !row.claudeOnly || isClaude);
    return Array.from(new Map(rows.map((row) => [row.name, row])).values(), (row) => ({
      name: row.name,
      plain: row.plain,
      value: row.plain ? row.value : this.deps.vault.open(row.value, labelOf(row)),
    }));
  }

  private show({ id, name, folder, claudeOnly, plain, value, updatedBy, updatedAt }: SecretRow): Secret {
    return {
      id,
      name,
      folder: folder || null,
      claudeOnly,
      plain,
      ...(plain && { value }),
      updatedBy: this.deps.users.nameOf(updatedBy),
      updatedAt,
    };
  }

  private announce(folder: string): void {
    this.deps.events.publish(
      { topic: "secrets" },
      (actor) => can(actor, "secret/view") && sees(actor, folder),
    );
  }
}

function sees(actor: Actor, folder: string): boolean {
  return folder === allFolders || seesFolder(actor, folder);
}

function describeFolder(folder: string): string {
  return folder === allFolders ? "all folders" : `the folder ${folder}`;
}

/** Part of what is sealed, so it can never be reworded. */
export function labelOf({ folder, name }: Pick<SecretRow, "folder" | "name">): string {
  return `the secret ${name} (${folder || "all folders"})`;
}

function checkChange(
  actor: Actor,
  { folder, name, claudeOnly }: Pick<SecretRow, "folder" | "name" | "claudeOnly">,
): void {
  if (folder === allFolders && actor.folders) {
    throw forbidden(
      "you are limited to some folders, so you cannot change what all folders get; name a folder",
    );
  }
  if (claudeOnly) requireAdmin(actor);
  checkName(actor, name);
}

function checkValue(name: string, value: string): void {
  if (value.includes("\0"))
    throw invalid(`the value of ${name} has a NUL byte, which no variable can hold; store it as base64`);
  if (Buffer.byteLength(value) > valueLimit) {
    throw tooLarge(`the value of ${name} is over the limit of ${formatBytes(valueLimit)}`);
  }
}
