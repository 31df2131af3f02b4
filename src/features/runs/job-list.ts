import type { Actor } from "#core/actor.ts";
import { invalid, refusalOf } from "#core/errors.ts";
import { isWithin } from "#core/folder-scope.ts";
import { listBudget } from "#core/page.ts";
import type { FolderSettings } from "#features/folder-settings/folder-settings.ts";
import type {
  DiscoveryError,
  Folder,
  Folders,
  Job,
  JobIdentity,
  PlaceRequest,
} from "#features/folders/types.ts";
import { pacer } from "#lib/pacer.ts";
import { shorten } from "#lib/shorten.ts";
import type { PastRun, RunHistory } from "./history.ts";

export interface ListedJob extends Pick<Job, "id" | "description" | "source"> {
  canRun: boolean;
  lastRun: PastRun | null;
  aliases?: string[];
  parameters?: Job["parameters"];
}

export interface ListedFolder {
  id: string;
  jobs: ListedJob[];
  /** The IDs of the jobs of the job skills that apply, such as `@git:status`. */
  skillJobs?: string[];
  errors: DiscoveryError[];
}

export interface JobPage {
  folders: ListedFolder[];
  /** Pass it back for the rest. A very large folder continues on the next page under the same ID. */
  cursor: string | null;
}

export interface JobDetail extends Job {
  canRun: boolean;
  /** Why the caller may not run it. */
  refusal: string | null;
  /** Why running it now takes `force` and a reason. */
  closed: string | null;
  /** Newest first. */
  recent: PastRun[];
}

/** A directory's page. `id` is its real path. */
export interface FolderDetail extends Omit<Folder, "jobs" | "skills"> {
  jobs: JobDetail[];
  skills: Array<Omit<Folder["skills"][number], "jobs"> & { jobs: JobDetail[] }>;
}

interface Deps {
  folders: Folders;
  folderSettings: FolderSettings;
  history: RunHistory;
}

const trendLength = 12;
const mostErrors = 20;
const mostSkillJobs = 200;
/** More than fit a page. */
const mostJobs = 700;

/** Jobs as discovery found them, with who may run each and how it went. */
export class JobList {
  constructor(private readonly deps: Deps) {}

  /** With `within`, that folder and those below it. */
  async page(actor: Actor, within: string | undefined, cursor: string | null | undefined): Promise<JobPage> {
    const { folders, history } = this.deps;
    await folders.ready();
    const root = within === undefined ? undefined : folders.place(actor, { folder: within }).path;
    const wanted = folders.visible(actor).filter(({ id }) => root === undefined || isWithin(id, root));
    // A repository's hundreds of fixtures must not push the next repository off the first page.
    const all = wanted.sort((a, b) => Number(a.id.includes("/")) - Number(b.id.includes("/")));
    const [first, firstJob] = startOf(all, cursor);
    let skipped = firstJob;

    const listed: ListedFolder[] = [];
    let room = listBudget;
    for (const folder of all.slice(first)) {
      const entry = this.heading(folder);
      room -= JSON.stringify(entry).length + 1;
      const jobs = folder.jobs.slice(skipped, skipped + mostJobs);
      const lastRuns = history.lastRuns(
        folder.id,
        jobs.map(({ id }) => id),
      );
      for (const job of jobs) {
        const row = this.row(actor, folder.id, job, lastRuns.get(job.id) ?? null);
        room -= JSON.stringify(row).length + 1;
        if (room < 0 && (listed.length > 0 || entry.jobs.length > 0)) break;
        entry.jobs.push(row);
      }
      if (room < 0 && listed.length > 0) return { folders: listed, cursor: `0:${folder.id}` };
      listed.push(entry);
      const next = skipped + entry.jobs.length;
      if (next < folder.jobs.length) return { folders: listed, cursor: `${next}:${folder.id}` };
      skipped = 0;
    }
    return { folders: listed, cursor: null };
  }

  async detail(actor: Actor, request: PlaceRequest): Promise<FolderDetail> {
    const { folders } = this.deps;
    await folders.settle(request);
    const folder = folders.at(folders.place(actor, request));
    const pace = pacer();
    const described = (jobs: readonly Job[]): Promise<JobDetail[]> =>
      Array.fromAsync(jobs, async (job) => {
        await pace();
        return this.describe(actor, folder.id, job);
      });
    const skills = await Array.fromAsync(folder.skills, async (skill) => ({
      ...skill,
      jobs: await described(skill.jobs),
    }));
    return { ...folder, jobs: await described(folder.jobs), skills };
  }

  private describe(actor: Actor, path: string, job: Job): JobDetail {
    const { folderSettings, history } = this.deps;
    const target = targetOf(path, job);
    const refusal = refusalOf(() => folderSettings.requireRun(actor, target));
    const closed = refusalOf(() => folderSettings.requireOpen(target));
    return {
      ...job,
      canRun: refusal === null,
      refusal,
      closed,
      recent: history.latest(path, job.id, trendLength),
    };
  }

  private heading({ id, skills, errors }: Folder): ListedFolder {
    const shown = errors
      .slice(0, mostErrors)
      .map((error) => ({ ...error, message: shorten(error.message, 500) }));
    const skillJobs = skills.flatMap(({ jobs }) => jobs.map((job) => job.id)).slice(0, mostSkillJobs);
    return { id, jobs: [], ...(skillJobs.length > 0 && { skillJobs }), errors: shown };
  }

  private row(actor: Actor, path: string, job: Job, lastRun: PastRun | null): ListedJob {
    const { id, description, source, aliases, parameters } = job;
    return {
      id,
      description: shorten(description, 300),
      source,
      canRun: this.deps.folderSettings.mayRun(actor, targetOf(path, job)),
      lastRun,
      ...(aliases.length > 0 && { aliases }),
      ...(parameters.length > 0 && { parameters }),
    };
  }
}

function targetOf(path: string, { id }: Job): JobIdentity {
  return { path, job: id, declared: !id.startsWith("@") };
}

/** A cursor is the number of jobs already listed, a colon, and their folder. */
function startOf(
  folders: readonly Folder[],
  cursor: string | null | undefined,
): [folder: number, job: number] {
  if (!cursor) return [0, 0];
  const [, skipped, id] = /^(\d+):(.+)$/s.exec(cursor) ?? [];
  const index = folders.findIndex((folder) => folder.id === id);
  if (index < 0)
    throw invalid("cursor: its folder is gone, or list_jobs did not give it; start again without one");
  return [index, Number(skipped)];
}
