import { existsSync, mkdirSync, renameSync, rmSync, statSync } from "node:fs";
import { open, rm } from "node:fs/promises";
import { join } from "node:path";
import { mebibyte } from "#lib/bytes.ts";
import { newId } from "#lib/ids.ts";
import { log } from "#lib/log.ts";
import { once } from "#lib/once.ts";

/** Content that is safe on disk. Store its hash in a row before disposing of it, or it is removed again. */
export interface StoredBlob extends Disposable {
  /** SHA-256, in hex. */
  readonly hash: string;
  readonly size: number;
}

export type BlobSource = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** The part of a store that holds what is half written or half removed. A rename needs it on the same disk. */
export const incomingName = "incoming";

/** From this size on, removing a file would hold up other requests. */
const slowToRemove = 8 * mebibyte;

/**
 * Files named by their content, so that each content is stored once. Each feature has a store of
 * its own, as only its tables know which contents are still in use.
 */
export class BlobStore {
  /** Counts, by hash, the writers who have yet to store their row. */
  private readonly pins = new Map<string, number>();

  private readonly incoming = once(() => {
    const dir = join(this.dir, incomingName);
    // Whatever is there was cut off by a crash.
    rmSync(dir, { recursive: true, force: true });
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    return dir;
  });

  constructor(
    private readonly dir: string,
    private readonly isUsed: (hash: string) => boolean,
  ) {}

  /** As in `using blob = await store.put(limitedBody(request, limit))`. A failed source leaves nothing. */
  async put(source: BlobSource): Promise<StoredBlob> {
    const temporary = join(this.incoming(), newId());
    let blob: StoredBlob | undefined;
    try {
      await using file = await open(temporary, "wx", 0o600);
      const hasher = new Bun.CryptoHasher("sha256");
      let size = 0;
      for await (const chunk of source) {
        hasher.update(chunk);
        size += chunk.byteLength;
        await file.writeFile(chunk);
      }

      blob = this.pin(hasher.digest("hex"), size);
      if (!this.isUsed(blob.hash) || !existsSync(this.path(blob.hash))) {
        await file.sync();
        renameSync(temporary, this.path(blob.hash));
        await using dir = await open(this.dir);
        await dir.sync();
      }
      return blob;
    } catch (error) {
      blob?.[Symbol.dispose]();
      throw error;
    } finally {
      await rm(temporary, { force: true });
    }
  }

  file(hash: string): Bun.BunFile {
    return Bun.file(this.path(hash));
  }

  /** Removes the content unless something still uses it. Call it once the deletion of a row has committed. */
  release(hash: string): void {
    if (this.pins.has(hash) || this.isUsed(hash)) return;
    const path = this.path(hash);
    if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) < slowToRemove) {
      rmSync(path, { force: true });
    } else {
      // Out of its place at once, as the same content may be stored again meanwhile.
      const doomed = join(this.incoming(), newId());
      renameSync(path, doomed);
      rm(doomed, { force: true }).catch(log.error);
    }
  }

  private path(hash: string): string {
    return join(this.dir, hash);
  }

  private pin(hash: string, size: number): StoredBlob {
    this.pins.set(hash, (this.pins.get(hash) ?? 0) + 1);
    const unpin = once(() => {
      const others = (this.pins.get(hash) ?? 1) - 1;
      if (others > 0) this.pins.set(hash, others);
      else this.pins.delete(hash);
      this.release(hash);
    });
    return { hash, size, [Symbol.dispose]: unpin };
  }
}
