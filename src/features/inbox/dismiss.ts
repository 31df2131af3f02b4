import { and, desc, eq, inArray, type SQL } from "drizzle-orm";
import type { Db } from "#db/database.ts";
import { mostDismissed } from "./items.ts";
import type { failedRuns, mentions } from "./tables.ts";

/** `DismissibleSection.setDismissed`, among the rows that are `seen`. */
export function setDismissed(
  db: Db,
  table: typeof mentions | typeof failedRuns,
  seen: SQL | undefined,
  isDismissed: boolean,
  ids?: number[],
): number[] {
  const { seq } = table;
  const chosen = db
    .select({ seq })
    .from(table)
    .where(and(seen, eq(table.isDismissed, !isDismissed), ids && inArray(seq, ids)))
    .orderBy(desc(seq))
    .limit(mostDismissed);
  const changed = db.update(table).set({ isDismissed }).where(inArray(seq, chosen)).returning({ seq }).all();
  return changed.map((row) => row.seq);
}
