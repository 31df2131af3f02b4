import { and, desc, eq, gt, lt, lte, type SQL, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { invalid, notFound } from "#core/errors.ts";
import { type Page, pageOf } from "#core/page.ts";
import type { UserServices } from "#features/users/index.ts";
import { joinPath, splitPath } from "./paths.ts";
import type { ArtifactStore } from "./store.ts";
import { artifactTotals as totals, type VersionRow, artifactVersions as versions } from "./tables.ts";
import type { Visibility } from "./visibility.ts";

export interface ArtifactFile {
  kind: "file";
  name: string;
  path: string;
  version: number;
  size: number;
  updatedAt: string;
  user: string;
  /** Present when a run of that user wrote it, with the run's `folder/job`. */
  runId?: string;
  run?: string;
}

export interface ArtifactDirectory {
  kind: "directory";
  name: string;
  path: string;
  /** These count the files at any depth. */
  files: number;
  size: number;
  updatedAt: string;
}

export type Entry = ArtifactFile | ArtifactDirectory;

export interface Paging {
  limit: number;
  cursor?: string | null;
}

const batchSize = 200;

/** The tree as one actor sees it. A file is there for whoever sees its latest version. */
export class ArtifactTree {
  constructor(
    private readonly deps: Base & UserServices & { store: ArtifactStore; visibility: Visibility },
  ) {}

  /** Directories first, then files, each by name. Like `ls`, a file lists as itself. */
  list(actor: Actor, path: string, { limit, cursor }: Paging): Page<Entry> & Pick<Entry, "kind"> {
    const file = this.find(actor, path);
    if (file) return { kind: "file", items: [this.show(file)], cursor: null };

    const [, kind, after = ""] = /^(directory|file)\/(.*)$/s.exec(cursor ?? "directory/") ?? [];
    if (!kind) throw invalid("cursor: not from the previous page");
    const directories =
      kind === "file" ? [] : this.directories(actor, path, gt(totals.name, after), limit + 1);
    const files = this.files(actor, path, kind === "file" ? after : "", limit + 1 - directories.length);
    const entries = [...directories, ...files];
    if (entries.length === 0 && path !== "" && !cursor) throw missing(path);
    return { kind: "directory", ...pageOf(entries, limit, (last) => `${last.kind}/${last.name}`) };
  }

  /** The latest version unless one is given. */
  find(actor: Actor, path: string, version?: number): VersionRow | undefined {
    const { store, visibility } = this.deps;
    if (version !== undefined)
      return this.select(actor, and(atPath(path), eq(versions.version, version))).get();
    const latest = store.latest(splitPath(path));
    return latest && visibility.sees(actor, latest) ? latest : undefined;
  }

  require(actor: Actor, path: string, version?: number): VersionRow {
    const row = this.find(actor, path, version);
    if (row) return row;
    const latest = this.find(actor, path);
    if (latest) throw notFound(`${path} has no version ${version}; its latest is ${latest.version}`);
    const { dir, name } = splitPath(path);
    const isDirectory = this.directories(actor, dir, eq(totals.name, name), 1).length > 0;
    throw isDirectory ? invalid(`${path} is a directory; list it to see its files`) : missing(path);
  }

  /** Newest first. */
  history(actor: Actor, path: string, { limit, cursor }: Paging): Page<ArtifactFile> {
    const rows = this.select(
      actor,
      and(atPath(path), cursor ? lt(versions.version, Number(cursor)) : undefined),
    )
      .orderBy(desc(versions.version))
      .limit(limit + 1)
      .all();
    if (rows.length === 0 && !cursor) throw missing(path);
    return pageOf(
      rows.map((row) => this.show(row)),
      limit,
      ({ version }) => String(version),
    );
  }

  /** The versions that a run wrote, whether or not they are still the latest. */
  ofRun(actor: Actor, runId: string, { limit, cursor }: Paging): Page<ArtifactFile> {
    const rows = this.inOrder(actor, eq(versions.runId, runId), cursor ?? "", limit + 1);
    return pageOf(
      rows.map((row) => this.show(row)),
      limit,
      ({ path }) => path,
    );
  }

  /** The latest versions of all the files below a directory, in batches. Rows may change in between. */
  *filesBelow(actor: Actor, path: string): Generator<VersionRow[]> {
    const isLatest = eq(versions.latest, true);
    if (path === "") return yield* this.batches(actor, isLatest, "");
    // The directory itself, then those below it: "0" follows "/". The cursor is each range's only
    // lower bound, so that the index seeks to it.
    yield* this.batches(actor, and(isLatest, lte(versions.dir, path)), `${path}/`);
    yield* this.batches(actor, and(isLatest, lt(versions.dir, `${path}0`)), `${path}//`);
  }

  filesOfRun(actor: Actor, runId: string): Generator<VersionRow[]> {
    return this.batches(actor, eq(versions.runId, runId), "");
  }

  /** The versions of these files that the actor sees, oldest first, in batches. */
  *versionsOf(actor: Actor, files: readonly VersionRow[]): Generator<number[]> {
    const paths = JSON.stringify(files.map(({ dir, name }) => [dir, name]));
    const ofFiles = sql`(${versions.dir}, ${versions.name}) IN (SELECT value ->> 0, value ->> 1 FROM json_each(${paths}))`;
    const { db, visibility } = this.deps;
    const rows = db
      .select({ seq: versions.seq })
      .from(versions)
      .where(and(ofFiles, visibility.seen(actor, versions)))
      .values();
    const seqs = (rows.flat() as number[]).sort((a, b) => a - b);
    for (let at = 0; at < seqs.length; at += batchSize) yield seqs.slice(at, at + batchSize);
  }

  show(row: VersionRow): ArtifactFile {
    const { name, version, size, createdAt, userId, runId, runPath, runJob } = row;
    return {
      kind: "file",
      name,
      path: joinPath(row),
      version,
      size,
      updatedAt: createdAt,
      user: this.deps.users.nameOf(userId),
      ...(runId && { runId, run: `${runPath}/${runJob}` }),
    };
  }

  private *batches(actor: Actor, condition: SQL | undefined, start: string): Generator<VersionRow[]> {
    for (let after = start; ;) {
      const rows = this.inOrder(actor, condition, after, batchSize);
      const last = rows.at(-1);
      if (!last) return;
      yield rows;
      after = joinPath(last);
    }
  }

  private inOrder(actor: Actor, condition: SQL | undefined, after: string, limit: number): VersionRow[] {
    const { dir, name } = splitPath(after);
    return this.select(actor, and(condition, sql`(${versions.dir}, ${versions.name}) > (${dir}, ${name})`))
      .orderBy(versions.dir, versions.name)
      .limit(limit)
      .all();
  }

  private select(actor: Actor, condition: SQL | undefined) {
    const { db, visibility } = this.deps;
    return db
      .select()
      .from(versions)
      .where(and(condition, visibility.seen(actor, versions)));
  }

  private files(actor: Actor, dir: string, after: string, limit: number): ArtifactFile[] {
    const inDirectory = and(eq(versions.latest, true), eq(versions.dir, dir));
    const names = this.deps.visibility.shortlist(actor, versions, inDirectory, gt(versions.name, after));
    const rows = this.select(actor, and(inDirectory, names)).orderBy(versions.name).limit(limit).all();
    return rows.map((row) => this.show(row));
  }

  private directories(actor: Actor, dir: string, named: SQL, limit: number): ArtifactDirectory[] {
    const { db, visibility } = this.deps;
    const inDirectory = eq(totals.dir, dir);
    const names = visibility.shortlist(actor, totals, inDirectory, named);
    return db
      .select({
        name: totals.name,
        files: sql<number>`sum(${totals.files})`,
        size: sql<number>`sum(${totals.size})`,
        updatedAt: sql<string>`max(${totals.updatedAt})`,
      })
      .from(totals)
      .where(and(inDirectory, names, visibility.seen(actor, totals)))
      .groupBy(totals.name)
      .orderBy(totals.name)
      .limit(limit)
      .all()
      .map(({ name, ...sums }) => ({ kind: "directory", name, path: joinPath({ dir, name }), ...sums }));
  }
}

function atPath(path: string): SQL | undefined {
  const { dir, name } = splitPath(path);
  return and(eq(versions.dir, dir), eq(versions.name, name));
}

export function missing(path: string): Error {
  return notFound(`there is no artifact ${path}`);
}
