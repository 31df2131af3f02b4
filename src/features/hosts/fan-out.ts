import { closeSync, constants, existsSync, openSync, renameSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as yieldToOthers } from "node:timers/promises";
import type { Base } from "#core/base.ts";
import { conflict } from "#core/errors.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { RunRow } from "#features/runs/tables.ts";
import { isLive, type Launch, type RunEnding, type RunExtension } from "#features/runs/types.ts";
import { newId } from "#lib/ids.ts";
import { log } from "#lib/log.ts";
import type { HostRuns } from "./host-runs.ts";
import { type HostRow, sshJob } from "./tables.ts";

/** A child's `data`. */
interface Part {
  parentId: string;
  /** Its place among its parent's children. */
  index: number;
}

const reportLines = 200;
const batchSize = 5;

/**
 * The parent's process. It prints each child's report as the server leaves it, in order, and rings no server
 * itself, so it needs no credential and outlives a restart. `bell` is opened first so that no ring is missed.
 */
const reporter = `
mkfifo bell && exec 3<> bell || exit
printf '\\033[2mEach host has a run of its own. Their output follows here as they end.\\033[0m\\n\\n'
next=0 good=0
while [ $next -lt "$1" ]; do
  if [ -e $next.ok ]; then cat $next.ok; good=$((good + 1))
  elif [ -e $next.bad ]; then cat $next.bad
  else read -r _ <&3; continue
  fi
  next=$((next + 1))
done
echo "Succeeded on $good of $1."
[ $good = "$1" ]`;

/** A run on a tag is the parent of one run for each host. It succeeds if they all do, and its end ends them. */
export class FanOut implements RunExtension {
  private readonly closing = new AbortController();
  /** Children that must not start yet, or any more. */
  private readonly keptBack = new Set<string>();

  constructor(private readonly deps: Base & RunServices & { hostRuns: HostRuns }) {}

  /**
   * No child starts until the queue has taken them all, so a full queue leaves every host untouched.
   * After a crash it carries on where it was, so no host gets the command twice.
   */
  async begin(launch: Launch, hosts: HostRow[], words: string[]): Promise<void> {
    const { runs, runPaths, hostRuns } = this.deps;
    const { run, actor } = launch;
    const earlier = hostRuns.children(run.id);
    const begun = new Set(earlier.map(({ hostId }) => hostId));
    const parts = hosts
      .filter(({ id }) => !begun.has(id))
      .map((host, place) => ({ id: newId(), host, index: earlier.length + place }));
    const count = earlier.length + parts.length;
    if (count === 0) throw conflict("no host has the tag any longer");

    launch.cwd = runPaths.makeScratch(run.id, "reports");
    launch.command = ["/bin/sh", "-c", reporter, "sh", String(count)];
    const origin = { kind: "tag", id: run.id, page: `/runs/${run.id}` };
    await this.inBatches(parts, ({ id, host, index }) => {
      const request = {
        folder: run.path,
        job: sshJob,
        args: [host.name, ...words],
        reason: run.reason ?? undefined,
      };
      this.keptBack.add(id);
      runs.start(actor, request, { id, origin, data: { parentId: run.id, index } satisfies Part });
      hostRuns.link({ runId: id, hostId: host.id, parentId: run.id });
    });
    for (const { id } of parts) this.keptBack.delete(id);
    runs.advance();
  }

  delays(runId: string): boolean {
    return this.keptBack.has(runId);
  }

  /** A parent's end waits for its children's, so that whatever follows it finds the hosts at rest. */
  async finish({ run }: RunEnding): Promise<void> {
    const { runs, hostRuns } = this.deps;
    if (run.job !== sshJob) return;
    const live = hostRuns.children(run.id).flatMap(({ run: { id, state } }) => (isLive(state) ? id : []));
    for (const id of live) this.keptBack.add(id);
    await this.inBatches(live, (id) => {
      runs.end(id, run.state === "killed" ? "killed" : "stopped");
      this.keptBack.delete(id);
    });
    for (const id of live) await runs.untilEnded(id, this.closing.signal);
  }

  noteEnd(run: RunRow): void {
    if (run.job === sshJob && run.data)
      this.deps.db.afterCommit(() => void this.report(run).catch(log.error));
  }

  /** Makes up for the reports that the last server did not get to. */
  resume(): void {
    const { db, hostRuns } = this.deps;
    const live = db.$client.query<{ id: string }, [string]>(
      "SELECT id FROM runs WHERE job = ? AND state = 'running'",
    );
    const children = live.all(sshJob).flatMap(({ id }) => hostRuns.children(id));
    for (const { run } of children) if (!isLive(run.state)) this.noteEnd(run);
  }

  close(): void {
    this.closing.abort();
  }

  /** Each change of the queue looks at all of it, so a long list lets other work in between. */
  private async inBatches<Item>(items: Item[], change: (item: Item) => void): Promise<void> {
    for (let at = 0; at < items.length; at += batchSize) {
      if (at > 0) await yieldToOthers();
      this.deps.db.atomically(() => items.slice(at, at + batchSize).forEach(change));
    }
  }

  private async report(run: RunRow): Promise<void> {
    const { parentId, index } = run.data as Part;
    const { output, outputTruncated } = await this.deps.runOutput.tail(run.id, reportLines);
    const dir = join(this.deps.runPaths.scratch(parentId), "reports");
    if (!existsSync(dir)) return;

    const { state, error, exitCode, args, url } = this.deps.runs.view(run);
    const isOk = state === "ok";
    const why = error ?? (state === "failed" && `exit code ${exitCode}`);
    const heading = `\x1b[1;${isOk ? 32 : 31}m${args[0]}: ${state}\x1b[0m${why ? `, ${why}` : ""}`;
    // The heading has the error already.
    const body = output.replace(`task-ui: ${error}`, "").trimEnd();
    const text = [heading, outputTruncated && `(the start is at ${url})`, body].filter(Boolean).join("\n");
    writeFileSync(join(dir, "draft"), `${text}\n\n`, { mode: 0o600 });
    renameSync(join(dir, "draft"), join(dir, `${index}.${isOk ? "ok" : "bad"}`));
    ring(join(dir, "bell"));
  }
}

function ring(bell: string): void {
  try {
    const fd = openSync(bell, constants.O_WRONLY | constants.O_NONBLOCK);
    writeSync(fd, "\n");
    closeSync(fd);
  } catch {
    // The parent does not listen yet, and looks for reports before it does; or it has ended.
  }
}
