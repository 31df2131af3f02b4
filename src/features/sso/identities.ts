import { and, eq, gt } from "drizzle-orm";
import { type Actor, requireAdmin } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { conflict, fail } from "#core/errors.ts";
import { pageOf } from "#core/page.ts";
import type { AuthServices } from "#features/auth/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { hasLapsed } from "#features/users/standing.ts";
import { type Identity, identities } from "./tables.ts";

export interface IdentityView extends Identity {
  user: string;
  /** `shut_out` is a user who was removed, or whose line is out of the password file. */
  state: "active" | "lapsed" | "shut_out";
  /** When tokens and schedules stop without another sign-in; null for a user who has a password. */
  lapsesAt: string | null;
}

export interface IdentityPage {
  identities: IdentityView[];
  cursor: string | null;
}

/** The links between users and who they are at the provider. */
export class Identities {
  constructor(private readonly deps: Base & UserServices & AuthServices) {}

  find(issuer: string, subject: string): Identity | undefined {
    const same = and(eq(identities.issuer, issuer), eq(identities.subject, subject));
    return this.deps.db.select().from(identities).where(same).get();
  }

  /** A user has one identity, so this replaces any other. */
  store(identity: Identity): void {
    const { db } = this.deps;
    db.insert(identities)
      .values(identity)
      .onConflictDoUpdate({ target: identities.userId, set: identity })
      .run();
  }

  of(userId: string): IdentityView | undefined {
    const identity = this.deps.db.select().from(identities).where(eq(identities.userId, userId)).get();
    return identity && this.view(identity);
  }

  list(limit: number, cursor: string | null | undefined): IdentityPage {
    const rows = this.deps.db
      .select()
      .from(identities)
      .where(gt(identities.userId, cursor ?? ""))
      .orderBy(identities.userId)
      .limit(limit + 1)
      .all();
    const views = rows.values().map((row) => this.view(row));
    const page = pageOf(views, limit, ({ userId }) => userId);
    return { identities: page.items, cursor: page.cursor };
  }

  /** For a removed user, this lets the person come in again, as a new user. */
  unlink(actor: Actor, nameOrId: string): void {
    const { db, users, userAdmin, sessions } = this.deps;
    const { userId, user: name, lapsesAt, state } = this.managed(actor, nameOrId);
    if (lapsesAt)
      throw conflict(`${name} has no password, and so no other way in; set one, or remove the user`);
    db.atomically(() => {
      db.delete(identities).where(eq(identities.userId, userId)).run();
      if (state !== "shut_out") users.update(name, { vouchedUntil: null });
      sessions.endFromProvider(userId);
      userAdmin.announce();
    });
  }

  /** From then on the provider alone decides whether the user gets in. */
  removePassword(actor: Actor, nameOrId: string): void {
    const { user: name, state } = this.managed(actor, nameOrId);
    if (state === "shut_out") throw conflict(`${name} has been removed`);
    this.deps.users.removePassword(name);
    this.deps.userAdmin.announce();
  }

  private managed(actor: Actor, nameOrId: string): IdentityView {
    const isOwn = nameOrId === actor.name || nameOrId === actor.userId;
    if (!isOwn) requireAdmin(actor);
    const userId = isOwn ? actor.userId : this.deps.users.lastNamed(nameOrId);
    return this.of(userId) ?? fail(conflict(`${nameOrId} is not linked to the identity provider`));
  }

  private view(identity: Identity): IdentityView {
    const { users } = this.deps;
    const user = users.byId(identity.userId);
    return {
      ...identity,
      user: users.nameOf(identity.userId),
      state: !user ? "shut_out" : hasLapsed(user) ? "lapsed" : "active",
      lapsesAt: user?.passwordless ? user.vouchedUntil : null,
    };
  }
}
