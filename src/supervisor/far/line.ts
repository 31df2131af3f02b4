import type { LineAddress, TerminalSize } from "../protocol.ts";

export interface SessionOptions {
  /** Asks for a terminal, all of whose output comes as `stdout`. */
  size?: TerminalSize;
  stdout(bytes: Uint8Array): void;
  stderr(bytes: Uint8Array): void;
}

/** One `sh -c` on the far side. Once it is over, its methods do nothing. */
export interface Session {
  /** Resolves when more may be written, and never rejects. */
  write(bytes: Uint8Array): unknown;
  endInput(): void;
  resize(size: TerminalSize): void;
  close(): void;
  /** Rejects, with the reason, when the line fails. It may wait for `endInput`. */
  exited: Promise<number>;
}

/** A way to another machine. The first session opened stays open for as long as any other. */
export interface Line {
  open(script: string, options: SessionOptions): Session;
}

export async function dial(address: LineAddress): Promise<Line> {
  switch (address.kind) {
    case "nomad":
      return (await import("./nomad.ts")).nomadLine(address);
    case "ssh":
      return (await import("./ssh.ts")).sshLine(address);
  }
}
