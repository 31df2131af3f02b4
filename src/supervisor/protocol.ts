/** What the server and a supervisor agree on. A new server adopts old supervisors, so only add to it. */

import type { Policy } from "./confinement/policy.ts";

export interface TerminalSize {
  cols: number;
  rows: number;
}

export const defaultSize: TerminalSize = { cols: 120, rows: 40 };

/** Sent on the supervisor's stdin, so that no secret is in an argument list or a file. */
export interface Assignment {
  /** Where the supervisor keeps its files. */
  dir: string;
  command: string[];
  cwd: string;
  env: Record<string, string>;
  /** Values to mask in the output. */
  secrets: string[];
  /** What a connection to the control socket has to say first. */
  key: string;
  size: TerminalSize;
  /** The most bytes of output to keep. */
  cap: number;
  stopSignal: NodeJS.Signals;
  timeoutSeconds?: number;
  confinement?: Policy;
  far?: FarSide;
}

/** The other machine on which a command runs. */
export interface FarSide {
  line: LineAddress;
  /** Without one, the command starts wherever a session does. */
  source?: Source;
  /** Text to put in files there, by the variable that then names each. */
  files?: Record<string, string>;
}

export type LineAddress = NomadAddress | SshAddress;

export interface SshTarget {
  /** The path of ssh. */
  program: string;
  /** The host's name in the inventory. */
  name: string;
  address: string;
  port: number;
  user: string;
  /** The type and base64 of the one key that the host may show. */
  hostKey: string;
  /** The socket of an agent with the key that signs in. */
  agent: string;
}

export interface SshAddress extends SshTarget {
  kind: "ssh";
  /** A private directory for ssh's files. */
  dir: string;
}

export interface NomadAddress {
  kind: "nomad";
  /** Of the allocation's `exec` endpoint. */
  url: string;
  token: string;
  tls?: { ca?: string; cert?: string; key?: string };
  node: string;
}

/** A commit to check out there. */
export interface Source {
  root: string;
  /** Stands for the checkout's path, which only the far side knows, in the command and its directory. */
  mark: string;
  commit: string;
  /** How to call git here so that it runs nothing of the repository's. */
  git: { cmd: string[]; env: Record<string, string | undefined> };
}

export type Ending = "stopped" | "killed" | "timeout";

/** One JSON line each, to the control socket. The supervisor sends a byte back whenever the recording grows. */
export type Order = { key: string } | { input: string } | { resize: TerminalSize } | { end: Ending };

/** The exit code after SIGKILL. */
export const killedCode = 137;

export interface Exit {
  /** As a shell reports it: 128 plus the number of a fatal signal. */
  code: number;
  endedAt: string;
  ending?: Ending;
  /** Why the command did not start, or why its recording is not whole. */
  error?: string;
  /** The far side went away, so the code means nothing. */
  lost?: boolean;
  notices?: string[];
}

/** The files in a run's directory, which is also the supervisor's working directory. */
export const files = {
  /** The start of the recording. Later parts are `output.OFFSET`. */
  output: "output",
  timing: "timing",
  control: "control",
  exit: "exit.json",
} as const;

/** From `offset` on, output came `elapsed` milliseconds into the run, on a terminal of this size. */
export interface Mark extends TerminalSize {
  offset: number;
  elapsed: number;
}

export const markBytes = 16;

export function encodeMark({ offset, elapsed, cols, rows }: Mark): Buffer {
  const bytes = Buffer.alloc(markBytes);
  bytes.writeUIntLE(offset, 0, 6);
  bytes.writeUIntLE(elapsed, 6, 6);
  bytes.writeUInt16LE(cols, 12);
  bytes.writeUInt16LE(rows, 14);
  return bytes;
}

export function decodeMark(bytes: Buffer, at: number): Mark {
  return {
    offset: bytes.readUIntLE(at, 6),
    elapsed: bytes.readUIntLE(at + 6, 6),
    cols: bytes.readUInt16LE(at + 12),
    rows: bytes.readUInt16LE(at + 14),
  };
}
