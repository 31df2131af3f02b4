import type { ServerWebSocket, WebSocketHandler } from "bun";
import { explain } from "#core/explain.ts";
import type { Socket, SocketListener } from "#core/socket.ts";
import { mebibyte } from "#lib/bytes.ts";
import type { Visit } from "./caller.ts";

export interface Connection {
  socket: Socket;
  visit: Visit;
  closed: AbortController;
  listener?: SocketListener;
}

const normalClosure = 1000;

/** A refusal closes with 4000 plus its HTTP status, and its message as the reason. */
function refuse(ws: ServerWebSocket<Connection>, error: unknown): void {
  const { status, message } = explain(error, ws.data.visit.trace.id);
  ws.close(4000 + status, message.slice(0, 120));
}

function guarded(ws: ServerWebSocket<Connection>, step: () => void): void {
  try {
    step();
  } catch (error) {
    refuse(ws, error);
  }
}

export const socketHandler: WebSocketHandler<Connection> = {
  // Bun pings before this passes, which also keeps a proxy with a one-minute timeout from cutting in.
  idleTimeout: 40,
  maxPayloadLength: 8 * mebibyte,
  // Past its buffer limit Bun would drop messages silently; a closed socket at least reconnects.
  closeOnBackpressureLimit: true,

  open(ws): void {
    const { socket, visit, closed } = ws.data;
    const lost = visit.watchUntil(closed.signal);
    lost.addEventListener("abort", () => refuse(ws, lost.reason));
    guarded(ws, () => {
      ws.data.listener = socket.open({
        send: (data) => ws.send(data) > 0,
        close: (reason) => ws.close(normalClosure, reason),
      });
      // A socket that closed while it was opening had no listener to tell.
      if (closed.signal.aborted) ws.data.listener.close();
    });
  },
  message: (ws, data) => guarded(ws, () => ws.data.listener?.message?.(data)),
  drain: (ws) => guarded(ws, () => ws.data.listener?.drain?.()),
  close(ws): void {
    ws.data.closed.abort();
    guarded(ws, () => ws.data.listener?.close());
  },
};
