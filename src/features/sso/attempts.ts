import { forbidden } from "#core/errors.ts";
import type { Vault } from "#features/secrets/vault.ts";
import { randomSecret } from "#lib/secret.ts";
import { minute } from "#lib/time.ts";

const attemptLifetime = 15 * minute;

/** What a sign-in is for. */
export interface Purpose {
  /** The page to go back to, without the base link. */
  returnTo: string;
  /** The user who has given their password, to be linked. */
  linkTo?: string;
  /** Where the name is taken, make a user under another. */
  otherName?: boolean;
}

export interface Attempt extends Purpose {
  nonce: string;
  verifier: string;
  expiresAt: number;
}

/**
 * Sign-ins that are away at the provider. Each travels sealed in its own `state`, which opens only
 * with the secret in its browser's cookie. So beginning one stores nothing, and no flood displaces one.
 */
export class Attempts {
  /** By nonce, when each would have expired. After a restart it is the provider that refuses a used code. */
  private readonly used = new Map<string, number>();

  constructor(private readonly vault: Vault) {}

  begin(purpose: Purpose, browser: string): { attempt: Attempt; state: string } {
    const secrets = { nonce: randomSecret(), verifier: randomSecret() };
    const attempt = { ...purpose, ...secrets, expiresAt: Date.now() + attemptLifetime };
    const sealed = this.vault.seal(JSON.stringify(attempt), labelFor(browser));
    return { attempt, state: Buffer.from(sealed, "base64").toString("base64url") };
  }

  /** Calls `redeem` for the attempt behind `state`, unless that has succeeded before or is under way. */
  async use<T>(state: string, browser: string, redeem: (attempt: Attempt) => Promise<T>): Promise<T> {
    const attempt = this.open(state, browser);
    if (attempt.expiresAt < Date.now())
      throw forbidden("this sign-in took too long and has expired; start again");
    if (this.used.has(attempt.nonce)) {
      throw forbidden("this sign-in was already used, and a replay is refused; start again");
    }
    for (const [nonce, expiresAt] of this.used) if (expiresAt < Date.now()) this.used.delete(nonce);
    this.used.set(attempt.nonce, attempt.expiresAt);
    try {
      return await redeem(attempt);
    } catch (error) {
      // Anyone can fail, so failures must not take up room.
      this.used.delete(attempt.nonce);
      throw error;
    }
  }

  private open(state: string, browser: string): Attempt {
    try {
      return JSON.parse(this.vault.open(state, labelFor(browser)));
    } catch {
      throw forbidden("this sign-in was not begun in this browser, or its cookie is gone; start again");
    }
  }
}

function labelFor(browser: string): string {
  return `the sign-in of ${browser}`;
}
