import { now } from "#lib/time.ts";
import type { User } from "./tables.ts";

/** The password file's hashes by user name. */
export type Hashes = ReadonlyMap<string, string>;

export function exists(user: User, hashes: Hashes): boolean {
  return user.removedAt === null && (user.passwordless || hashes.has(user.name));
}

/** A provider does not tell when it removes someone, so their access ends unless they sign in again. */
export function hasLapsed({ passwordless, vouchedUntil }: User): boolean {
  return passwordless && vouchedUntil !== null && vouchedUntil <= now();
}

export interface SsoStanding {
  /** Present for a user of single sign-on. `linked` has a password too. */
  sso?: "linked" | "only" | "lapsed";
}

export function ssoStanding(user: User): SsoStanding {
  if (!user.vouchedUntil) return {};
  return { sso: hasLapsed(user) ? "lapsed" : user.passwordless ? "only" : "linked" };
}

/**
 * Whether the instance cannot do without this one of its `admins`. One with a password has to stay,
 * as the provider may fail. Where the file has lost them all, one of the provider's has to.
 */
export function isLastOf(admins: readonly User[], user: User, hashes: Hashes): boolean {
  const withPassword = admins.filter(({ name }) => hashes.has(name));
  const vouchedFor = admins.filter(
    (admin) => admin.vouchedUntil && (admin.id === user.id || !hasLapsed(admin)),
  );
  const needed = withPassword.length > 0 ? withPassword : vouchedFor;
  return needed.length === 1 && needed[0]?.id === user.id;
}
