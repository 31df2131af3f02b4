import type { Events } from "#core/events.ts";

/** For what only the inbox knows of. Runs, threads and tasks announce their own changes. */
export function announceInbox(events: Events, userId: string): void {
  events.publish({ topic: "inbox" }, (actor) => actor.userId === userId);
}
