import { constants, lstatSync, readlinkSync } from "node:fs";
import { type FileHandle, open, readdir } from "node:fs/promises";
import { AppError } from "#core/errors.ts";
import { mebibyte } from "#lib/bytes.ts";

export const notPlain = "it is a link or a special file";

/** Something that a job left. Its path is bytes, as a name on disk need not be text. */
export interface LeftFile {
  absolute: Buffer;
  /** From the top of the directory. */
  path: string;
  /** Why it is not to be taken. */
  refusal?: string;
}

/** Everything in a directory but the directories themselves. Links are not followed. */
export async function* walk(dir: Buffer, prefix = ""): AsyncGenerator<LeftFile> {
  for (const bytes of await readdir(dir, "buffer")) {
    const absolute = Buffer.concat([dir, Buffer.from("/"), bytes]);
    const name = Buffer.from(bytes).toString().normalize();
    const file = { absolute, path: prefix + name };
    try {
      const stats = lstatSync(absolute);
      if (name.startsWith(".")) yield { ...file, refusal: "the tree takes no dot files" };
      else if (stats.isDirectory()) yield* walk(absolute, `${file.path}/`);
      else yield stats.isFile() ? file : { ...file, refusal: notPlain };
    } catch (error) {
      yield { ...file, refusal: describeFailure(error) };
    }
  }
}

export function describeFailure(error: unknown): string {
  if (error instanceof AppError) return error.message;
  const { code } = error as NodeJS.ErrnoException;
  return code === "ENOSPC" ? "the server's disk is full" : `it cannot be read (${code})`;
}

/**
 * Opens a plain file that is really at `absolute`, a real path. A process that outlived its run could
 * swap the file, or a directory above it, for a link after the walk saw it.
 */
export async function openPlainFile(
  absolute: Buffer,
): Promise<{ file: FileHandle; size: number } | undefined> {
  const file = await open(absolute, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  const stats = await file.stat();
  if (stats.isFile() && readlinkSync(`/proc/self/fd/${file.fd}`, "buffer").equals(absolute))
    return { file, size: stats.size };
  await file.close();
  return undefined;
}

/** At most `size` bytes, so that a file which is still growing has an end. */
export async function* chunksOf(file: FileHandle, size: number): AsyncGenerator<Uint8Array> {
  const buffer = Buffer.allocUnsafe(Math.min(size, mebibyte));
  for (let left = size; left > 0;) {
    const { bytesRead } = await file.read(buffer, 0, Math.min(left, buffer.length));
    if (bytesRead === 0) return;
    left -= bytesRead;
    yield buffer.subarray(0, bytesRead);
  }
}
