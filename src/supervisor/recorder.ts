import { closeSync, fdatasyncSync, openSync, unlinkSync, writeFileSync } from "node:fs";
import { encodeMark, files, type TerminalSize } from "./protocol.ts";

const tailParts = 4;
/** About one frame of a replay. Past the cap marks thin out, so that they stay small too. */
const markInterval = { usual: 15, pastCap: 1000 };

function create(name: string): number {
  return openSync(name, "wx", 0o600);
}

/**
 * Appends a run's output and notes when it came. Half of the cap holds the start. The other half is
 * a few parts, of which the oldest goes when a new one is needed, so offsets never move.
 */
export class Recorder {
  /** Fails if another supervisor has claimed this run, which is why no run starts twice. */
  private part = create(files.output);
  private readonly timing = create(files.timing);
  private readonly tail: string[] = [];
  private readonly started = performance.now();
  private offset = 0;
  private room: number;
  private lastMark = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly cap: number,
    private size: TerminalSize,
  ) {
    this.room = Math.ceil(cap / 2);
  }

  append(bytes: Uint8Array): void {
    if (bytes.length === 0) return;
    const interval = this.offset > this.cap ? markInterval.pastCap : markInterval.usual;
    if (performance.now() - this.lastMark >= interval) this.mark();

    for (let rest = bytes; rest.length > 0;) {
      if (this.room === 0) this.startPart();
      const piece = rest.subarray(0, this.room);
      writeFileSync(this.part, piece);
      this.offset += piece.length;
      this.room -= piece.length;
      rest = rest.subarray(piece.length);
    }
  }

  resize(size: TerminalSize): void {
    this.size = size;
    this.mark();
    // Output that follows gets a mark of its own, however soon it comes.
    this.lastMark = Number.NEGATIVE_INFINITY;
  }

  sync(): void {
    if (this.offset > 0) fdatasyncSync(this.part);
  }

  private mark(): void {
    this.lastMark = performance.now();
    const elapsed = Math.round(this.lastMark - this.started);
    writeFileSync(this.timing, encodeMark({ offset: this.offset, elapsed, ...this.size }));
  }

  private startPart(): void {
    const name = `${files.output}.${this.offset}`;
    const next = create(name);
    closeSync(this.part);
    this.part = next;
    this.room = Math.ceil(this.cap / 2 / tailParts);
    this.tail.push(name);
    for (const old of this.tail.splice(0, this.tail.length - tailParts)) unlinkSync(old);
  }
}
