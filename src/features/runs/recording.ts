import { closeSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  decodeMark,
  defaultSize,
  files,
  type Mark,
  markBytes,
  type TerminalSize,
} from "#supervisor/protocol.ts";

interface Part {
  path: string;
  start: number;
  end: number;
}

export interface Stretch {
  /** Later than what was asked for when that part of a capped recording is gone. */
  offset: number;
  bytes: Buffer;
}

function sizeOf(path: string): number {
  return statSync(path, { throwIfNoEntry: false })?.size ?? 0;
}

/** A file that the supervisor or retention has just removed reads as empty. */
function readAt(path: string, position: number, length: number): Buffer {
  let descriptor: number;
  try {
    descriptor = openSync(path, "r");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return Buffer.alloc(0);
    throw error;
  }
  try {
    const buffer = Buffer.allocUnsafe(length);
    return buffer.subarray(0, readSync(descriptor, buffer, 0, length, position));
  } finally {
    closeSync(descriptor);
  }
}

/** A run's output by offset, as it stood when this was made. Past the cap it has a gap in the middle. */
export class Recording {
  private readonly parts: Part[];

  constructor(private readonly dir: string) {
    const names = statSync(dir, { throwIfNoEntry: false }) ? readdirSync(dir) : [];
    this.parts = names
      .filter((name) => name.startsWith(files.output))
      .map((name) => {
        const path = join(dir, name);
        const start = Number(name.split(".")[1] ?? 0);
        return { path, start, end: start + sizeOf(path) };
      })
      .filter(({ start, end }) => end > start)
      .sort((a, b) => a.start - b.start);
  }

  /** How many bytes the run has written, those in the gap included. */
  get size(): number {
    return this.parts.at(-1)?.end ?? 0;
  }

  get keptBytes(): number {
    return this.parts.reduce((sum, { start, end }) => sum + end - start, 0);
  }

  get gap(): { start: number; end: number } | null {
    const [head, tail] = this.parts;
    return head && tail && head.end < tail.start ? { start: head.end, end: tail.start } : null;
  }

  /** At most `length` bytes from one part, at or after `offset`. Undefined at the end. */
  read(offset: number, length: number): Stretch | undefined {
    for (const { path, start, end } of this.parts) {
      if (end <= offset) continue;
      const from = Math.max(offset, start);
      const bytes = readAt(path, from - start, Math.min(length, end - from));
      if (bytes.length > 0) return { offset: from, bytes };
    }
    return undefined;
  }

  /** What is kept of `from` up to `to`, in pieces. */
  *stretches(from = 0, to: number = this.size, pieceSize = 256 * 1024): Generator<Stretch> {
    for (let offset = from; offset < to;) {
      const stretch = this.read(offset, pieceSize);
      if (!stretch || stretch.offset >= to) return;
      yield { offset: stretch.offset, bytes: stretch.bytes.subarray(0, to - stretch.offset) };
      offset = stretch.offset + stretch.bytes.length;
    }
  }

  /** The last `length` bytes or fewer, with no gap in them. */
  last(length: number): Stretch {
    const offset = Math.max(this.size - length, this.gap?.end ?? 0);
    return {
      offset,
      bytes: Buffer.concat(Array.from(this.stretches(offset, this.size, length), ({ bytes }) => bytes)),
    };
  }

  *marks(): Generator<Mark> {
    const pieceSize = 4096 * markBytes;
    for (let position = 0; ; position += pieceSize) {
      const bytes = readAt(join(this.dir, files.timing), position, pieceSize);
      for (let at = 0; at + markBytes <= bytes.length; at += markBytes) yield decodeMark(bytes, at);
      if (bytes.length < pieceSize) return;
    }
  }

  terminalSize(): TerminalSize {
    const path = join(this.dir, files.timing);
    const count = Math.floor(sizeOf(path) / markBytes);
    if (count === 0) return defaultSize;
    const { cols, rows } = decodeMark(readAt(path, (count - 1) * markBytes, markBytes), 0);
    return { cols, rows };
  }
}
