import { type Actor, can } from "#core/actor.ts";
import { fail, forbidden, notFound, refusalOf } from "#core/errors.ts";
import { rootFolder, seesFolder } from "#core/folder-scope.ts";
import type { FolderSettingServices } from "#features/folder-settings/index.ts";
import type { KeyServices } from "#features/keys/index.ts";
import type { KeyReach } from "#features/keys/keys.ts";
import { sshJob } from "./tables.ts";

/** A key as the inventory shows it. */
export interface LoginKey {
  id: string;
  name: string;
  /** A folder from which you can use it; null if there is none. */
  folder: string | null;
}

/** The inventory gives nobody a key: using one on a host takes a folder where they could use it in a job. */
export class KeyRights {
  private readonly keys: Map<string, KeyReach>;

  constructor(
    private readonly deps: KeyServices & FolderSettingServices,
    private readonly actor: Actor,
  ) {
    this.keys = new Map(deps.sshKeys.reach(actor).map((key) => [key.id, key]));
  }

  get seenIds(): string[] {
    return [...this.keys.keys()];
  }

  usable(): LoginKey[] {
    return this.seenIds.flatMap((id) => this.show(id) ?? []).filter(({ folder }) => folder);
  }

  show(id: string | null): LoginKey | null {
    const key = this.keys.get(id ?? "");
    return key ? { id: key.id, name: key.name, folder: this.folderFor(key) } : null;
  }

  /** Takes a key's name or ID, and returns its ID. */
  requireUsable(ref: string): string {
    const key = this.find(ref);
    if (this.folderFor(key)) return key.id;
    throw forbidden(`you cannot use the key ${key.name}: it is granted to no folder where you run jobs`);
  }

  requireUsableIn(id: string, path: string): void {
    const key = this.find(id);
    if (seesFolder(key, path)) return;
    const other = this.folderFor(key);
    const advice = other ? `run it from ${other}` : "ask an admin to grant it";
    throw forbidden(`the key ${key.name} is not granted to the folder ${path}; ${advice}`);
  }

  private find(ref: string): KeyReach {
    const key = this.keys.get(ref) ?? this.keys.values().find(({ name }) => name === ref);
    return key ?? fail(notFound(`there is no key ${ref}`));
  }

  private folderFor({ folders }: KeyReach): string | null {
    const { actor, deps } = this;
    if (!can(actor, "run") && !can(actor, "key/edit")) return null;
    const isAllowed = (path: string): boolean =>
      !refusalOf(() => deps.folderSettings.requireAllowed(actor, { path, job: sshJob, declared: false }));
    return (folders ?? [rootFolder]).find(isAllowed) ?? null;
  }
}
