import type { SshAddress, TerminalSize } from "../protocol.ts";
import type { Line, Session, SessionOptions } from "./line.ts";
import { quote } from "./scripts.ts";
import { type Invocation, SshClient, sshFailed } from "./ssh-client.ts";

/** In termios' local flags. */
const canonicalMode = 2;

/** One connection: the first session's ssh makes it, and lets the later ones share it. */
export function sshLine(address: SshAddress): Line {
  const client = new SshClient(address, address.dir);
  let isFirst = true;
  return {
    open(script: string, options: SessionOptions): Session {
      const shared = ["ControlPath=connection", `ControlMaster=${isFirst ? "yes" : "no"}`];
      isFirst = false;
      const command = `exec sh -c ${quote(script)}`;
      if (!options.size) return withPipes(client.invocation(shared, command), options, client);
      // Otherwise ssh's farewell would be the last line of every run.
      const terminal = [...shared, "RequestTTY=force", "LogLevel=QUIET"];
      return withTerminal(client.invocation(terminal, command), options.size, options.stdout);
    },
  };
}

function withPipes(invocation: Invocation, { stdout, stderr }: SessionOptions, client: SshClient): Session {
  const ssh = Bun.spawn({ ...invocation, stdio: ["pipe", "pipe", "pipe"] });
  let complaints = "";
  const forward = async (stream: ReadableStream<Uint8Array>, sink: typeof stdout): Promise<void> => {
    for await (const bytes of stream) await sink(bytes);
  };
  const exited = Promise.all([
    ssh.exited,
    forward(ssh.stdout, stdout),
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
  const ssh = Bun.spawn({
    ...invocation,
    terminal: { ...size, data: (_, bytes) => output(bytes), exit: () => drained.resolve() },
  });
  const terminal = ssh.terminal as Bun.Terminal;
  const isOpen = (): boolean => !terminal.closed && ssh.exitCode === null && !ssh.signalCode;

  // Until ssh has made its terminal raw, that would echo what is typed and swallow Ctrl-D.
  const raw = (async (): Promise<void> => {
    while (isOpen() && terminal.localFlags & canonicalMode) await Bun.sleep(5);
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
