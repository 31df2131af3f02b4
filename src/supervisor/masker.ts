import { formsOf } from "./secret-forms.ts";

const mask = Buffer.from("***");
const nothing = new Uint8Array(0);

/**
 * A form is found by its first bytes, which stand together. After them line breaks do not count,
 * as terminals rewrite them and `base64` adds its own.
 */
const headLength = 4;

interface Form {
  /** The head as it is, then the rest without line breaks. */
  bytes: Uint8Array;
  /** The most line-break bytes in a row that a match passes over, which bounds what is held back. */
  longestBreak: number;
}

const noMatch = 0;
const undecided = Number.POSITIVE_INFINITY;

/** Replaces secrets in a stream with `***`. The result does not depend on where the chunks are cut. */
export class Masker {
  private readonly byFirstByte: Form[][] = [];
  /** Marks the hashes of the heads, and of the first and the last three bytes of each. */
  private readonly heads = new Uint8Array(2 ** 16);
  private readonly triples = new Uint8Array(2 ** 16);
  /** Marks the first bytes of the forms that are shorter than a head. */
  private readonly shortStarts = new Uint8Array(256);

  /** The tail that could begin a secret, and how much of it has been sent or masked already. */
  private held: Uint8Array = nothing;
  private sent = 0;
  private masked = 0;

  constructor(secrets: readonly string[]) {
    for (const text of new Set(secrets.flatMap(formsOf))) this.add(Buffer.from(text));
  }

  /** What can be shown now. It may be a view of `chunk`. */
  push(chunk: Uint8Array): Uint8Array {
    if (this.byFirstByte.length === 0) return chunk;
    return this.scan(this.held.length === 0 ? chunk : Buffer.concat([this.held, chunk]), false);
  }

  /** What was held back, at the end of the stream. */
  flush(): Uint8Array {
    return this.scan(this.held, true);
  }

  /**
   * Gives up a held tail of up to three bytes, for the echo of a key that someone waits to see.
   * Should a secret follow after all, its rest is masked.
   */
  releaseEcho(): Uint8Array {
    const { held, sent } = this;
    if (held.length >= headLength || held.some((byte) => this.shortStarts[byte])) return nothing;
    this.sent = held.length;
    return held.subarray(sent);
  }

  private add(text: Buffer): void {
    const breaks = text.toString("latin1", headLength).match(/[\r\n]+/g) ?? [];
    const first = text.readUint8(0);
    this.byFirstByte[first] ??= [];
    this.byFirstByte[first].push({
      bytes: breaks.length === 0 ? text : text.filter((byte, index) => index < headLength || !isBreak(byte)),
      longestBreak: 2 * Math.max(2, ...breaks.map(({ length }) => length)),
    });

    if (text.length < headLength) {
      this.shortStarts[first] = 1;
      this.triples.fill(1);
    } else {
      const head = text.readInt32LE();
      this.heads[hashOf(head)] = 1;
      this.triples[hashOf(head & 0xffffff)] = 1;
      this.triples[hashOf(head >>> 8)] = 1;
    }
  }

  private scan(data: Uint8Array, atEnd: boolean): Uint8Array {
    const parts: Uint8Array[] = [];
    let { sent, masked } = this;
    const view = new DataView(data.buffer, data.byteOffset, data.length);
    let at = this.nextCandidate(view, 0);
    for (; at < data.length; at = this.nextCandidate(view, at + 1)) {
      const end = this.longestMatch(data, at, atEnd);
      if (end === undecided) break;
      if (end === noMatch) continue;
      // Matches that overlap share one mask.
      if (at >= masked) parts.push(data.subarray(sent, at), mask);
      masked = Math.max(masked, end);
      sent = Math.max(sent, end);
    }

    // A copy, as the caller may fill the chunk again.
    this.held = at === data.length ? nothing : new Uint8Array(data.subarray(at));
    this.sent = Math.max(0, sent - at);
    this.masked = Math.max(0, masked - at);
    const rest = data.subarray(sent, at);
    return parts.length === 0 ? rest : Buffer.concat([...parts, rest]);
  }

  /** The next place where a form may start. The last few places, too short for a head, all may. */
  private nextCandidate(data: DataView, from: number): number {
    const { heads, triples, shortStarts } = this;
    const last = data.byteLength - headLength;
    let at = from;
    // Heads at two neighbouring places would share three bytes, so one look rules out both.
    for (; at < last; at += 2) {
      const word = data.getInt32(at, true);
      if (!triples[hashOf(word >>> 8)]) continue;
      if (heads[hashOf(word)] || shortStarts[word & 0xff]) return at;
      const next = data.getInt32(at + 1, true);
      if (heads[hashOf(next)] || shortStarts[next & 0xff]) return at + 1;
    }
    return at;
  }

  private longestMatch(data: Uint8Array, start: number, atEnd: boolean): number {
    let longest = noMatch;
    for (const form of this.byFirstByte[data[start] as number] ?? []) {
      const end = matchEnd(form, data, start);
      if (end !== undecided || !atEnd) longest = Math.max(longest, end);
    }
    return longest;
  }
}

function matchEnd({ bytes, longestBreak }: Form, data: Uint8Array, start: number): number {
  let at = start;
  for (let index = 0; index < bytes.length; index++, at++) {
    const limit = index < headLength ? at : at + longestBreak;
    while (at < limit && isBreak(data[at])) at++;
    if (at === data.length) return undecided;
    if (data[at] !== bytes[index]) return noMatch;
  }
  return at;
}

function isBreak(byte: number | undefined): boolean {
  return byte === 0x0a || byte === 0x0d;
}

function hashOf(word: number): number {
  return Math.imul(word, 0x9e3779b1) >>> 16;
}
