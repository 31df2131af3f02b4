import type { Query } from "@tanstack/react-query";
import type { AppEvent } from "#core/events.ts";
import { openSocket } from "./client.ts";
import { meKey, queryClient } from "./hooks.ts";
import { keepConnected } from "./reconnect.ts";
import { createStore } from "./store.ts";

/** However fast events come, a query is fetched again at most this often, in milliseconds. */
const refreshInterval = 250;

export const offline = createStore(false);

const waiting = new Set<Query>();
let timer: number | undefined;

/** An event without an ID concerns everything of its topic. */
function concerns({ topic, id }: AppEvent, subject: string): boolean {
  return (
    subject === topic || (id === undefined ? subject.startsWith(`${topic}/`) : subject === `${topic}/${id}`)
  );
}

function markStale(isStale: (query: Query) => boolean): void {
  for (const query of queryClient.getQueryCache().getAll()) if (isStale(query)) waiting.add(query);
  if (timer === undefined) refresh();
}

function isDue({ state, meta }: Query): boolean {
  // A list is fetched again page by page, so a long one waits longer.
  const pages = (state.data as { pageParams?: unknown[] } | undefined)?.pageParams?.length ?? 1;
  const rest = Number(meta?.rest ?? (pages - 1) * refreshInterval);
  // An answer on its way may predate the event. Cancelling it could starve a slow query, so it goes again after.
  return state.fetchStatus !== "fetching" && Date.now() - state.dataUpdatedAt >= rest;
}

function refresh(): void {
  timer = waiting.size > 0 ? window.setTimeout(refresh, refreshInterval) : undefined;
  // A tab in the background costs the server nothing, and catches up when it is looked at.
  if (document.hidden || waiting.size === 0) return;
  const due = new Set([...waiting].filter(isDue));
  for (const query of due) waiting.delete(query);
  void queryClient.invalidateQueries({ predicate: (query) => due.has(query) });
}

function receive({ data }: MessageEvent<string>): void {
  const event: AppEvent = JSON.parse(data);
  markStale(({ meta }) => ((meta?.live ?? []) as string[]).some((subject) => concerns(event, subject)));
}

/** Holds the page's one event socket. Returns the function that closes it. */
export function connectLive(): () => void {
  let again = false;
  return keepConnected({
    open(): WebSocket {
      const socket = openSocket("GET /api/events", {});
      socket.onmessage = receive;
      socket.onopen = (): void => {
        offline.set(false);
        // What changed before the socket opened sent no event here; after a drop, rights may have too.
        markStale((query) => again || Boolean(query.meta?.live));
      };
      return socket;
    },
    closed(failures): boolean {
      again = true;
      offline.set(failures > 1);
      void queryClient.invalidateQueries({ queryKey: meKey }, { cancelRefetch: false });
      return true;
    },
  });
}
