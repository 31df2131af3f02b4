import type { Actor } from "#core/actor.ts";
import { rootFolder } from "#core/folder-scope.ts";
import type { Folder, Folders, Job } from "#features/folders/types.ts";
import { best, lowerCase, type Query, type Result, rankOf } from "./results.ts";

/** A job, with its texts in lower case. */
interface Entry {
  folder: string;
  job: Job;
  name: string;
  place: string;
  description: string;
}

/** Finds folders and jobs in the scanner's list, which is in memory. */
export class JobSearch {
  /** A folder that changes is a new object. */
  private readonly entries = new WeakMap<Folder, Entry[]>();

  constructor(private readonly folders: Folders) {}

  findFolders(actor: Actor, query: Query, limit: number): Result[] {
    const rank = (id: string): number | undefined => {
      const place = lowerCase(labelOf(id));
      return rankOf(query, place.slice(place.lastIndexOf("/") + 1), place);
    };
    return best(this.folders.visibleIds(actor), limit, rank).map((id) => ({
      title: labelOf(id),
      detail: "",
      page: folderPath(id),
    }));
  }

  /** A job's page is its form, so that choosing it never starts it unseen. */
  findJobs(actor: Actor, query: Query, limit: number): Result[] {
    return this.matching(actor, query, limit).map(({ folder, job }) => ({
      title: job.id,
      detail: labelOf(folder),
      page: `${folderPath(folder)}?${new URLSearchParams({ run: job.id })}`,
    }));
  }

  matching(actor: Actor, query: Query, limit: number): Entry[] {
    const all = this.folders
      .visible(actor)
      .flatMap((folder) => this.entries.getOrInsertComputed(folder, entriesOf));
    return best(all, limit, ({ name, place, description }) => rankOf(query, name, place, description));
  }
}

function entriesOf({ id, jobs }: Folder): Entry[] {
  const place = lowerCase(labelOf(id));
  return jobs.map((job) => ({
    folder: id,
    job,
    name: lowerCase(job.id),
    // People also type `app/build`, as a run is named, and `run build`.
    place: lowerCase(`run ${place}/${job.id} ${job.aliases.join(" ")}`),
    description: lowerCase(job.description),
  }));
}

function labelOf(folder: string): string {
  return folder === rootFolder ? "Workspace" : folder;
}

function folderPath(folder: string): string {
  return `/folders/${folder.split("/").map(encodeURIComponent).join("/")}`;
}
