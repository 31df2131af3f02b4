import { mebibyte } from "#lib/bytes.ts";
import { openWebSocket } from "#lib/web-socket.ts";
import type { NomadAddress, TerminalSize } from "../protocol.ts";
import type { Line, Session, SessionOptions } from "./line.ts";

/** What Nomad sends. Data is base64, and fields with a zero value are left out. */
interface Frame {
  stdout?: { data?: string };
  stderr?: { data?: string };
  exited?: true;
  result?: { exit_code?: number };
}

/** Runs commands inside an allocation through Nomad's API, so its node never has to reach this server. */
export function nomadLine(address: NomadAddress): Line {
  return { open: (script, options) => exec(address, script, options) };
}

function exec({ url, token, tls, node }: NomadAddress, script: string, options: SessionOptions): Session {
  const target = new URL(url);
  target.searchParams.set("tty", String(options.size !== undefined));
  target.searchParams.set("command", JSON.stringify(["sh", "-c", script]));
  const socket = openWebSocket(target.href, { "x-nomad-token": token }, tls);
  const exited = Promise.withResolvers<number>();
  const opened = Promise.withResolvers<void>();

  socket.onopen = () => opened.resolve();
  socket.onmessage = ({ data }) => {
    const frame: Frame = JSON.parse(data);
    if (frame.stdout?.data) options.stdout(Buffer.from(frame.stdout.data, "base64"));
    if (frame.stderr?.data) options.stderr(Buffer.from(frame.stderr.data, "base64"));
    if (frame.exited) exited.resolve(frame.result?.exit_code ?? 0);
  };
  socket.onclose = ({ reason }) => {
    opened.resolve();
    exited.reject(new Error(explainClose(node, reason)));
  };

  async function send(frame: object): Promise<void> {
    await opened.promise;
    const isOpen = (): boolean => socket.readyState === WebSocket.OPEN;
    if (isOpen()) socket.send(JSON.stringify(frame));
    while (isOpen() && socket.bufferedAmount > mebibyte) await Bun.sleep(5);
  }
  // Proxies close a connection that stays silent, as a quiet job's terminal does.
  setInterval(() => send({}), 10_000);

  return {
    write: (bytes) => send({ stdin: { data: bytes.toBase64() } }),
    endInput: () => void send({ stdin: { close: true } }),
    resize: ({ cols, rows }: TerminalSize) => void send({ tty_size: { width: cols, height: rows } }),
    close: () => socket.close(),
    exited: exited.promise,
  };
}

function explainClose(node: string, reason: string): string {
  return reason.includes("Permission denied")
    ? "Nomad does not let its token into the allocation; it needs alloc-exec, and for raw_exec also alloc-node-exec"
    : `the connection to the Nomad node ${node} broke off${reason && `: ${reason}`}`;
}
