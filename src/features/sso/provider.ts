import type { Configuration } from "openid-client";
import { once } from "#lib/once.ts";
import type { Attempt } from "./attempts.ts";
import { type Claims, lacksClaims } from "./claims.ts";
import { refusalFor } from "./provider-errors.ts";
import type { ProviderSettings, SsoSettings } from "./settings.ts";

const library = once(() => import("openid-client"));
const timeoutSeconds = 10;

interface Discovery {
  /** The settings that it was made with. */
  key: string;
  configuration: Promise<Configuration>;
  isUnderWay: boolean;
}

/** Speaks OpenID Connect with the provider. Whatever goes wrong there is thrown as a refusal that names it. */
export class Provider {
  private latest: Discovery | undefined;

  constructor(private readonly ssoSettings: SsoSettings) {}

  /** Asks the provider anew, so that nobody is sent to one that is down. Callers side by side share a request. */
  discover(settings: ProviderSettings): Promise<Configuration> {
    return (this.latest?.isUnderWay && this.known(settings)) || this.discoverAnew(settings);
  }

  async signInLink(settings: ProviderSettings, attempt: Attempt, state: string): Promise<string> {
    const [openid, configuration] = await Promise.all([library(), this.discover(settings)]);
    return asking(settings, async () => {
      return openid.buildAuthorizationUrl(configuration, {
        redirect_uri: this.ssoSettings.redirectUri,
        scope: settings.scopes.join(" "),
        state,
        nonce: attempt.nonce,
        code_challenge: await openid.calculatePKCECodeChallenge(attempt.verifier),
        code_challenge_method: "S256",
      }).href;
    });
  }

  /** Trades the code in the provider's `answer` for what it knows of the person. */
  async claims(settings: ProviderSettings, attempt: Attempt, answer: URLSearchParams): Promise<Claims> {
    const openid = await library();
    const configuration = await (this.known(settings) ?? this.discoverAnew(settings));
    return asking(settings, async () => {
      const callback = new URL(`${this.ssoSettings.redirectUri}?${answer}`);
      const tokens = await openid.authorizationCodeGrant(configuration, callback, {
        expectedState: answer.get("state") ?? "",
        expectedNonce: attempt.nonce,
        pkceCodeVerifier: attempt.verifier,
      });
      // Expecting a nonce makes the library insist on an ID token.
      const claims = tokens.claims() as Claims;
      if (!lacksClaims(claims, settings) || !configuration.serverMetadata().userinfo_endpoint) return claims;
      const more = await openid.fetchUserInfo(configuration, tokens.access_token, claims.sub);
      return { ...claims, ...more, iss: claims.iss };
    });
  }

  private known(settings: ProviderSettings): Promise<Configuration> | undefined {
    return this.latest?.key === JSON.stringify(settings) ? this.latest.configuration : undefined;
  }

  private discoverAnew(settings: ProviderSettings): Promise<Configuration> {
    const configuration = configure(settings, this.ssoSettings.secretOf(settings));
    const discovery = { key: JSON.stringify(settings), configuration, isUnderWay: true };
    this.latest = discovery;
    configuration.then(
      () => {
        discovery.isUnderWay = false;
      },
      () => {
        if (this.latest === discovery) this.latest = undefined;
      },
    );
    return configuration;
  }
}

async function configure(settings: ProviderSettings, secret: string | null): Promise<Configuration> {
  const openid = await library();
  const issuer = new URL(settings.issuer);
  const withSecret = settings.clientAuth === "post" ? openid.ClientSecretPost : openid.ClientSecretBasic;
  // The first checks each ID token's signature. Only an issuer on this machine can be saved without TLS.
  const execute = [openid.enableNonRepudiationChecks];
  if (issuer.protocol === "http:") execute.push(openid.allowInsecureRequests);
  return asking(settings, () =>
    openid.discovery(issuer, settings.clientId, undefined, secret ? withSecret(secret) : openid.None(), {
      execute,
      timeout: timeoutSeconds,
    }),
  );
}

async function asking<T>({ issuer }: ProviderSettings, ask: () => Promise<T>): Promise<T> {
  try {
    return await ask();
  } catch (error) {
    throw refusalFor(error as Error, issuer);
  }
}
