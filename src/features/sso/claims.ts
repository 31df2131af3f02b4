import { type Role, roles } from "#core/permissions.ts";
import { nameFrom } from "#features/users/new-user.ts";
import { isRecord } from "#lib/record.ts";
import type { Rules } from "./settings.ts";

/** What the provider says of someone. */
export interface Claims extends Record<string, unknown> {
  iss: string;
  sub: string;
}

/** What the rules make of it. */
export interface Verdict {
  /** What to call them, if they are new. */
  name: string;
  /** Undefined where no group is mapped, which leaves roles to the admins. */
  role: Role | undefined;
  /** Why the rules do not let them in. */
  refusal: string | undefined;
}

export function judge(claims: Claims, rules: Rules): Verdict {
  const groups = claimAt(claims, rules.groupsClaim);
  const held = new Set([groups].flat().filter(isScalar).map(String));
  const role = roles.findLast((role) => rules[`${role}Groups`].some((group) => held.has(group)));
  const names = [claimAt(claims, rules.nameClaim), claims.email, claims.sub].filter(isScalar).map(String);
  const isLetIn = role !== undefined || rules.letInAnyone || rules.domains.includes(verifiedDomain(claims));
  return {
    name: names.map(nameFrom).find(Boolean) ?? "user",
    role: mapsGroups(rules) ? (role ?? "viewer") : undefined,
    refusal: isLetIn ? undefined : refusalBy(rules, groups !== undefined),
  };
}

/** Whether the rules go by a claim that is not among these, so that the provider has to be asked for more. */
export function lacksClaims(claims: Claims, rules: Rules): boolean {
  const needed = [
    rules.nameClaim,
    ...(mapsGroups(rules) ? [rules.groupsClaim] : []),
    ...(rules.domains.length > 0 ? ["email", "email_verified"] : []),
  ];
  return needed.some((name) => claimAt(claims, name) === undefined);
}

function mapsGroups(rules: Rules): boolean {
  return roles.some((role) => rules[`${role}Groups`].length > 0);
}

function isScalar(value: unknown): boolean {
  return typeof value === "string" || typeof value === "number";
}

/** A claim's own name may have dots, as `https://example.com/groups` does, so that comes before the path. */
function claimAt(claims: Claims, name: string): unknown {
  const step = (from: unknown, key: string): unknown =>
    isRecord(from) && Object.hasOwn(from, key) ? from[key] : undefined;
  return step(claims, name) ?? name.split(".").reduce(step, claims);
}

function verifiedDomain({ email, email_verified: verified }: Claims): string {
  // Some providers send the flag as text.
  if (typeof email !== "string" || (verified !== true && verified !== "true")) return "";
  return /@([a-z\d.-]+)$/i.exec(email)?.[1]?.toLowerCase() ?? "";
}

function refusalBy(rules: Rules, hasGroups: boolean): string {
  const byGroup = hasGroups
    ? "none of your groups is let in"
    : `the provider sent no "${rules.groupsClaim}" claim for you`;
  const reasons = [
    mapsGroups(rules) && byGroup,
    rules.domains.length > 0 && "you have no verified e-mail address at a domain that is let in",
  ];
  return reasons.filter(Boolean).join(", and ") || "only users who have linked their account are let in";
}
