import { lstatSync, readdirSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Base } from "#core/base.ts";
import type { StoredBlob } from "#core/blobs.ts";
import type { RunServices } from "#features/runs/index.ts";
import { branchCheck, type Launch, type RunEnding, type RunExtension } from "#features/runs/types.ts";
import type { SecretServices } from "#features/secrets/index.ts";
import { formatBytes } from "#lib/bytes.ts";
import { shorten } from "#lib/shorten.ts";
import { fileLimit } from "./artifacts.ts";
import { chunksOf, describeFailure, type LeftFile, notPlain, openPlainFile, walk } from "./left-files.ts";
import { LogMasking } from "./log-masking.ts";
import { asidePath, faultOf } from "./paths.ts";
import type { ArtifactStore } from "./store.ts";
import type { Visibility } from "./visibility.ts";

const dirName = "artifacts";
/** Files that are copied side by side, and then stored in one transaction. */
const batchSize = 32;
const countLimit = 100_000;
const noticeLimit = 10;

interface Collection extends RunEnding {
  masking: LogMasking;
}

function describe(path: string): string {
  return `the artifact ${JSON.stringify(shorten(path, 200))}`;
}

/** Gives each run `$TASK_UI_ARTIFACTS`, and moves what it leaves there into the tree. */
export class Collector implements RunExtension {
  constructor(
    private readonly deps: Base &
      RunServices &
      SecretServices & { store: ArtifactStore; visibility: Visibility },
  ) {}

  prepare({ run, env }: Launch): void {
    env.TASK_UI_ARTIFACTS = this.deps.runPaths.makeScratch(run.id, dirName);
  }

  finish(ending: RunEnding): Promise<void> | undefined {
    const scratch = this.deps.runPaths.scratch(ending.run.id);
    const dir = join(scratch, dirName);
    const stats = lstatSync(dir, { throwIfNoEntry: false });
    if (stats && !stats.isDirectory())
      ending.notice("no artifacts were kept: $TASK_UI_ARTIFACTS is no longer a directory");
    if (!stats?.isDirectory() || readdirSync(dir).length === 0) return undefined;
    // Only the server's own part of the path is resolved: the job may have put a link in the rest.
    return this.collect(ending, join(realpathSync(dirname(scratch)), basename(scratch), dirName));
  }

  private async collect(ending: RunEnding, dir: string): Promise<void> {
    let remarks = 0;
    const notice = (text: string): void => {
      if (++remarks <= noticeLimit) ending.notice(text);
    };
    const collection = { ...ending, notice, masking: new LogMasking(this.deps.secrets, ending.run) };
    const batch: LeftFile[] = [];
    let count = 0;
    for await (const file of walk(Buffer.from(dir))) {
      if (++count > countLimit) {
        ending.notice(`only the first ${countLimit} artifacts were kept; leave so many as one archive`);
        break;
      }
      if (batch.push(file) === batchSize) await this.take(collection, batch.splice(0));
    }
    await this.take(collection, batch);
    if (remarks > noticeLimit)
      ending.notice(`${remarks - noticeLimit} more artifacts were set aside, masked or not kept`);
  }

  private async take(collection: Collection, files: LeftFile[]): Promise<void> {
    const { run, actor, notice } = collection;
    const { db, store, visibility } = this.deps;
    const aside = (path: string): string => asidePath(run.id, path);
    // A collection that a crash cut short starts again from the top.
    const fresh = files.filter(
      ({ path }) => !store.hasFromRun(run.id, path) && !store.hasFromRun(run.id, aside(path)),
    );
    using held = new DisposableStack();
    const copies = await Promise.all(
      fresh.map(async (file) => {
        const copy = file.refusal ?? (await this.copy(file, collection));
        return { path: file.path, copy: typeof copy === "string" ? copy : held.use(copy) };
      }),
    );

    const source = { runId: run.id, runPath: run.path, runJob: run.job, userId: run.userId };
    // Or a branch could pass its build off as the latest version of the folder's.
    const unreviewed = run.origin?.kind === branchCheck ? "it comes from a branch" : undefined;
    db.atomically(() => {
      for (const { path, copy } of copies) {
        if (typeof copy === "string") {
          notice(`${describe(path)} was not kept: ${copy}`);
          continue;
        }
        const fault = faultOf(path);
        const obstacle = fault ? `its path ${fault}` : (unreviewed ?? store.obstacle(path, actor));
        store.add(obstacle ? aside(path) : path, copy, source);
        if (obstacle) notice(`${describe(path)} was kept as ${aside(path)}: ${obstacle}`);
      }
      visibility.announce([source]);
    });
  }

  /**
   * The stored content, or why there is none. It is copied and not renamed, as a process that the job
   * left behind may still have the file open.
   */
  private async copy(
    { absolute, path }: LeftFile,
    { masking, notice }: Collection,
  ): Promise<StoredBlob | string> {
    try {
      const opened = await openPlainFile(absolute);
      if (!opened) return notPlain;
      await using file = opened.file;
      if (opened.size > fileLimit) return `it is over the limit of ${formatBytes(fileLimit)}`;
      const blob = await this.deps.store.blobs.put(masking.apply(path, chunksOf(file, opened.size)));
      if (masking.covers(path) && blob.size !== opened.size)
        notice(`${describe(path)} had a secret in it, which was masked`);
      return blob;
    } catch (error) {
      return describeFailure(error);
    }
  }
}
