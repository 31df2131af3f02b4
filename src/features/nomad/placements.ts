import { and, eq, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { invalid, notFound } from "#core/errors.ts";
import { enclosingFolders, inSeenFolder, seesFolder } from "#core/folder-scope.ts";
import { pageAfter } from "#core/page.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { PlaceRequest, ResolvedJob } from "#features/folders/types.ts";
import { once } from "#lib/once.ts";
import { parseConstraint } from "./job-spec.ts";
import type { NomadSettings } from "./settings.ts";
import { type Needs, nomadPlacements } from "./tables.ts";

type Row = typeof nomadPlacements.$inferSelect;

export interface Subject {
  folder: string;
  /** Without one, the folder and all below it. */
  job?: string;
}

export type Placement = Subject & (Needs | { driver: "local" });

function view({ folder, job, needs }: Row): Placement {
  return { folder, ...(job && { job }), ...(needs ?? { driver: "local" }) };
}

/** Which folders and jobs run on Nomad. */
export class Placements {
  private readonly inFolders = once(() =>
    this.deps.db
      .select()
      .from(nomadPlacements)
      .where(sql`${nomadPlacements.folder} IN (SELECT value FROM json_each(${sql.placeholder("folders")}))`)
      .prepare(),
  );

  constructor(private readonly deps: Base & FolderServices & { settings: NomadSettings }) {}

  /** A job's own placement, under any of its names, comes before that of the nearest folder. Null for this machine. */
  needsOf(target: ResolvedJob): Needs | null {
    const names = [target, ...target.twins];
    const subjects = [
      ...names.map(({ path, job }) => ({ folder: path, job })),
      ...names.flatMap(({ path }) => enclosingFolders(path).map((folder) => ({ folder, job: "" }))),
    ];
    const rows = this.inFolders().all({ folders: JSON.stringify(subjects.map(({ folder }) => folder)) });
    const [first] = subjects.flatMap(({ folder, job }) =>
      rows.filter((row) => row.folder === folder && row.job === job),
    );
    return first?.needs ?? null;
  }

  /** Those of folders that have left the disk included. */
  list(actor: Actor, cursor: string | null | undefined): { placements: Placement[]; cursor: string | null } {
    const { folder, job } = nomadPlacements;
    const rows = this.deps.db
      .select()
      .from(nomadPlacements)
      .where(inSeenFolder(actor, folder))
      .orderBy(folder, job)
      .all();
    const page = pageAfter(rows.map(view), cursor, ({ folder, job }) => JSON.stringify([folder, job]));
    return { placements: page.items, cursor: page.cursor };
  }

  /** What the folder's jobs follow: their own placements, and the nearest of a whole folder. */
  of(actor: Actor, request: PlaceRequest): Placement[] {
    const { path } = this.deps.folders.place(actor, request);
    const enclosing = enclosingFolders(path);
    const rows = this.inFolders().all({ folders: JSON.stringify(enclosing) });
    const [whole] = enclosing.flatMap((folder) => rows.filter((row) => row.folder === folder && !row.job));
    const own = rows.filter(({ folder, job }) => folder === path && job);
    return [...(whole ? [{ ...whole, folder: path }] : []), ...own].map(view);
  }

  set(actor: Actor, { folder, job, ...wanted }: Placement): Placement {
    const { db, folders, settings } = this.deps;
    const needs =
      wanted.driver === "local"
        ? null
        : { ...wanted, constraints: wanted.constraints.map((line) => line.trim()).filter(Boolean) };
    if (needs) {
      settings.connection();
      needs.constraints.forEach(parseConstraint);
      if ((needs.driver === "docker") !== (needs.image !== undefined))
        throw invalid(
          needs.image ? "only the docker driver takes an image" : "the docker driver needs an image",
        );
    }
    const place = folders.place(actor, { folder });
    const row = { folder: place.path, job: job ? this.ownId(actor, folder, job) : "", needs };
    db.atomically(() => {
      db.insert(nomadPlacements)
        .values(row)
        .onConflictDoUpdate({ target: [nomadPlacements.folder, nomadPlacements.job], set: { needs } })
        .run();
      this.announce(row.folder);
    });
    return view(row);
  }

  remove(actor: Actor, { folder, job = "" }: Subject): void {
    const { db } = this.deps;
    const subject = and(
      eq(nomadPlacements.folder, folder),
      eq(nomadPlacements.job, job),
      inSeenFolder(actor, nomadPlacements.folder),
    );
    db.atomically(() => {
      if (!db.delete(nomadPlacements).where(subject).returning().get())
        throw notFound(`${[folder, job].filter(Boolean).join("/")} has no placement of its own`);
      this.announce(folder);
    });
  }

  private ownId(actor: Actor, folder: string, job: string): string {
    const { folders } = this.deps;
    const listed = folders.directory(actor, { folder }).listing.find(job);
    return listed?.entry.job.id ?? folders.resolve(actor, { folder, job }).job;
  }

  private announce(folder: string): void {
    this.deps.events.publish({ topic: "placements" }, (actor) => seesFolder(actor, folder));
  }
}
