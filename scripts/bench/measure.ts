import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Caller } from "#tests/support/caller.ts";
import { tempDir } from "#tests/support/files.ts";

export function percentile(values: readonly number[], fraction: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * fraction))] ?? Number.NaN;
}

export function median(values: readonly number[]): number {
  return percentile(values, 0.5);
}

/** How long `work` takes, in milliseconds. */
export async function timeOnce(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** The times of `count` runs of `work`, one after another, after a tenth as many to warm up. */
export async function sample(count: number, work: (index: number) => unknown): Promise<number[]> {
  const warmUps = Math.ceil(count / 10);
  const times: number[] = [];
  for (let index = 0; index < warmUps + count; index++) times.push(await timeOnce(() => work(index)));
  return times.slice(warmUps);
}

export async function medianTime(count: number, work: (index: number) => unknown): Promise<number> {
  return median(await sample(count, work));
}

/** A process's resident memory, in MiB. */
export function residentMemory(pid: number): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** A process's memory, in MiB, with each shared page divided among its users. */
export function sharedMemory(pid: number): number {
  return Number(/Pss:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1]) / 1024;
}

/** How long the slowest hundredth of the simplest calls take. */
export async function apiP99(caller: Caller): Promise<number> {
  return percentile(await sample(5000, () => caller.call("whoami")), 0.99);
}

/** Requests a second under `wrk` with eight connections. Throws if any answer is not a success. */
export async function requestRate(
  url: string,
  headers: Record<string, string>,
  body: string,
): Promise<number> {
  const script = join(tempDir({ "post.lua": `wrk.method = "POST"\nwrk.body = [==[${body}]==]` }), "post.lua");
  const flags = Object.entries(headers).flatMap(([name, value]) => ["-H", `${name}: ${value}`]);
  const load = (): Promise<string> => Bun.$`wrk -t1 -c8 -d3s -s ${script} ${flags} ${url}`.text();
  await load();
  const output = await load();
  if (output.includes("Non-2xx")) throw new Error(`some requests failed:\n${output}`);
  return Number(/Requests\/sec:\s+([\d.]+)/.exec(output)?.[1]);
}

/** Milliseconds that a process's main thread has spent on a CPU. */
export function cpuTime(pid: number): number {
  return Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10) / 1e6;
}
