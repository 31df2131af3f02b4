import type { Db } from "#db/database.ts";
import { Listeners } from "#lib/listeners.ts";
import type { Actor } from "./actor.ts";

/** Says that something changed, so that open pages fetch it again. */
export interface AppEvent {
  /** The kind of thing, as a plural noun: `runs`, `notes`. */
  topic: string;
  /** Which one, or which collection, where pages watch just one. */
  id?: string;
}

export type Audience = (actor: Actor) => boolean;

export const everyone: Audience = () => true;

export class Events {
  private readonly listeners = new Listeners<[AppEvent, Audience]>();

  constructor(private readonly db: Db) {}

  /** Goes out after the open transaction commits, and only to those who may see the thing. */
  publish(event: AppEvent, audience: Audience): void {
    this.db.afterCommit(() => this.listeners.emit(event, audience));
  }

  /** Returns the function that ends the subscription. */
  subscribe(actor: Actor, listener: (event: AppEvent) => void): () => void {
    return this.listeners.add((event, audience) => {
      if (audience(actor)) listener(event);
    });
  }
}
