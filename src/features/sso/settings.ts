import { z } from "zod";
import { isAdmin } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { conflict, fail, invalid } from "#core/errors.ts";
import { defineSetting, type Setting } from "#core/settings.ts";
import type { AuthServices } from "#features/auth/index.ts";
import type { SecretServices } from "#features/secrets/index.ts";
import { isLoopback } from "#lib/loopback.ts";

const text = (most: number) => z.string().trim().min(1).max(most);
const groups = () => z.array(text(500)).max(100).default([]);

export const settingFields = () => ({
  issuer: text(500).describe("Such as https://id.example.com/realms/team"),
  clientId: text(500),
  clientSecret: z
    .string()
    .trim()
    .max(2000)
    .optional()
    .describe("Left out, it stays; empty for a public client"),
  clientAuth: z.enum(["basic", "post"]).default("basic").describe("How the secret is sent"),
  label: text(40).default("single sign-on").describe("The button says `Sign in with` this"),
  scopes: z.array(text(200)).max(30).default(["openid", "profile", "email"]),
  nameClaim: text(200).default("preferred_username").describe("Names a new user"),
  groupsClaim: text(200).default("groups").describe("A name, or a path such as realm_access.roles"),
  adminGroups: groups(),
  runnerGroups: groups(),
  viewerGroups: groups(),
  domains: z
    .array(text(253))
    .max(100)
    .default([])
    .describe("Also lets in verified e-mail addresses at these"),
  letInAnyone: z.boolean().default(false).describe("Also lets in everyone whom the provider knows"),
  sessionHours: z.int().min(1).max(720).default(24).describe("How long a sign-in lasts"),
  lapseDays: z.int().min(1).max(365).default(30).describe("How long tokens and schedules outlast a sign-in"),
});

export type SsoRequest = z.output<z.ZodObject<ReturnType<typeof settingFields>>>;
export type Rules = Omit<SsoRequest, "clientSecret">;

export interface ProviderSettings extends Rules {
  sealedSecret: string | null;
}

export interface SsoStatus {
  /** To register with the provider. */
  redirectUri: string;
  /** Null while single sign-on is off. */
  provider: (Rules & { hasSecret: boolean }) | null;
}

export const callbackPage = "/sso/callback";
const secretLabel = "the client secret of single sign-on";

/** The one identity provider, as an admin has set it up. */
export class SsoSettings {
  readonly redirectUri: string;
  private readonly setting: Setting<{ provider: ProviderSettings | null }>;

  constructor(private readonly deps: Base & AuthServices & SecretServices) {
    this.redirectUri = deps.config.url + callbackPage;
    this.setting = defineSetting<{ provider: ProviderSettings | null }>(deps.db, "sso", { provider: null });
  }

  get(): ProviderSettings | null {
    return this.setting.get().provider;
  }

  require(): ProviderSettings {
    return this.get() ?? fail(conflict("single sign-on is off; an admin sets it up under Settings"));
  }

  secretOf({ sealedSecret }: ProviderSettings): string | null {
    return sealedSecret && this.deps.vault.open(sealedSecret, secretLabel);
  }

  status(): SsoStatus {
    const { redirectUri } = this;
    const stored = this.get();
    if (!stored) return { redirectUri, provider: null };
    const { sealedSecret, ...rules } = stored;
    return { redirectUri, provider: { ...rules, hasSecret: sealedSecret !== null } };
  }

  save({ clientSecret, ...request }: SsoRequest): void {
    const before = this.get();
    const issuer = parseIssuer(request.issuer);
    // Otherwise whoever may change the issuer could have the secret sent to themselves.
    if (clientSecret === undefined && before?.sealedSecret && before.issuer !== issuer) {
      throw invalid("clientSecret: give it again, as the stored one belongs to another issuer");
    }
    const sealed = clientSecret ? this.deps.vault.seal(clientSecret, secretLabel) : null;
    this.replace({
      ...request,
      issuer,
      scopes: [...new Set(["openid", ...request.scopes.flatMap((scope) => scope.split(/[\s,]+/))])],
      domains: request.domains.map(parseDomain),
      sealedSecret: clientSecret === undefined ? (before?.sealedSecret ?? null) : sealed,
    });
  }

  /** Null turns single sign-on off. The sign-ins of a provider that is no longer trusted end. */
  replace(provider: ProviderSettings | null): void {
    const { db, sessions, events } = this.deps;
    db.atomically(() => {
      if (provider?.issuer !== this.get()?.issuer) sessions.endFromProvider();
      this.setting.update({ provider });
      events.publish({ topic: "sso" }, isAdmin);
    });
  }
}

function parseIssuer(given: string): string {
  // Many providers show the link of their discovery document rather than the issuer.
  const issuer = given.replace(/\/\.well-known\/openid-configuration\/?$/, "");
  const url = URL.parse(issuer);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || /[?#]|\/\.well-known\//.test(issuer)) {
    throw invalid("issuer: expected a link such as https://id.example.com/realms/team");
  }
  if (url.protocol === "http:" && !isLoopback(url.host)) {
    throw invalid("issuer: it has to use https, unless it is on this machine");
  }
  return issuer;
}

function parseDomain(given: string): string {
  const domain = given.toLowerCase().replace(/^\*?@/, "");
  if (!/^[a-z\d-]+(\.[a-z\d-]+)+$/.test(domain)) {
    throw invalid(`domains: "${given}" is not a domain such as example.com`);
  }
  return domain;
}
