import { setImmediate as yieldToOthers } from "node:timers/promises";
import { invalid } from "#core/errors.ts";
import type { Mark } from "#supervisor/protocol.ts";
import { gapNotice } from "./output.ts";
import type { Recording } from "./recording.ts";
import type { Run } from "./types.ts";

/** Produces a piece only when the reader wants one, and lets other requests in between. */
function streamOf(pieces: Iterator<string | Uint8Array>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    async pull(controller): Promise<void> {
      await yieldToOthers();
      const { done, value } = pieces.next();
      if (done) controller.close();
      else controller.enqueue(typeof value === "string" ? Buffer.from(value) : value);
    },
  });
}

export function attachment(run: Run, extension: string, type: string, pieces: Iterator<string>): Response {
  const name = `${run.name.replace(/[^\w.-]+/g, "-")}-${run.id}.${extension}`;
  return new Response(streamOf(pieces), {
    headers: { "content-type": type, "content-disposition": `attachment; filename="${name}"` },
  });
}

function* keptBytes(recording: Recording, from: number, to: number): Generator<Uint8Array> {
  let expected = from;
  for (const { offset, bytes } of recording.stretches(from, to)) {
    if (offset > expected) yield Buffer.from(gapNotice(offset - expected));
    yield bytes;
    expected = offset + bytes.length;
  }
}

/** The recorded bytes. A range is in the run's own offsets, and is cut short where it meets the gap. */
export function bytesResponse(recording: Recording, range: string | null): Response {
  const { size, gap } = recording;
  const headers = { "content-type": "application/octet-stream", "accept-ranges": "bytes" };
  if (!range) return new Response(streamOf(keptBytes(recording, 0, size)), { headers });

  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(range) ?? [];
  if (!first && !last) throw invalid(`the range "${range}" is not one range of bytes, such as bytes=0-1023`);
  let from = first ? Number(first) : Math.max(0, size - Number(last));
  let to = first && last ? Math.min(Number(last) + 1, size) : size;
  if (gap && from < gap.end && to > gap.start) {
    if (from < gap.start && first) to = gap.start;
    else from = gap.end;
  }
  if (from >= to) return new Response(null, { status: 416, headers: { "content-range": `bytes */${size}` } });
  return new Response(streamOf(keptBytes(recording, from, to)), {
    status: 206,
    headers: { ...headers, "content-range": `bytes ${from}-${to - 1}/${size}` },
  });
}

/** The recording in asciicast v2: a header, then a line for each output and resize. */
export function* asciicast(run: Run, recording: Recording): Generator<string> {
  const marks = recording.marks();
  let mark: Mark | undefined = marks.next().value;
  const { cols, rows } = mark ?? recording.terminalSize();
  const timestamp = Math.floor(Date.parse(run.startedAt ?? run.createdAt) / 1000);
  let lines = `${JSON.stringify({ version: 2, width: cols, height: rows, timestamp, title: run.name })}\n`;

  // One decoder for the whole, since a character may be split between two outputs.
  const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  const event = ({ elapsed }: Mark, type: string, data: string): string =>
    data ? `${JSON.stringify([elapsed / 1000, type, data])}\n` : "";
  while (mark) {
    const next: Mark | undefined = marks.next().value;
    for (const bytes of keptBytes(recording, mark.offset, next?.offset ?? recording.size)) {
      lines += event(mark, "o", decoder.decode(bytes, { stream: true }));
      if (lines.length < 64 * 1024) continue;
      yield lines;
      lines = "";
    }
    if (!next) lines += event(mark, "o", decoder.decode());
    else if (next.cols !== mark.cols || next.rows !== mark.rows)
      lines += event(next, "r", `${next.cols}x${next.rows}`);
    mark = next;
  }
  yield lines;
}
