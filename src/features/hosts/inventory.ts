import { and, eq, gt, lte, ne, or, type SQL, sql } from "drizzle-orm";
import { type Actor, can } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { fail, notFound } from "#core/errors.ts";
import { pageOf } from "#core/page.ts";
import type { FolderSettingServices } from "#features/folder-settings/index.ts";
import type { KeyServices } from "#features/keys/index.ts";
import { fingerprintOf } from "#features/keys/openssh.ts";
import type { UserServices } from "#features/users/index.ts";
import { shorten } from "#lib/shorten.ts";
import { now } from "#lib/time.ts";
import { isChangedKey } from "#supervisor/far/ssh-client.ts";
import type { HostFacts } from "./facts.ts";
import { KeyRights, type LoginKey } from "./key-rights.ts";
import { type HostRow, hosts } from "./tables.ts";

export type HostState = "unconfirmed" | "unchecked" | "reachable" | "unreachable" | "key_changed";

export interface HostKey {
  type: string;
  fingerprint: string;
}

export interface Host
  extends Pick<
    HostRow,
    "id" | "name" | "address" | "port" | "user" | "tags" | "checkedAt" | "problem" | "facts"
  > {
  /** The SSH key that signs in. */
  key: LoginKey | null;
  /** The names of the secrets that its runs get. Present for those with `secret/view`. */
  secrets?: string[];
  hostKey: (HostKey & { confirmedBy: string; confirmedAt: string }) | null;
  state: HostState;
}

export interface HostPage {
  hosts: Host[];
  cursor: string | null;
}

export interface TagCount {
  name: string;
  hosts: number;
}

interface HostFilter {
  tag?: string;
  /** Part of a name or an address. */
  search?: string;
  cursor?: string | null;
}

export function describeHostKey(key: string): HostKey {
  return { type: key.replace(/ .*/, ""), fingerprint: fingerprintOf(key) };
}

export function stateOf({ pin, checkedAt, problem }: HostRow): HostState {
  if (!pin) return "unconfirmed";
  if (problem) return isChangedKey(problem) ? "key_changed" : "unreachable";
  return checkedAt ? "reachable" : "unchecked";
}

/** The hosts, as each user sees them. Someone who is limited to some folders sees the hosts whose keys they see. */
export class Inventory {
  constructor(private readonly deps: Base & UserServices & FolderSettingServices & KeyServices) {}

  keyRights(actor: Actor): KeyRights {
    return new KeyRights(this.deps, actor);
  }

  list(actor: Actor, filter: HostFilter, limit: number): HostPage {
    const rights = this.keyRights(actor);
    const rows = this.rows(actor, filter, limit + 1).map((row) => this.view(actor, row, rights));
    const { items, cursor } = pageOf(rows, limit, ({ name }) => name);
    return { hosts: items, cursor };
  }

  /** In the order of their names. */
  rows(actor: Actor, { tag, search, cursor }: HostFilter, limit = -1): HostRow[] {
    const matches = and(
      this.seen(actor),
      tag ? sql`instr(${hosts.tags}, ${JSON.stringify(tag.toLowerCase())})` : undefined,
      search
        ? sql`instr(lower(${hosts.name} || ' ' || ${hosts.address}), ${search.trim().toLowerCase()})`
        : undefined,
      cursor ? gt(hosts.name, cursor) : undefined,
    );
    return this.deps.db.select().from(hosts).where(matches).orderBy(hosts.name).limit(limit).all();
  }

  tags(actor: Actor): TagCount[] {
    return this.deps.db.all<TagCount>(sql`
      SELECT value AS name, count(*) AS hosts FROM ${hosts}, json_each(${hosts.tags})
      WHERE ${this.seen(actor) ?? sql`true`} GROUP BY value ORDER BY count(*) DESC, value LIMIT 200`);
  }

  /** By its ID, or else its name. */
  get(actor: Actor, ref: string): HostRow {
    const matches = and(or(eq(hosts.name, ref), eq(hosts.id, ref)), this.seen(actor));
    const row = this.deps.db.select().from(hosts).where(matches).orderBy(ne(hosts.id, ref)).get();
    return row ?? fail(notFound(`there is no host ${shorten(ref, 100)}`));
  }

  view(actor: Actor, row: HostRow, rights = this.keyRights(actor)): Host {
    const { id, name, address, port, user, tags, secrets, pin, checkedAt, problem, facts } = row;
    return {
      id,
      name,
      address,
      port,
      user,
      key: rights.show(row.keyId),
      tags,
      ...(can(actor, "secret/view") && !actor.folders && { secrets }),
      hostKey: pin && {
        ...describeHostKey(pin.key),
        confirmedBy: this.deps.users.nameOf(pin.userId),
        confirmedAt: pin.at,
      },
      state: stateOf(row),
      checkedAt,
      problem,
      facts,
    };
  }

  /** Keeps what a connection that began at `since` found, unless the host has been changed meanwhile. */
  noteContact(id: string, since: string, finding: { problem: string | null; facts?: HostFacts }): void {
    const rows = this.deps.db
      .update(hosts)
      .set({ ...finding, checkedAt: now() })
      .where(and(eq(hosts.id, id), lte(hosts.changedAt, since)))
      .returning()
      .all();
    this.announce(rows);
  }

  announce(rows: ReadonlyArray<Pick<HostRow, "keyId">>): void {
    if (rows.length === 0) return;
    const sees = (actor: Actor): boolean =>
      !actor.folders || this.keyRights(actor).seenIds.some((id) => rows.some(({ keyId }) => keyId === id));
    this.deps.events.publish({ topic: "hosts" }, (actor) => can(actor, "inventory/view") && sees(actor));
  }

  private seen(actor: Actor): SQL | undefined {
    if (!actor.folders) return undefined;
    return sql`${hosts.keyId} IN (SELECT value FROM json_each(${JSON.stringify(this.keyRights(actor).seenIds)}))`;
  }
}
