import { invalid } from "#core/errors.ts";
import { newId } from "#lib/ids.ts";
import { now } from "#lib/time.ts";
import type { User } from "./tables.ts";

export function requireValidName(name: string): void {
  if (!/^[A-Za-z0-9][\w.@-]{0,63}$/.test(name)) {
    throw invalid(`"${name}" is not a user name: use up to 64 letters, digits and . _ - @`);
  }
}

/** The nearest thing to `text` that is a user name, with room for a number at its end; empty if there is none. */
export function nameFrom(text: string): string {
  const plain = text.normalize("NFKD").replace(/\p{Mark}/gu, "");
  return plain
    .replace(/[^\w.@-]+/g, "-")
    .replace(/^[\W_]+/, "")
    .slice(0, 58)
    .replace(/\W+$/, "");
}

export function newViewer(name: string): User {
  const flags = { mcp: false, agent: false, passwordless: false };
  return {
    id: newId(),
    name,
    role: "viewer",
    ...flags,
    vouchedUntil: null,
    policy: {},
    folders: null,
    createdAt: now(),
    removedAt: null,
  };
}
