import { type ConsolaInstance, createConsola, LogLevels, type LogObject } from "consola/core";
import { mebibyte } from "./bytes.ts";
import { now } from "./time.ts";

// `process.stderr` would load Node's streams, which costs start-up a tenth of its time.
const stderr = Bun.stderr.writer();

function textOf(value: unknown): string {
  if (!(value instanceof Error)) return typeof value === "string" ? value : Bun.inspect(value);
  return `${value.stack ?? value.message}${value.cause ? `\ncaused by ${textOf(value.cause)}` : ""}`;
}

/** What has been written since stderr last took everything. Bun keeps the rest in memory. */
let backlog = 0;

function writeLine(line: string): void {
  try {
    if (backlog < 16 * mebibyte) {
      backlog += line.length;
      // No token is logged on purpose, but a client can put one in a path or an error can quote it.
      stderr.write(`${line.replace(/tui_[\w-]{43}/g, "tui_***")}\n`);
    }
    if (typeof stderr.flush() === "number") backlog = 0;
  } catch {
    // A full disk or a reader that has gone must not fail the work that is being logged.
  }
}

function writeText({ type, tag, args }: LogObject): void {
  writeLine(`[${type}] ${tag && `request ${tag}: `}${args.map(textOf).join(" ")}`);
}

function writeJson({ type, tag, args }: LogObject): void {
  const errors = args.filter((value) => value instanceof Error);
  const msg = args.map((value) => (value instanceof Error ? value.message : textOf(value))).join(" ");
  const stack = errors.map(textOf).join("\n") || undefined;
  writeLine(JSON.stringify({ time: now(), level: type, msg, requestId: tag || undefined, stack }));
}

let isJson = false;
let errorCount = 0;

function write(entry: LogObject): void {
  if (entry.level === LogLevels.error) errorCount++;
  (isJson ? writeJson : writeText)(entry);
}

/** Logs go to stderr alone: stdout carries results, and the channel's protocol. A tag is a request's ID. */
export const log: ConsolaInstance = createConsola({
  reporters: [{ log: write }],
  level: LogLevels.info,
  throttle: 0,
});

/** From now on each line is one JSON object. */
export function logAsJson(): void {
  isJson = true;
}

export function logsJson(): boolean {
  return isJson;
}

/** A line of the JSON log, for what is too frequent to be read as text. */
export function logRecord(msg: string, fields: object): void {
  if (isJson) writeLine(JSON.stringify({ time: now(), level: "info", msg, ...fields }));
}

export function errorsLogged(): number {
  return errorCount;
}
