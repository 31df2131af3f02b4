import { type Database, SQLiteError } from "bun:sqlite";

/** For a command that goes through all of a database: mapping the file spares a system call for each page. */
export function mapFile(sqlite: Database): void {
  sqlite.run(`PRAGMA mmap_size = ${2 ** 31}`);
}

/** Checks every page and row. Looking each row up in each index as well takes several times as long. */
export function damageOf(sqlite: Database): string | undefined {
  try {
    mapFile(sqlite);
    const [verdict] = sqlite.query("PRAGMA quick_check(1)").values().flat();
    return verdict === "ok" ? undefined : String(verdict);
  } catch (error) {
    // Some damage ends the check itself.
    if (error instanceof SQLiteError && /CORRUPT|NOTADB/.test(String(error.code))) return error.message;
    throw error;
  }
}
