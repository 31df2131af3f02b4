import { lineSplitter } from "#lib/lines.ts";
import { second } from "#lib/time.ts";
import type { NomadApi } from "./api.ts";
import { jobIdPattern } from "./job-spec.ts";

const pause = { first: second / 2, longest: 30 * second };

/** One job's watcher. Nomad's events only hurry it, so a missed one costs time and no more. */
export class Watch implements Disposable {
  private woken = Promise.withResolvers<void>();
  private pause = pause.first;

  constructor(readonly onDispose: () => void) {}

  /** What follows an event, such as the verdict that no node fits, has none, so the looks come often again. */
  readonly wake = (): void => {
    this.pause = pause.first;
    this.woken.resolve();
  };

  /** Resolves when it is worth looking again. */
  async next(): Promise<void> {
    const timer = setTimeout(this.woken.resolve, this.pause);
    this.pause = Math.min(this.pause * 2, pause.longest);
    await this.woken.promise;
    clearTimeout(timer);
    this.woken = Promise.withResolvers();
  }

  [Symbol.dispose](): void {
    this.onDispose();
  }
}

/** Follows Nomad's events, on one connection, for as long as any run waits. */
export class Changes {
  private readonly watches = new Map<string, Watch>();
  private stream: AbortController | undefined;

  constructor(private readonly api: NomadApi) {}

  watch(jobId: string, signal: AbortSignal): Watch {
    const watch = new Watch(() => {
      this.watches.delete(jobId);
      if (this.watches.size === 0) this.restart();
    });
    signal.addEventListener("abort", watch.wake);
    this.watches.set(jobId, watch);
    if (!this.stream) this.restart();
    return watch;
  }

  wake(jobId: string): void {
    this.watches.get(jobId)?.wake();
  }

  restart(): void {
    this.stream?.abort();
    this.stream = this.watches.size > 0 ? new AbortController() : undefined;
    if (this.stream) void this.follow(this.stream.signal);
  }

  private async follow(signal: AbortSignal): Promise<void> {
    while (!signal.aborted) {
      try {
        const { body } = await this.api.open("event/stream?topic=Allocation&topic=Job", { signal });
        for (const watch of this.watches.values()) watch.wake();
        // An event holds a whole allocation, of which only the job's name matters here.
        const read = lineSplitter((line) => {
          for (const jobId of new Set(line.match(jobIdPattern))) this.wake(jobId);
        });
        for await (const chunk of body ?? []) read(chunk);
      } catch {
        // Each run finds the cause for itself, and says it.
      }
      if (!signal.aborted) await Bun.sleep(second);
    }
  }
}
