import { spyOn } from "bun:test";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import Provider, { type ClientMetadata } from "oidc-provider";
import { once } from "#lib/once.ts";
import { Caller, type Json } from "./caller.ts";

// Characters that the Basic header has to escape.
export const clientSecret = "s3cret+of/the:client%";

const signingKey = once(async () => {
  const algorithm = { name: "RSASSA-PKCS1-v1_5", hash: "SHA-256" };
  const size = { modulusLength: 2048, publicExponent: new Uint8Array([1, 0, 1]) };
  const { privateKey } = await crypto.subtle.generateKey({ ...algorithm, ...size }, true, ["sign"]);
  const { key_ops, ext, ...key } = await crypto.subtle.exportKey("jwk", privateKey);
  return key;
});

const loginPage = `<!doctype html><html lang="en"><title>Provider</title><link rel="icon" href="data:,">
  <form method="post"><input name="account" aria-label="Account"><button>Continue</button></form>`;

interface ProviderOptions {
  client?: Partial<ClientMetadata>;
  /** Puts the claims in the ID token. The standard leaves them to the userinfo endpoint. */
  inIdToken?: boolean;
}

/** The certified `oidc-provider` on loopback, for the server at `link`. Use it with `await using`. */
export async function startProvider(link: string, { client, inIdToken }: ProviderOptions = {}) {
  const http = createServer();
  await new Promise<void>((resolve) => http.listen(0, "127.0.0.1", resolve));
  const issuer = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  /** Claims by subject. */
  const accounts: Record<string, Json> = {};
  const paths: string[] = [];
  /** By path, JSON to answer with in the provider's place. */
  const overrides: Record<string, Json> = {};

  const keys = [await signingKey()];
  // Each provider warns that it keeps its state in memory.
  using _quiet = spyOn(console, "warn").mockReturnValue();
  const provider = new Provider(issuer, {
    clients: [
      {
        client_id: "task-ui",
        client_secret: clientSecret,
        redirect_uris: [`${link}/sso/callback`],
        ...client,
      },
    ],
    jwks: { keys },
    cookies: { keys: ["of the tests"] },
    pkce: { required: () => true },
    claims: { profile: ["preferred_username", "groups", "realm_access"], email: ["email", "email_verified"] },
    conformIdTokenClaims: !inIdToken,
    features: { devInteractions: { enabled: false } },
    ttl: { Interaction: 600, Session: 600, Grant: 600, AccessToken: 600, IdToken: 600 },
    findAccount: (_, sub) => ({ accountId: sub, claims: () => ({ sub, ...accounts[sub] }) }),
  });

  async function interact(request: IncomingMessage, response: ServerResponse) {
    if (request.method === "GET") return response.setHeader("content-type", "text/html").end(loginPage);
    const accountId = new URLSearchParams(await text(request)).get("account");
    if (!accountId) return provider.interactionFinished(request, response, { error: "access_denied" });
    const grant = new provider.Grant({ accountId, clientId: "task-ui" });
    grant.addOIDCScope("openid profile email");
    const consent = { grantId: await grant.save() };
    await provider.interactionFinished(request, response, { login: { accountId }, consent });
  }

  const answer = provider.callback();
  http.on("request", (request, response) => {
    const [path] = request.url.split("?");
    paths.push(path);
    if (overrides[path])
      response.setHeader("content-type", "application/json").end(JSON.stringify(overrides[path]));
    else void (request.url.startsWith("/interaction/") ? interact : answer)(request, response);
  });

  function stop() {
    http.closeAllConnections();
    http.close();
  }
  return {
    issuer,
    accounts,
    paths,
    overrides,
    settings: { issuer, clientId: "task-ui", clientSecret },
    stop,
    [Symbol.dispose]: stop,
  };
}

/** As much of a browser as a sign-in takes: cookies and redirects. */
export class Visitor {
  private readonly cookies = new Map<string, string>();

  constructor(private readonly url: string) {}

  /** With whatever sign-in the visitor has by now. */
  get caller() {
    return new Caller(this.url, { cookie: `task_ui_session=${this.cookies.get("task_ui_session")}` });
  }

  /** The link at the provider. */
  async begin(purpose: object = {}): Promise<string> {
    return (await this.post("begin", purpose)).url;
  }

  /** Signs in at the provider, or cancels with no account. Gives the link that it sends the browser back to. */
  async atProvider(link: string, account: string) {
    // Its own cookies are left behind, so that it asks each time.
    const jar = new Map<string, string>();
    let next = new URL(link);
    while (next.origin === new URL(link).origin) {
      const form = next.pathname.startsWith("/interaction/") && {
        method: "POST",
        body: `account=${account}`,
      };
      const response = await send(jar, next, { ...form, redirect: "manual" });
      const location = response.headers.get("location");
      if (!location) throw new Error(`the provider answered ${await response.text()}`);
      next = new URL(location, next);
    }
    return next;
  }

  finish(callback: URL) {
    return this.post("finish", { query: callback.search });
  }

  /** A refusal throws `Error("403 the message")`. */
  async signIn(account: string, purpose: object = {}) {
    return this.finish(await this.atProvider(await this.begin(purpose), account));
  }

  private async post(step: string, body: object): Promise<Json> {
    const init = { method: "POST", body: JSON.stringify(body) };
    const response = await send(this.cookies, `${this.url}/api/sso/${step}`, init);
    const answer = await response.json();
    if (!response.ok) throw new Error(`${response.status} ${answer.error}`);
    return answer;
  }
}

async function send(jar: Map<string, string>, url: URL | string, init: RequestInit) {
  const cookie = [...jar].map((pair) => pair.join("=")).join("; ");
  const response = await fetch(url, { ...init, headers: { cookie } });
  for (const { name, value } of response.headers.getSetCookie().map(Bun.Cookie.parse)) jar.set(name, value);
  return response;
}
