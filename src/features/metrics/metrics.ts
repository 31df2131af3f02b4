import type { ErrorCode } from "#core/errors.ts";
import type { RunRow } from "#features/runs/tables.ts";
import { log } from "#lib/log.ts";
import { once } from "#lib/once.ts";
import { second } from "#lib/time.ts";
import type { Sources } from "./gauges.ts";
import type { Instruments } from "./instruments.ts";

/** Short enough to catch the stalls that people notice. */
const tick = 20;

/** Counts what happens, while metrics are on. Until then it costs nothing, and the library stays unloaded. */
export class Metrics {
  private readonly instruments = once(
    async () => new (await import("./instruments.ts")).Instruments(this.sources),
  );
  private timer: Timer | undefined;

  constructor(private readonly sources: Sources) {}

  turn(on: boolean): void {
    clearInterval(this.timer);
    this.timer = on ? this.watchEventLoop() : undefined;
  }

  countRequest(route: string, status: number, ms: number): void {
    this.count(({ requests, requestTime }) => {
      requests.inc({ route, status });
      requestTime.observe({ route }, ms / second);
    });
  }

  countToolCall(tool: string, outcome: ErrorCode | "ok", ms: number): void {
    this.count(({ toolCalls, toolTime }) => {
      toolCalls.inc({ tool, outcome });
      toolTime.observe({ tool }, ms / second);
    });
  }

  countRun({ state, createdAt, startedAt, endedAt }: RunRow): void {
    this.count(({ endedRuns, runWait, runTime }) => {
      endedRuns.inc({ state });
      if (!startedAt || !endedAt) return;
      runWait.observe(secondsBetween(createdAt, startedAt));
      runTime.observe({ state }, secondsBetween(startedAt, endedAt));
    });
  }

  async scrape(): Promise<Response> {
    const { registry } = await this.instruments();
    return new Response(await registry.metrics(), { headers: { "content-type": registry.contentType } });
  }

  private count(record: (instruments: Instruments) => void): void {
    if (this.timer) this.instruments().then(record).catch(log.error);
  }

  private watchEventLoop(): Timer {
    let last: number | undefined;
    return setInterval(() => {
      const now = performance.now();
      // The first tick waits for start-up, which holds up nobody.
      const late = Math.max(0, now - (last ?? now) - tick);
      last = now;
      this.count(({ loopDelay }) => loopDelay.observe(late / second));
    }, tick).unref();
  }
}

function secondsBetween(from: string, to: string): number {
  return Math.max(0, Date.parse(to) - Date.parse(from)) / second;
}
