/** A backup's format: a gzipped tar of plain files. */
import { closeSync, fstatSync, mkdirSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGunzip, createGzip } from "node:zlib";
import { extract, type Pack, pack } from "tar-stream";
import { mebibyte } from "#lib/bytes.ts";

/** Each piece costs a trip through the streams and to zlib's thread, so they are large. */
export const pieceSize = mebibyte;

export interface OpenFile {
  name: string;
  fd: number;
}

/** Closes each file once it is written. */
export async function writeArchive(files: Iterable<OpenFile>, target: Writable): Promise<void> {
  const archive = pack();
  async function addAll(): Promise<void> {
    for (const file of files) await addFile(archive, file).finally(() => closeSync(file.fd));
    archive.finalize();
  }
  const gzip = createGzip({ level: 1, chunkSize: pieceSize });
  await Promise.all([pipeline(archive, inLargePieces, gzip, target), addAll()]);
}

/** Of a file that is still growing, what it held when it was opened. */
async function addFile(archive: Pack, { name, fd }: OpenFile): Promise<void> {
  const { size, mtime } = fstatSync(fd);
  function read(from: number): Buffer {
    const piece = Buffer.allocUnsafe(Math.min(pieceSize, size - from));
    if (readSync(fd, piece, 0, piece.length, from) < piece.length) throw new Error(`${name} has shrunk`);
    return piece;
  }
  function* pieces(): Generator<Buffer> {
    for (let from = 0; from < size; from += pieceSize) yield read(from);
  }
  await pipeline(pieces(), archive.entry({ name, size, mtime, mode: 0o600 }));
}

/** Most files are recordings of a few hundred bytes. */
async function* inLargePieces(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Buffer> {
  let held: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    held.push(chunk);
    size += chunk.length;
    if (size < pieceSize) continue;
    yield Buffer.concat(held);
    [held, size] = [[], 0];
  }
  yield Buffer.concat(held);
}

/** Throws for an archive that is cut short or fails its checksum, perhaps after writing files. */
export async function unpackArchive(source: Readable, directory: string): Promise<void> {
  const archive = extract();
  async function writeAll(): Promise<void> {
    for await (const entry of archive) {
      const { name, type } = entry.header;
      if (type !== "file" || isAbsolute(name) || name.split("/").includes("..")) {
        throw new Error(`it holds "${name}", which task-ui did not write`);
      }
      mkdirSync(dirname(join(directory, name)), { recursive: true, mode: 0o700 });
      const fd = openSync(join(directory, name), "wx", 0o600);
      try {
        for await (const chunk of entry) writeFileSync(fd, chunk as Buffer);
      } finally {
        closeSync(fd);
      }
    }
  }
  await Promise.all([writeAll(), pipeline(source, createGunzip({ chunkSize: pieceSize }), archive)]);
}
