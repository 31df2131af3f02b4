import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { version } from "#config/version.ts";
import type { Ask } from "#features/notes/views.ts";

const instructions = `Notes from the task-ui board that name you arrive as <channel note_id="..." author="..." url="...">. \
Each is a request from its author, a teammate. This channel has no tools: answer with note_comment of the task-ui \
server, passing the note_id. Set state working to claim the note, then done with what changed and where to look, \
or failed with the reason.`;

export interface ChannelMessage {
  content: string;
  meta: { note_id: string; author: string; url: string };
}

/** Claude Code wraps the content in a channel tag, which no note may close or imitate. */
function channelMessage({ noteId, author, body, url }: Ask): ChannelMessage {
  const text = `Note ${noteId} from ${author}: ${body}`.replace(/<(?=[\s\p{Cf}/]*channel)/giu, "&lt;");
  return {
    content: `${text}\n\nReply with note_comment (state working, then done or failed).`,
    meta: { note_id: noteId, author, url },
  };
}

/** Serves a Claude Code channel on stdio until stdin closes, and pushes each of `asks` once. */
export async function serveChannel(asks: (closed: AbortSignal) => AsyncIterable<Ask>): Promise<void> {
  const server = new Server(
    { name: "task-notes", version },
    { capabilities: { experimental: { "claude/channel": {} } }, instructions },
  );
  const closed = new AbortController();
  const ready = Promise.withResolvers<void>();
  server.oninitialized = ready.resolve;
  closed.signal.addEventListener("abort", () => ready.resolve());
  process.stdin.once("end", () => closed.abort());
  process.stdout.once("error", () => closed.abort());
  await server.connect(new StdioServerTransport());

  try {
    // Nothing acknowledges a notification, so one sent before the client listens would be lost.
    await ready.promise;
    const delivered = new Set<string>();
    for await (const ask of asks(closed.signal)) {
      if (delivered.has(ask.id)) continue;
      delivered.add(ask.id);
      await server.notification({
        method: "notifications/claude/channel",
        params: { ...channelMessage(ask) },
      });
    }
  } finally {
    await server.close();
  }
}
