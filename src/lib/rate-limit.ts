import { minute } from "./time.ts";

/** Counts by key, and forgets all of it each minute, so that no flood of keys stays in memory. */
export class RateLimit {
  private readonly counts = new Map<string, number>();
  private currentMinute = 0;

  constructor(readonly perMinute: number) {}

  isSpent(key: string): boolean {
    return this.countOf(key) >= this.perMinute;
  }

  spend(key: string): void {
    this.counts.set(key, this.countOf(key) + 1);
  }

  private countOf(key: string): number {
    const thisMinute = Math.floor(Date.now() / minute);
    if (thisMinute !== this.currentMinute) this.counts.clear();
    this.currentMinute = thisMinute;
    return this.counts.get(key) ?? 0;
  }
}
