import type { Readable, Writable } from "node:stream";

/** Makes Ctrl C or a kill an error of the stream, so that the command cleans up as after any other. */
export function failWhenInterrupted(stream: Readable | Writable): void {
  for (const signal of ["SIGINT", "SIGTERM"])
    process.once(signal, () => stream.destroy(new Error("interrupted")));
}
