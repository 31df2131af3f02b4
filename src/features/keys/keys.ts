import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { eq } from "drizzle-orm";
import { scratchPath } from "#config/data-dir.ts";
import { type Actor, can } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { conflict, fail, forbidden, invalid, notFound, tooLarge } from "#core/errors.ts";
import { commonFolders, seesFolder } from "#core/folder-scope.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { SecretServices } from "#features/secrets/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { newId } from "#lib/ids.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import { files } from "#supervisor/protocol.ts";
import { fingerprintOf } from "./openssh.ts";
import { SshAgent } from "./ssh-agent.ts";
import { type KeyRow, sshKeys } from "./tables.ts";

const countLimit = 1000;

export interface SshKey {
  id: string;
  name: string;
  /** A line for `authorized_keys`, or for a forge's deploy keys. */
  publicKey: string;
  fingerprint: string;
  allFolders: boolean;
  folders: string[];
  /** False when the key is granted to folders that the caller does not see. */
  canChange: boolean;
  createdBy: string;
  createdAt: string;
}

export interface Grants {
  allFolders?: boolean;
  folders?: string[];
}

export interface NewKey extends Grants {
  name: string;
  /** Without it, a key is generated. */
  privateKey?: string;
}

/** A key that someone sees, and where they can have a run use it. */
export interface KeyReach {
  id: string;
  name: string;
  /** Null for anywhere. */
  folders: readonly string[] | null;
}

/** SSH keys, and the folders whose runs may use them. */
export class Keys {
  /** Every run asks for its keys, so the rows stay in memory between changes. */
  private rows = once(() => this.readRows());

  constructor(private readonly deps: Base & UserServices & FolderServices & RunServices & SecretServices) {}

  list(actor: Actor): SshKey[] {
    return this.rows()
      .filter((row) => sees(actor, row))
      .map((row) => this.show(actor, row));
  }

  async create(actor: Actor, { name, privateKey, ...grants }: NewKey): Promise<SshKey> {
    const { db, config, vault } = this.deps;
    if (!/^\w[\w.@-]{0,63}$/.test(name)) {
      throw invalid(`"${name}" is not a key name: use up to 64 letters, digits and . _ - @`);
    }
    const granted = this.resolve(actor, grants, { allFolders: false, folders: [] });
    const id = newId();
    const { generateKeyPair, readKeyPair } = await import("./key-pairs.ts");
    const pair =
      privateKey === undefined
        ? generateKeyPair(name)
        : await readKeyPair(privateKey, scratchPath(config.dataDir, id));

    if (this.rows().some((row) => row.name === name)) throw conflict(`there is a key "${name}" already`);
    if (this.rows().length >= countLimit) throw tooLarge(`there can be at most ${countLimit} keys`);
    const row: KeyRow = {
      id,
      name,
      publicKey: pair.publicKey,
      privateKey: vault.seal(pair.privateKey, labelOf(name)),
      ...granted,
      createdBy: actor.userId,
      createdAt: now(),
    };
    db.insert(sshKeys).values(row).run();
    this.changed(row);
    return this.show(actor, row);
  }

  grant(actor: Actor, id: string, grants: Grants): SshKey {
    const before = this.changeable(actor, id);
    const granted = this.resolve(actor, grants, before);
    this.deps.db.update(sshKeys).set(granted).where(eq(sshKeys.id, id)).run();
    const after = { ...before, ...granted };
    this.changed(before, after);
    return this.show(actor, after);
  }

  delete(actor: Actor, id: string): void {
    const row = this.changeable(actor, id);
    this.deps.db.delete(sshKeys).where(eq(sshKeys.id, id)).run();
    this.changed(row);
  }

  /** Whoever could grant a key to a folder of theirs counts as having done so. */
  reach(actor: Actor): KeyReach[] {
    return this.rows()
      .filter((row) => sees(actor, row))
      .map((row) => {
        const isFree = row.allFolders || (can(actor, "key/edit") && controls(actor, row));
        return {
          id: row.id,
          name: row.name,
          folders: commonFolders(actor.folders, isFree ? null : row.folders),
        };
      });
  }

  /** The IDs of the keys of a run in this directory, the nearest grant first: ssh offers them in order. */
  forRun(path: string): string[] {
    const nearness = ({ folders }: KeyRow): number =>
      Math.max(
        0,
        ...folders.filter((folder) => seesFolder({ folders: [folder] }, path)).map(({ length }) => length),
      );
    return this.rows()
      .filter((row) => row.allFolders || seesFolder(row, path))
      .sort((a, b) => nearness(b) - nearness(a))
      .map(({ id }) => id);
  }

  /** Starts an agent that lasts as long as the run, and returns its socket. */
  lendToRun(ids: readonly string[], runId: string): Promise<string> {
    const { runPaths } = this.deps;
    // A fresh directory, as a launch that a crash cut short may have left an agent in another.
    const dir = mkdtempSync(`${runPaths.makeScratch(runId, "ssh")}/`);
    return this.lend(ids, dir, join(runPaths.recording(runId), files.exit));
  }

  /** An agent for the server's own ssh or git, in a private directory. Use it with `using`. */
  async borrow(ids: readonly string[]): Promise<{ socket: string; dir: string } & Disposable> {
    const dir = scratchPath(this.deps.config.dataDir, newId());
    const remove = (): void => rmSync(dir, { recursive: true, force: true });
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    try {
      return { socket: await this.lend(ids, dir), dir, [Symbol.dispose]: remove };
    } catch (error) {
      remove();
      throw error;
    }
  }

  /** Starts an agent that lasts until `dir` is removed or `endFile` exists, and returns its socket. */
  private async lend(ids: readonly string[], dir: string, endFile?: string): Promise<string> {
    const rows = ids.flatMap((id) => this.rows().find((row) => row.id === id) ?? []);
    const keys = rows.map(({ name, privateKey }) => ({
      name,
      text: this.deps.vault.open(privateKey, labelOf(name)),
    }));
    const agent = await SshAgent.start(dir, endFile);
    for (const { name, text } of keys) {
      if (!(await agent.add(text))) throw conflict(`ssh-agent did not take the SSH key ${name}`);
    }
    return agent.socket;
  }

  private readRows(): KeyRow[] {
    return this.deps.db.select().from(sshKeys).orderBy(sshKeys.name).all();
  }

  private changeable(actor: Actor, id: string): KeyRow {
    const row =
      this.rows().find((key) => key.id === id && sees(actor, key)) ?? fail(notFound(`there is no key ${id}`));
    if (!controls(actor, row)) throw forbidden(`the key ${row.name} is also granted to folders beyond yours`);
    return row;
  }

  private resolve(actor: Actor, given: Grants, before: Required<Grants>): Required<Grants> {
    const { allFolders = before.allFolders, folders = before.folders } = given;
    if (allFolders && actor.folders)
      throw forbidden("you are limited to some folders, so you cannot grant a key to all");
    // A grant may stay although its folder has gone from the disk.
    const paths = folders.map((folder) =>
      before.folders.includes(folder) ? folder : this.deps.folders.place(actor, { folder }).path,
    );
    return { allFolders, folders: [...new Set(paths)].sort() };
  }

  private changed(...rows: KeyRow[]): void {
    this.rows = once(() => this.readRows());
    this.deps.events.publish(
      { topic: "keys" },
      (actor) => can(actor, "key/view") && rows.some((row) => sees(actor, row)),
    );
  }

  private show(actor: Actor, row: KeyRow): SshKey {
    const { id, name, publicKey, allFolders, createdAt } = row;
    return {
      id,
      name,
      publicKey: `${publicKey} ${name}`,
      fingerprint: fingerprintOf(publicKey),
      allFolders,
      folders: row.folders.filter((folder) => seesFolder(actor, folder)),
      canChange: controls(actor, row),
      createdBy: this.deps.users.nameOf(row.createdBy),
      createdAt,
    };
  }
}

/** Part of what is sealed, so it can never be reworded. */
export function labelOf(name: string): string {
  return `the SSH key ${name}`;
}

/** Someone limited to some folders must not be able to grant themselves another team's key, or take it away. */
function controls(actor: Actor, { allFolders, folders, createdBy }: KeyRow): boolean {
  if (!actor.folders) return true;
  if (allFolders) return false;
  return folders.length > 0
    ? folders.every((folder) => seesFolder(actor, folder))
    : createdBy === actor.userId;
}

function sees(actor: Actor, row: KeyRow): boolean {
  return controls(actor, row) || row.allFolders || row.folders.some((folder) => seesFolder(actor, folder));
}
