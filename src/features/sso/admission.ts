import type { Base } from "#core/base.ts";
import { forbidden } from "#core/errors.ts";
import type { AuditServices } from "#features/audit/index.ts";
import type { AuthServices } from "#features/auth/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { ssoStanding } from "#features/users/standing.ts";
import type { User } from "#features/users/tables.ts";
import { day, fromNow, hour, now } from "#lib/time.ts";
import type { Purpose } from "./attempts.ts";
import { type Claims, judge, type Verdict } from "./claims.ts";
import type { Identities } from "./identities.ts";
import type { Rules } from "./settings.ts";

/** Someone whom the provider has vouched for. */
export interface Arrival {
  claims: Claims;
  rules: Rules;
  purpose: Purpose;
  address: string;
}

/** A newcomer's name belongs to a user, who may or may not be the same person. */
export interface NameTaken {
  name: string;
  otherName: string;
}

type Admitted = { sessionSecret: string; lifetime: number };
type Refused = { refusal: string; userId: string | null };

const via = "single sign-on";

/** Decides which user an arrival is, if any, and brings that user in line with the provider's word. */
export class Admission {
  constructor(
    private readonly deps: Base & UserServices & AuthServices & AuditServices & { identities: Identities },
  ) {}

  admit(arrival: Arrival): Admitted | { taken: NameTaken } {
    const { db, audit } = this.deps;
    // A refusal is thrown only after the commit, as it has effects of its own.
    const outcome = db.atomically(() => {
      const verdict = judge(arrival.claims, arrival.rules);
      const found = this.userFor(arrival, verdict);
      if ("id" in found) return this.signIn(found, arrival, verdict);
      if ("refusal" in found) {
        const details = { ...whoAndWhence(arrival), name: verdict.name, reason: found.refusal };
        audit.record({ userId: found.userId, via }, "refuse_sign_in", details);
      }
      return found;
    });
    if ("refusal" in outcome) throw forbidden(outcome.refusal);
    return outcome;
  }

  private userFor(arrival: Arrival, verdict: Verdict): User | Refused | { taken: NameTaken } {
    const { users, identities, audit, sessions, userAdmin } = this.deps;
    const { claims, purpose } = arrival;
    const linkedTo = identities.find(claims.iss, claims.sub)?.userId;
    const userId = linkedTo ?? purpose.linkTo;
    if (!userId) return this.newcomer(arrival, verdict);

    const user = users.byId(userId);
    if (!user)
      return { userId, refusal: `the user ${users.nameOf(userId)} has been removed here; ask an admin` };
    if (purpose.linkTo && purpose.linkTo !== userId) {
      return { userId, refusal: `your account at the provider is already linked to the user ${user.name}` };
    }
    if (!linkedTo) {
      // They may have been begun by an identity that this one replaces.
      sessions.endFromProvider(userId);
      audit.record({ userId, via }, "link_sso", whoAndWhence(arrival));
    }
    // Someone with a password could come in by that, so the rules have nothing to keep from them.
    if (!verdict.refusal || !user.passwordless || users.isLastAdmin(user)) return user;

    users.update(user.name, { vouchedUntil: now() });
    sessions.endFromProvider(userId);
    userAdmin.announce();
    return { userId, refusal: notLetIn(verdict.refusal) };
  }

  private newcomer(
    arrival: Arrival,
    { name, role = "viewer", refusal }: Verdict,
  ): User | Refused | { taken: NameTaken } {
    const { users, audit } = this.deps;
    if (refusal) return { userId: null, refusal: notLetIn(refusal) };
    let free = name;
    for (let number = 2; users.isNameHeld(free); number++) free = `${name}-${number}`;
    if (free !== name && !arrival.purpose.otherName) return { taken: { name, otherName: free } };

    const user = users.add(free, null, { role });
    audit.record({ userId: user.id, via }, "create_user", { name: free, role, ...whoAndWhence(arrival) });
    return user;
  }

  private signIn(user: User, arrival: Arrival, verdict: Verdict): Admitted {
    const { users, userAdmin, identities, sessions, audit } = this.deps;
    const { claims, rules } = arrival;
    const wanted = verdict.role ?? user.role;
    const role = wanted !== user.role && users.isLastAdmin(user) ? user.role : wanted;
    const after = users.update(user.name, { role, vouchedUntil: fromNow(rules.lapseDays * day) });
    identities.store({ userId: user.id, issuer: claims.iss, subject: claims.sub, signedInAt: now() });
    // Every open page would fetch its user again, so an ordinary sign-in goes untold.
    if (role !== user.role || ssoStanding(after).sso !== ssoStanding(user).sso) userAdmin.announce();

    if (role !== user.role) audit.record({ userId: user.id, via }, "update_user", { user: user.name, role });
    const kept = role !== wanted && { keptAsLastAdmin: true };
    audit.record({ userId: user.id, via }, "sign_in", { ...whoAndWhence(arrival), ...kept });
    const lifetime = rules.sessionHours * hour;
    return { sessionSecret: sessions.beginFromProvider(user.id, lifetime), lifetime };
  }
}

function notLetIn(why: string): string {
  return `you are not let in: ${why}; ask an admin`;
}

function whoAndWhence({ claims, address }: Arrival): Record<string, string> {
  return { issuer: claims.iss, subject: claims.sub, address };
}
