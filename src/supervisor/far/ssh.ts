import type { SshAddress, TerminalSize } from "../protocol.ts";
import type { Line, Session, SessionOptions } from "./line.ts";
import { quote } from "./scripts.ts";
import { type Invocation, SshClient, sshFailed } from "./ssh-client.ts";

/** In termios' local flags. */
const canonicalMode = 2;
/** A script's output follows this byte. What comes before it is the login's, such as a greeting in .bashrc. */
const startMark = 0x1e;
/** What ssh prints for a key with `restrict`. The command runs all the same, and ssh's own terminal is never raw for long. */
const noTerminal = "PTY allocation request failed";

/** One connection: the first session's ssh makes it, and lets the later ones share it. */
export function sshLine(address: SshAddress): Line {
  const client = new SshClient(address, address.dir);
  let isFirst = true;
  return {
    open(script: string, options: SessionOptions): Session {
      const shared = ["ControlPath=connection", `ControlMaster=${isFirst ? "yes" : "no"}`];
      isFirst = false;
      const inSh = (text: string): string => `exec sh -c ${quote(text)}`;
      if (!options.size) {
        const marked = `printf '\\${startMark.toString(8)}'; ${script}`;
        return withPipes(client.invocation(shared, inSh(marked)), options, client);
      }
      // Otherwise ssh's farewell would be the last line of every run.
      const terminal = [...shared, "RequestTTY=force", "LogLevel=QUIET"];
      return withTerminal(client.invocation(terminal, inSh(script)), options.size, options.stdout);
    },
  };
}

function withPipes(invocation: Invocation, { stdout, stderr }: SessionOptions, client: SshClient): Session {
  const ssh = Bun.spawn({ ...invocation, stdio: ["pipe", "pipe", "pipe"] });
  let complaints = "";
  let hasStarted = false;
  const forward = async (stream: ReadableStream<Uint8Array>, sink: typeof stdout): Promise<void> => {
    for await (const bytes of stream) await sink(bytes);
  };
  const exited = Promise.all([
    ssh.exited,
    forward(ssh.stdout, (bytes) => {
      if (hasStarted) return stdout(bytes);
      const mark = bytes.indexOf(startMark);
      hasStarted = mark >= 0;
      // A login that never gets to the script says why.
      return hasStarted ? stdout(bytes.subarray(mark + 1)) : stderr(bytes);
    }),
    forward(ssh.stderr, (bytes) => {
      complaints = (complaints + Buffer.from(bytes)).slice(-2000);
      stderr(bytes);
    }),
  ]).then(([code]) => (code === sshFailed ? Promise.reject(new Error(client.explain(complaints))) : code));

  // Writing fails once ssh has gone, which `exited` tells.
  const feed = (step: () => unknown): Promise<unknown> => Promise.try(step).catch(() => {});
  return {
    write: (bytes) => feed(() => Promise.all([ssh.stdin.write(bytes), ssh.stdin.flush()])),
    endInput: () => void feed(() => ssh.stdin.end()),
    resize() {},
    close: () => ssh.kill(),
    exited,
  };
}

function withTerminal(invocation: Invocation, size: TerminalSize, output: SessionOptions["stdout"]): Session {
  const drained = Promise.withResolvers<void>();
  let awaitsRaw = true;
  function data(_: unknown, bytes: Uint8Array): void {
    if (awaitsRaw && Buffer.from(bytes).includes(noTerminal)) awaitsRaw = false;
    output(bytes);
  }
  const ssh = Bun.spawn({
    ...invocation,
    terminal: { ...size, data, exit: () => drained.resolve() },
  });
  const terminal = ssh.terminal as Bun.Terminal;
  const isOpen = (): boolean => !terminal.closed && ssh.exitCode === null && !ssh.signalCode;

  // Until ssh has made its terminal raw, that would echo what is typed and swallow Ctrl-D.
  const raw = (async (): Promise<void> => {
    while (awaitsRaw && isOpen() && terminal.localFlags & canonicalMode) await Bun.sleep(5);
    awaitsRaw = false;
  })();
  const onceRaw = (step: () => unknown): Promise<unknown> => raw.then(() => isOpen() && step());
  return {
    write: (bytes) => onceRaw(() => terminal.write(bytes)),
    endInput() {},
    resize: ({ cols, rows }) => void onceRaw(() => terminal.resize(cols, rows)),
    close: () => ssh.kill(),
    exited: drained.promise.then(() => ssh.exited),
  };
}
