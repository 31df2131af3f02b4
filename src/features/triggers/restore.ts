import { inArray } from "drizzle-orm";
import type { Db } from "#db/database.ts";
import { deliveries } from "./tables.ts";

/** What was in line at a backup has probably run since. */
export function skipRestoredDeliveries(db: Db): void {
  db.update(deliveries)
    .set({ state: "skipped", turn: null, reason: "it was in line when the restored backup was taken" })
    .where(inArray(deliveries.state, ["waiting", "pulling"]))
    .run();
}
