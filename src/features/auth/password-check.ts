import { type Actor, isAdmin } from "#core/actor.ts";
import { forbidden, invalid, unauthorized } from "#core/errors.ts";
import type { Grants } from "#features/users/grants.ts";
import { hashPassword, verifyPassword } from "#features/users/passwords.ts";
import type { User } from "#features/users/tables.ts";
import type { Users } from "#features/users/users.ts";
import { hashSecret } from "#lib/secret.ts";
import { second } from "#lib/time.ts";
import type { Sessions } from "./sessions.ts";
import { type Limit, Throttle } from "./throttle.ts";

export interface Attempt {
  name: string;
  password: string;
  address: string;
  /** What an earlier sign-in left in this browser. */
  browserMark?: string;
}

export interface SignedIn {
  user: User;
  sessionSecret: string;
  browserMark: string;
}

interface Deps {
  users: Users;
  grants: Grants;
  sessions: Sessions;
}

const guessing = { burst: 10, interval: 30 * second };

/**
 * Each limit refills faster than the one before it can be used up, so one stranger shuts out nobody
 * but themselves. The wider ones hold against many addresses, or forged ones.
 */
function strangerLimits({ name, address }: Attempt): Limit[] {
  return [
    { key: `pair ${address} ${name}`, ...guessing },
    { key: `name ${name}`, burst: 30, interval: 10 * second },
    { key: `address ${address}`, burst: 60, interval: 2 * second },
    { key: "all", burst: 200, interval: second / 10 },
  ];
}

/** Only someone who once gave the password can have this, as the hash and its salt are secret. */
function markFor(passwordHash: string): string {
  return hashSecret(`browser ${passwordHash}`);
}

/** Everything that takes a password, throttled. */
export class PasswordCheck {
  private readonly throttle = new Throttle();

  constructor(private readonly deps: Deps) {}

  async signIn(attempt: Attempt): Promise<SignedIn> {
    const { user, hash } = await this.verify(attempt);
    return { user, sessionSecret: this.deps.sessions.begin(user.id, hash), browserMark: markFor(hash) };
  }

  async verify(attempt: Attempt): Promise<{ user: User; hash: string }> {
    const { users } = this.deps;
    const { name, password, browserMark = "" } = attempt;
    const hash = users.passwordHash(name);
    // A browser that has signed in before has a count of its own, which no stranger can touch.
    const known = hash && hashSecret(browserMark) === hashSecret(markFor(hash));
    const limits = known ? [{ key: `browser ${name}`, ...guessing }] : strangerLimits(attempt);

    const user = (await this.matches(password, hash, limits)) && users.byName(name);
    if (!user || !hash) throw unauthorized("wrong user name or password");
    return { user, hash };
  }

  /** One's own password takes the current one, so that a borrowed browser or token cannot keep the account. */
  async change(actor: Actor, name: string, password: string, current: string | undefined): Promise<void> {
    const { users } = this.deps;
    const newHash = await hashPassword(password);
    const ownHash = name === actor.name ? users.passwordHash(name) : undefined;
    if (!ownHash) this.requireMaySet(actor, name);
    else if (current === undefined) throw invalid("current: give your current password");
    else if (!(await this.matches(current, ownHash, [{ key: `change ${name}`, ...guessing }]))) {
      throw forbidden("the current password is wrong");
    }
    users.setPasswordHash(name, newHash);
  }

  private requireMaySet(actor: Actor, name: string): void {
    const { passwordless, vouchedUntil } = this.deps.grants.managed(actor, name);
    // It would outlast their account at the provider, and take whatever role their groups bring later.
    if (passwordless && vouchedUntil && !isAdmin(actor)) {
      throw forbidden("only an admin gives a password to a user of single sign-on");
    }
  }

  private async matches(password: string, hash: string | undefined, limits: Limit[]): Promise<boolean> {
    const refund = this.throttle.charge(limits);
    const right = await verifyPassword(password, hash);
    if (right) refund();
    return right;
  }
}
