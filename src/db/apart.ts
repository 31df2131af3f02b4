import { log } from "#lib/log.ts";
import type { Db } from "./database.ts";

/** For a listener inside a transaction: if it throws, it loses its own writes and no more. `what` is for the log. */
export function apart(db: Db, what: string, work: () => void): void {
  try {
    db.atomically(work);
  } catch (error) {
    log.error(`${what}:`, error);
  }
}
