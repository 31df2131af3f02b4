/** What the server reads between two requests: about as much work as parsing this many characters. */
export const lightEffort = 16_000;

/** Counts the work of reading one directory, in characters parsed or their like, and cuts it short at a limit. */
export class Effort {
  spent = 0;

  constructor(private readonly limit = Number.POSITIVE_INFINITY) {}

  get isExceeded(): boolean {
    return this.spent > this.limit;
  }

  /** Call it before the work. Parsers may take what it throws for a fault of the file, so `isExceeded` decides. */
  spend(amount: number): void {
    this.spent += amount;
    if (this.isExceeded) throw new Error("reading this takes too long");
  }
}
