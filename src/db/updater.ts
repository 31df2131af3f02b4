import { eq, sql } from "drizzle-orm";
import type { SQLiteColumn, SQLiteTable } from "drizzle-orm/sqlite-core";
import type { Db } from "./database.ts";
import { placeholders } from "./placeholders.ts";

type Table = SQLiteTable & { id: SQLiteColumn };

/** Changes a row, and gives it back. Building a statement costs more than running it, so each is kept. */
export type Updater<T extends Table> = (id: string, changes: Partial<T["$inferInsert"]>) => T["$inferSelect"];

export function updater<T extends Table>(db: Db, table: T): Updater<T> {
  const prepare = (names: string[]) =>
    db
      .update(table as Table)
      .set(placeholders(table, names))
      .where(eq(table.id, sql.placeholder("id")))
      .returning()
      .prepare();
  const statements = new Map<string, ReturnType<typeof prepare>>();

  return (id, changes) => {
    const names = Object.entries(changes).flatMap(([name, value]) => (value === undefined ? [] : name));
    return statements.getOrInsertComputed(names.join(), () => prepare(names)).get({ ...changes, id });
  };
}
