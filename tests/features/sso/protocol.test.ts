import { afterEach, expect, setSystemTime, test } from "bun:test";
import * as fc from "fast-check";
import { minute } from "#lib/time.ts";
import { clientSecret } from "#tests/support/identity-provider.ts";
import { filesHolding } from "#tests/support/leaks.ts";
import { startWithSso } from "./instance.ts";

afterEach(() => setSystemTime());

test("a sign-in is the code flow, with a PKCE challenge, a state and a nonce of its own", async () => {
  await using sso = await startWithSso();
  const visitor = sso.visitor();
  const links = [await visitor.begin({ returnTo: "/runs?state=failed#top" }), await visitor.begin()];
  const [first, second] = links.map((link) => Object.fromEntries(new URL(link).searchParams));
  expect(first).toMatchObject({
    response_type: "code",
    code_challenge_method: "S256",
    scope: "openid profile email",
    redirect_uri: `${sso.server.url}/sso/callback`,
  });
  for (const name of ["state", "nonce", "code_challenge"]) expect(first[name]).not.toBe(second[name]);

  // The earlier tab still gets in, and across a restart.
  const callback = await visitor.atProvider(links[0], "ana");
  await sso.server.restart();
  expect(await visitor.finish(callback)).toEqual({ returnTo: "/runs?state=failed#top" });
  expect(await visitor.caller.call("whoami")).toMatchObject({ name: "ana", role: "runner" });
  expect(sso.provider.paths).toContainValues(["/token", "/jwks", "/me"]);
});

test("a replayed sign-in is refused by name: again, side by side, elsewhere and after a restart", async () => {
  await using sso = await startWithSso();
  const visitor = sso.visitor();
  const callback = await visitor.atProvider(await visitor.begin(), "ana");

  const other = sso.visitor();
  await other.begin();
  for (const stranger of [other, sso.visitor()]) {
    await expect(stranger.finish(callback)).rejects.toThrow("403 this sign-in was not begun in this browser");
  }
  const both = await Promise.allSettled([visitor.finish(callback), visitor.finish(callback)]);
  expect(both.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  await expect(visitor.finish(callback)).rejects.toThrow("403 this sign-in was already used, and a replay");
  await sso.server.restart();
  await expect(visitor.finish(callback)).rejects.toThrow(/403 .*code, which was already used/);
  expect(await sso.audited("sign_in")).toHaveLength(1);
});

test("an answer that does not belong to its sign-in is refused", async () => {
  await using sso = await startWithSso();
  const visitor = sso.visitor();
  async function finishWith(inRequest: object, inAnswer: object) {
    const link = new URL(await visitor.begin());
    for (const pair of Object.entries(inRequest)) link.searchParams.set(...pair);
    const callback = await visitor.atProvider(link.href, "ana");
    for (const pair of Object.entries(inAnswer)) callback.searchParams.set(...pair);
    return visitor.finish(callback);
  }
  const { searchParams: another } = await visitor.atProvider(await visitor.begin(), "ana");

  await expect(finishWith({ nonce: "another" }, {})).rejects.toThrow(/403 .*"nonce"/);
  await expect(finishWith({}, { code: another.get("code") })).rejects.toThrow(/403 .*invalid_grant/);
  await expect(finishWith({}, { iss: sso.server.url })).rejects.toThrow(/403 .*"iss"/);
  await expect(finishWith({}, { state: "" })).rejects.toThrow("403 this sign-in was not begun");
  expect(await visitor.caller.refusal("whoami")).toStartWith("401");
});

test("an ID token that the provider's key did not sign is refused, as is a word on someone else", async () => {
  await using sso = await startWithSso();
  const { issuer, overrides } = sso.provider;
  overrides["/me"] = { sub: "bo", groups: ["ops"] };
  await expect(sso.enter("ana")).rejects.toThrow(/403 .*"sub"/);

  const [key] = (await (await fetch(`${issuer}/jwks`)).json()).keys;
  overrides["/jwks"] = { keys: [{ ...key, n: `${key.n.slice(0, 20)}${"A".repeat(20)}${key.n.slice(40)}` }] };
  await expect(sso.enter("ana")).rejects.toThrow(/403 .*signature/);
});

test("a cancelled or a late sign-in says so", async () => {
  await using sso = await startWithSso();
  const visitor = sso.visitor();
  await expect(visitor.signIn("")).rejects.toThrow("403 the sign-in was cancelled or denied");
  const callback = await visitor.atProvider(await visitor.begin(), "ana");
  setSystemTime(Date.now() + 16 * minute);
  await expect(visitor.finish(callback)).rejects.toThrow("403 this sign-in took too long");
});

test("a sign-in leads only to a page of the app", async () => {
  await using sso = await startWithSso();
  const back = async (returnTo: string) => (await sso.visitor().signIn("ana", { returnTo })).returnTo;
  const away = ["https://other.invalid", "//other.invalid", "/\\other.invalid", "/\t/other.invalid"];
  const others = ["@other.invalid", "javascript:1", "/.//other.invalid", "/api/me", "/sso/callback?code=1"];
  for (const link of [...away, ...others]) expect(await back(link), link).toBe("/");

  const pieces = fc.constantFrom("/", "\\", "..", "%2e", "%2f", "\n", "@", ":", "?", "#", "other.invalid");
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: pieces, maxLength: 6 }), async (text) => {
      expect(new URL(await back(`/${text}`), sso.server.url).origin).toBe(sso.server.url);
    }),
    { numRuns: 20 },
  );
});

test("a client may send its secret in the body or have none, and claims may come in the ID token", async () => {
  const clients = [
    [{ clientAuth: "post" }, { token_endpoint_auth_method: "client_secret_post" }],
    [{ clientSecret: "" }, { token_endpoint_auth_method: "none", client_secret: undefined }],
  ] as const;
  for (const [rules, client] of clients) {
    await using sso = await startWithSso(rules, { client, inIdToken: true });
    expect((await (await sso.enter("ana")).call("whoami")).role).toBe("runner");
    expect(sso.provider.paths).not.toContain("/me");
  }
});

test("the client secret is stored encrypted, is never shown, and does not follow a new issuer", async () => {
  await using sso = await startWithSso();
  const { admin, dataDir, url } = sso.server;
  const kept = await sso.configure({ clientSecret: undefined, label: "Team ID" });
  expect(kept.provider).toMatchObject({ hasSecret: true, label: "Team ID" });
  await sso.enter("ana");
  expect(JSON.stringify([kept, await admin.call("list_audit_entries")])).not.toContain("s3cret");
  expect(filesHolding(dataDir, sso.provider.issuer)).not.toEqual([]);
  expect(filesHolding(dataDir, clientSecret)).toEqual([]);
  await expect(sso.configure({ clientSecret: undefined, issuer: url })).rejects.toThrow(
    "400 clientSecret: give it again",
  );
});

test("settings are taken as people paste them, and wrong ones are named", async () => {
  await using sso = await startWithSso();
  const { issuer } = sso.provider;
  const problem = async (changes: object) => {
    await sso.configure(changes);
    return (await sso.server.admin.call("check_sso")).problem;
  };
  const pasted = { issuer: ` ${issuer}/.well-known/openid-configuration\r\n`, scopes: ["profile, email"] };
  expect((await sso.configure({ ...pasted, domains: ["@Example.COM"] })).provider).toMatchObject({
    issuer,
    scopes: ["openid", "profile", "email"],
    domains: ["example.com"],
  });
  expect(await problem({ issuer: `${issuer}/` })).toBeNull();
  expect(await problem({ issuer: sso.server.url })).toContain("no working OpenID Connect provider");
  sso.provider.overrides["/team/.well-known/openid-configuration"] = { issuer };
  expect(await problem({ issuer: `${issuer}/team` })).toEndWith(`calls itself ${issuer}`);

  await expect(sso.configure({ issuer: "id.invalid" })).rejects.toThrow("400 issuer: expected a link");
  await expect(sso.configure({ issuer: "http://id.invalid" })).rejects.toThrow(
    "400 issuer: it has to use https",
  );
  await expect(sso.configure({ domains: ["a b"] })).rejects.toThrow('400 domains: "a b" is not a domain');
  await sso.configure({ clientSecret: "wrong" });
  await expect(sso.enter("ana")).rejects.toThrow(
    "403 the provider refused this server's client ID or secret",
  );
});

test("while the provider is down, that is said, and passwords and sign-ins go on", async () => {
  await using sso = await startWithSso();
  const ana = await sso.enter("ana");
  sso.provider.stop();
  await expect(sso.visitor().begin()).rejects.toThrow(/409 the provider at .* cannot be reached/);
  await ana.call("whoami");
  await sso.server.signIn("admin");
});

test("turning it off ends its sign-ins and no others, and the same people come back when it is on", async () => {
  await using sso = await startWithSso();
  const { server } = sso;
  const offer = async () => (await server.anonymous.fetch("/api/sso")).json();
  const [ana, admin] = [await sso.enter("ana"), await server.signIn("admin")];
  const { id } = await ana.call("whoami");
  expect(await offer()).toEqual({ label: "single sign-on" });

  await admin.call("disable_sso");
  expect(await offer()).toEqual({ label: null });
  expect(await ana.refusal("whoami")).toStartWith("401");
  await expect(sso.visitor().begin()).rejects.toThrow("409 single sign-on is off");
  await sso.configure({}, admin);
  expect((await (await sso.enter("ana")).call("whoami")).id).toBe(id);
});
