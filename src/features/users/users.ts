import { join } from "node:path";
import { and, desc, eq, gt, isNull, or, type SQL, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import { conflict, fail, notFound } from "#core/errors.ts";
import { defaultRolePolicies, heldPermissions, type RolePolicies } from "#core/permissions.ts";
import { defineSetting, type Setting } from "#core/settings.ts";
import type { Db } from "#db/database.ts";
import { Listeners } from "#lib/listeners.ts";
import { didYouMean } from "#lib/suggest.ts";
import { now } from "#lib/time.ts";
import { newViewer, requireValidName } from "./new-user.ts";
import { PasswordFile } from "./password-file.ts";
import { exists, type Hashes, hasLapsed, isLastOf } from "./standing.ts";
import { type User, users } from "./tables.ts";

export type UserChanges = Partial<
  Pick<User, "role" | "mcp" | "agent" | "policy" | "folders" | "vouchedUntil">
>;

export type DirectoryEntry = Pick<User, "id" | "name" | "agent">;

/** Who exists and what they may do. A user who has a password exists while the file has their line. */
export class Users {
  /** Fires inside the transaction that changes or removes a user. */
  readonly changed = new Listeners<[after: User, before: User]>();
  readonly rolePolicies: Setting<RolePolicies>;
  private readonly passwords: PasswordFile;
  private readonly rowById: (id: string) => User | undefined;
  private readonly names = new Map<string, string>();
  private knownHashes: Hashes | undefined;

  constructor(
    private readonly db: Db,
    dataDir: string,
  ) {
    this.passwords = new PasswordFile(join(dataDir, ".htpasswd"));
    this.rolePolicies = defineSetting(db, "role-policies", defaultRolePolicies);
    const query = db
      .select()
      .from(users)
      .where(eq(users.id, sql.placeholder("id")))
      .prepare();
    this.rowById = (id) => query.get({ id });
  }

  /** By name. */
  list(): User[] {
    return this.where(undefined);
  }

  /** The users whose names come after `name` and hold `text`, read only as far as they are taken. */
  *after(name: string, text = ""): Generator<User> {
    const hashes = this.hashes();
    const holdsText = sql`instr(lower(${users.name}), ${text.toLowerCase()})`;
    for (let from: string | undefined = name; from !== undefined;) {
      const batch: User[] = this.rows(and(gt(users.name, from), holdsText))
        .limit(200)
        .all();
      yield* batch.filter((user) => exists(user, hashes));
      from = batch.at(-1)?.name;
    }
  }

  /** Everyone, with only what a picker needs, which is several times quicker to read than `list`. */
  directory(): DirectoryEntry[] {
    const hashes = this.hashes();
    const { id, name, agent, passwordless } = users;
    const rows = this.db
      .select({ id, name, agent, passwordless })
      .from(users)
      .where(isNull(users.removedAt))
      .orderBy(name)
      .all();
    return rows
      .filter((row) => row.passwordless || hashes.has(row.name))
      .map(({ id, name, agent }) => ({ id, name, agent }));
  }

  byId(id: string): User | undefined {
    const hashes = this.hashes();
    const user = this.rowById(id);
    return user && exists(user, hashes) ? user : undefined;
  }

  byName(name: string): User | undefined {
    const hashes = this.hashes();
    const user = this.rowByName(name);
    return user && exists(user, hashes) ? user : undefined;
  }

  requireByName(name: string): User {
    const hint = (): string =>
      didYouMean(
        name,
        this.list().map((user) => user.name),
      );
    return this.byName(name) ?? fail(notFound(`there is no user "${name}"${hint()}`));
  }

  /** The name on a user's work. It never changes and outlives the user, so no query needs a join. */
  nameOf(id: string): string {
    const name = this.names.get(id) ?? this.rowById(id)?.name ?? fail(notFound(`there is no user ${id}`));
    this.names.set(id, name);
    return name;
  }

  /** The ID behind an ID or a name, removed users included. Of namesakes, the latest. */
  lastNamed(nameOrId: string): string {
    const named = or(eq(users.id, nameOrId), eq(users.name, nameOrId));
    const row = this.db.select().from(users).where(named).orderBy(desc(users.id)).get();
    return (row ?? this.requireByName(nameOrId)).id;
  }

  /** The user's rights as of now, for work done on their behalf; undefined once they are gone or have lapsed. */
  actorFor(id: string, via: string): Actor | undefined {
    const user = this.byId(id);
    return user && !hasLapsed(user) ? this.actorOf(user, via) : undefined;
  }

  /** Why `actorFor` gives nobody, to follow the user's name. */
  whyAbsent(id: string): string {
    return this.byId(id) ? "has to sign in through the identity provider again" : "no longer exists";
  }

  actorOf(user: User, via = ""): Actor {
    return {
      userId: user.id,
      name: user.name,
      role: user.role,
      permissions: heldPermissions(user.role, user.policy, this.rolePolicies.get()),
      folders: user.role === "admin" ? null : user.folders,
      projects: null,
      credential: "token",
      via,
      mcp: user.mcp,
      errand: null,
      limitedBy: null,
    };
  }

  passwordHash(name: string): string | undefined {
    return this.hashes().get(name);
  }

  passwordFileStamp(): string {
    return this.passwords.stamp();
  }

  /** Makes a viewer, unless `changes` say otherwise. */
  add(name: string, passwordHash: string | null, changes: UserChanges = {}): User {
    // The database's write lock also keeps two processes from rewriting the file at once.
    return this.db.atomically(() => {
      this.requireFreeName(name);
      // Someone whose line was taken out by hand must not pass their role and tokens to a namesake.
      const dormant = this.rowByName(name);
      if (dormant) this.save(dormant, { removedAt: now() });
      const user = this.db
        .insert(users)
        .values({ ...newViewer(name), passwordless: passwordHash === null, ...changes })
        .returning()
        .get();
      if (passwordHash) this.passwords.write(name, passwordHash);
      return user;
    });
  }

  /** Also true for someone whose line is out of the file, as it may be put back. */
  isNameHeld(name: string): boolean {
    this.hashes();
    return this.rows(namedLike(name)).get() !== undefined;
  }

  private requireFreeName(name: string): void {
    requireValidName(name);
    const [taken] = this.where(namedLike(name));
    if (taken) throw conflict(`there is already a user "${taken.name}"`);
  }

  setPasswordHash(name: string, passwordHash: string): void {
    this.db.atomically(() => {
      this.passwords.write(this.requireByName(name).name, passwordHash);
      this.hashes();
    });
  }

  /** Leaves the user to single sign-on. */
  removePassword(name: string): void {
    this.db.atomically(() => {
      this.save(this.requireByName(name), { passwordless: true });
      this.passwords.write(name, null);
    });
  }

  update(name: string, changes: UserChanges): User {
    return this.db.atomically(() => this.save(this.requireByName(name), changes));
  }

  remove(name: string): void {
    this.db.atomically(() => {
      this.save(this.requireByName(name), { removedAt: now() });
      this.passwords.write(name, null);
    });
  }

  /** Whether some admin has a password. */
  hasAdmin(): boolean {
    return this.admins().some(({ name }) => this.hashes().has(name));
  }

  isLastAdmin(user: User): boolean {
    return user.role === "admin" && isLastOf(this.admins(), user, this.hashes());
  }

  private admins(): User[] {
    return this.where(eq(users.role, "admin"));
  }

  private where(condition: SQL | undefined): User[] {
    const hashes = this.hashes();
    return this.rows(condition)
      .all()
      .filter((user) => exists(user, hashes));
  }

  private rows(condition: SQL | undefined) {
    return this.db
      .select()
      .from(users)
      .where(and(isNull(users.removedAt), condition))
      .orderBy(users.name);
  }

  private rowByName(name: string): User | undefined {
    return this.rows(eq(users.name, name)).get();
  }

  private save(before: User, changes: Partial<User>): User {
    const { role = before.role, removedAt, passwordless } = changes;
    if ((role !== "admin" || removedAt || passwordless) && this.isLastAdmin(before)) {
      const besideSso = this.admins().some(({ vouchedUntil }) => vouchedUntil) && this.hasAdmin();
      throw conflict(
        besideSso
          ? `${before.name} is the last admin who has a password, which is the way in when single sign-on fails; give another admin one first`
          : `${before.name} is the last admin; make another user an admin first`,
      );
    }
    const after = this.db
      .update(users)
      // An update has to set something. Were it the ID, SQLite would check each row that refers to the user.
      .set({ createdAt: before.createdAt, ...changes })
      .where(eq(users.id, before.id))
      .returning()
      .get();
    this.changed.emit(after, before);
    return after;
  }

  /** A line that is new in the password file makes a viewer. */
  private hashes(): Hashes {
    const hashes = this.passwords.read();
    if (hashes === this.knownHashes) return hashes;

    const rows = this.rows(undefined).all();
    const added = new Set(hashes.keys()).difference(new Set(rows.map((row) => row.name)));
    for (const name of added) this.db.insert(users).values(newViewer(name)).onConflictDoNothing().run();
    // Once a user has had a line, taking it out shuts them out like anyone else.
    for (const { id } of rows.filter((row) => row.passwordless && hashes.has(row.name))) {
      this.db.update(users).set({ passwordless: false }).where(eq(users.id, id)).run();
    }
    this.db.afterCommit(() => {
      this.knownHashes = hashes;
    });
    return hashes;
  }
}

function namedLike(name: string): SQL {
  return sql`${users.name} = ${name} COLLATE NOCASE`;
}
