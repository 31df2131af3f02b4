import { invalid } from "./errors.ts";

/**
 * A position in the results of one query. The checksum catches a cursor that was made up, cut short
 * or meant for another query. It is no secret: access never depends on a cursor.
 */
export class Cursors {
  private readonly query: string;

  constructor(...query: unknown[]) {
    this.query = JSON.stringify(query);
  }

  write(position: string | number): string {
    return `${position}.${Bun.hash.crc32(this.query + position).toString(36)}`;
  }

  /** Undefined for the first page. */
  read(cursor: string | null | undefined): string | undefined {
    if (!cursor) return undefined;
    const position = cursor.slice(0, cursor.lastIndexOf("."));
    if (this.write(position) === cursor) return position;
    throw invalid(
      "cursor: not one that this query gave; repeat its other arguments, or start again without it",
    );
  }
}
