import { and, eq, lt, sql } from "drizzle-orm";
import type { Db } from "#db/database.ts";
import type { Users } from "#features/users/users.ts";
import { hashSecret, randomSecret } from "#lib/secret.ts";
import { day, fromNow, now } from "#lib/time.ts";
import { sessions } from "./tables.ts";

type Session = typeof sessions.$inferSelect;

export const sessionLifetime = 30 * day;

/** Browser sign-ins, stored as hashes. */
export class Sessions {
  private readonly byHash: (hash: string) => Session | undefined;

  constructor(
    private readonly db: Db,
    private readonly users: Users,
  ) {
    const query = db
      .select()
      .from(sessions)
      .where(eq(sessions.hash, sql.placeholder("hash")))
      .prepare();
    this.byHash = (hash) => query.get({ hash });
  }

  /** Returns the secret for the cookie. The session lasts while `passwordHash` is the user's. */
  begin(userId: string, passwordHash: string): string {
    const expiresAt = fromNow(sessionLifetime);
    return this.store({ userId, passwordStamp: hashSecret(passwordHash), fromProvider: false, expiresAt });
  }

  /** A new password ends this kind too. */
  beginFromProvider(userId: string, lifetime: number): string {
    const expiresAt = fromNow(lifetime);
    return this.store({ userId, passwordStamp: this.stampOf(userId), fromProvider: true, expiresAt });
  }

  /** One user's, or everyone's. */
  endFromProvider(userId?: string): void {
    const whose = userId ? eq(sessions.userId, userId) : undefined;
    this.db
      .delete(sessions)
      .where(and(eq(sessions.fromProvider, true), whose))
      .run();
  }

  private store(fields: Omit<Session, "hash" | "createdAt">): string {
    const secret = randomSecret();
    const session = { ...fields, hash: hashSecret(secret), createdAt: now() };
    this.db.atomically(() => {
      this.db.delete(sessions).where(lt(sessions.expiresAt, now())).run();
      this.db.insert(sessions).values(session).run();
    });
    return secret;
  }

  end(secret: string): void {
    this.db
      .delete(sessions)
      .where(eq(sessions.hash, hashSecret(secret)))
      .run();
  }

  userIdOf(secret: string): string | undefined {
    const session = this.byHash(hashSecret(secret));
    if (!session || session.expiresAt < now()) return undefined;
    return this.stampOf(session.userId) === session.passwordStamp ? session.userId : undefined;
  }

  private stampOf(userId: string): string {
    return hashSecret(this.users.passwordHash(this.users.nameOf(userId)) ?? "");
  }
}
