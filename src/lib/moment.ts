/** Within one piece of synchronous work, lets a look at something that changes stand for all further ones. */
export class Moment {
  private seen: Map<string, unknown> | undefined;

  during<T>(work: () => T): T {
    const outer = this.seen;
    this.seen ??= new Map();
    try {
      return work();
    } finally {
      this.seen = outer;
    }
  }

  /** Outside `during`, it always looks. */
  recall<T>(key: string, look: () => T): T {
    return this.seen ? (this.seen.getOrInsertComputed(key, look) as T) : look();
  }
}
