/** Files by descriptor. Loading node:fs for these few calls would cost every run more than they do. */
import { syscall } from "./syscalls.ts";

export const openFlags = {
  pathOnly: 0o10000000,
  noFollow: process.arch === "arm64" ? 0o100000 : 0o400000,
};

/** As the directory of an absolute path. */
export const anywhere = -100;

const scratch = Buffer.allocUnsafe(32 * 1024);

function terminated(text: string): Buffer {
  return Buffer.from(`${text}\0`);
}

/** Does nothing with what cannot be opened. */
export function withOpened(
  directory: number,
  name: string,
  flags: number,
  use: (opened: number) => void,
): void {
  const opened = syscall("openat", directory, terminated(name), flags);
  if (opened < 0) return;
  use(opened);
  syscall("close", opened);
}

/** Closes it too. */
export function readToEnd(opened: number): string {
  const pieces: Buffer[] = [];
  const readMore = (): number => syscall("read", opened, scratch, scratch.length);
  for (let filled = readMore(); filled > 0; filled = readMore())
    pieces.push(Buffer.from(scratch.subarray(0, filled)));
  syscall("close", opened);
  return Buffer.concat(pieces).toString();
}

export function realPathOf(opened: number): string {
  const length = syscall(
    "readlinkat",
    anywhere,
    terminated(`/proc/self/fd/${opened}`),
    scratch,
    scratch.length,
  );
  return scratch.toString("utf8", 0, Math.max(0, length));
}

/** Empty for what is not a directory that may be read. */
export function entriesOf(directory: number): string[] {
  const [lengthField, nameField] = [16, 19];
  const names: string[] = [];
  withOpened(directory, ".", 0, (listing) => {
    const readMore = (): number => syscall("getdents", listing, scratch, scratch.length);
    for (let filled = readMore(); filled > 0; filled = readMore()) {
      for (let at = 0; at < filled; at += scratch.readUInt16LE(at + lengthField)) {
        names.push(scratch.toString("utf8", at + nameField, scratch.indexOf(0, at + nameField)));
      }
    }
  });
  return names.filter((name) => name !== "." && name !== "..");
}
