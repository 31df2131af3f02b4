import { count, eq } from "drizzle-orm";
import { type Actor, isAdmin } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { conflict, forbidden, invalid, tooLarge } from "#core/errors.ts";
import { placeholders } from "#db/placeholders.ts";
import { checkName } from "#features/secrets/names.ts";
import { newId } from "#lib/ids.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import type { Inventory } from "./inventory.ts";
import { cleanAddress, cleanTag, wellFormed } from "./names.ts";
import { type HostRow, hosts } from "./tables.ts";

export const mostHosts = 2000;

/** How to reach a host. */
export interface Endpoint {
  name: string;
  address: string;
  port: number;
  user: string;
}

/** What hosts that are added together have in common. */
export interface Traits {
  /** An SSH key's name or ID. */
  key?: string | null;
  tags?: string[];
  secrets?: string[];
}

const untried = { checkedAt: null, problem: null };

export function cleanEndpoint({ name, address, port, user }: Endpoint): Endpoint {
  return {
    name: wellFormed("host name", name),
    address: cleanAddress(address),
    port,
    user: wellFormed("user", user),
  };
}

/** Adds, changes and removes hosts. */
export class HostEditor {
  private readonly statements = once(() => ({
    insert: this.deps.db.insert(hosts).values(placeholders(hosts)).prepare(),
    named: this.deps.db.$client.prepare<{ id: string }, [string]>("SELECT id FROM hosts WHERE name = ?"),
  }));

  constructor(private readonly deps: Base & { inventory: Inventory }) {}

  /** All of them or none. */
  add(actor: Actor, endpoints: readonly Endpoint[], traits: Traits): HostRow[] {
    const { db, inventory } = this.deps;
    const common = this.resolve(actor, traits, { keyId: null, tags: [], secrets: [] });
    return db.atomically(() => {
      const present = db.select({ all: count() }).from(hosts).get()?.all ?? 0;
      if (present + endpoints.length > mostHosts) throw tooLarge(`there can be at most ${mostHosts} hosts`);
      const blank = { ...common, ...untried, pin: null, facts: null, changedAt: now() };
      const rows = endpoints.map((endpoint) => ({ id: newId(), ...cleanEndpoint(endpoint), ...blank }));
      for (const row of rows) {
        this.requireFreeName(row);
        this.statements().insert.run(row);
      }
      inventory.announce(rows);
      return rows;
    });
  }

  update(actor: Actor, ref: string, changes: Partial<Endpoint> & Traits): HostRow {
    const before = this.changeable(actor, ref);
    const { name = before.name, address = before.address, port = before.port, user = before.user } = changes;
    const after = {
      ...before,
      ...cleanEndpoint({ name, address, port, user }),
      ...this.resolve(actor, changes, before),
    };
    this.requireFreeName(after);

    // The pin vouches for the machine at one address.
    const isMoved = after.address !== before.address || after.port !== before.port;
    const isReachedAnew = isMoved || after.user !== before.user || after.keyId !== before.keyId;
    return this.save(before, {
      ...after,
      ...(isMoved && { pin: null, facts: null }),
      ...(isReachedAnew && { ...untried, changedAt: now() }),
    });
  }

  /** Pins a key that the host showed when it stood as `scanned`. */
  pin(actor: Actor, scanned: HostRow, key: string): HostRow {
    const row = this.deps.inventory.get(actor, scanned.id);
    if (row.address !== scanned.address || row.port !== scanned.port)
      throw conflict(`the address of ${row.name} has just been changed; look at its host key again`);
    const at = now();
    return this.save(row, { ...row, ...untried, pin: { key, userId: actor.userId, at }, changedAt: at });
  }

  delete(actor: Actor, ref: string): void {
    const row = this.changeable(actor, ref);
    this.deps.db.delete(hosts).where(eq(hosts.id, row.id)).run();
    this.deps.inventory.announce([row]);
  }

  isTaken(name: string): boolean {
    return this.statements().named.get(name) !== null;
  }

  private save(before: HostRow, after: HostRow): HostRow {
    const { id, ...fields } = after;
    this.deps.db.update(hosts).set(fields).where(eq(hosts.id, id)).run();
    this.deps.inventory.announce([before, after]);
    return after;
  }

  private requireFreeName({ id, name }: HostRow): void {
    const other = this.statements().named.get(name);
    if (other && other.id !== id) throw conflict(`there is a host "${name}" already`);
  }

  /** Even a name or a tag steers other people's runs, and so what is done with the host's key and secrets. */
  private changeable(actor: Actor, ref: string): HostRow {
    const { inventory } = this.deps;
    const row = inventory.get(actor, ref);
    if (row.keyId) inventory.keyRights(actor).requireUsable(row.keyId);
    if (row.secrets.length > 0 && !isAdmin(actor))
      throw forbidden(`you need the admin role to change ${row.name}, as it is sent secrets`);
    return row;
  }

  private resolve(actor: Actor, given: Traits, before: StoredTraits): StoredTraits {
    const { key = before.keyId, tags = before.tags, secrets = before.secrets } = given;
    if (!key && actor.folders)
      throw invalid("give a key: you see only the hosts whose keys your folders have");
    if (secrets.length > 0 && !isAdmin(actor))
      throw forbidden("you need the admin role to send secrets to a host");
    for (const name of secrets) checkName(actor, name);
    return {
      keyId: key ? this.deps.inventory.keyRights(actor).requireUsable(key) : null,
      tags: [...new Set(tags.map(cleanTag))].sort(),
      secrets: [...new Set(secrets)].sort(),
    };
  }
}

type StoredTraits = Pick<HostRow, "keyId" | "tags" | "secrets">;
