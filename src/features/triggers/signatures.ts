import { type AppError, unauthorized } from "#core/errors.ts";
import { hashSecret } from "#lib/secret.ts";
import { webhookSignature } from "#lib/standard-webhooks.ts";
import { minute, second } from "#lib/time.ts";
import type { Sender } from "./tables.ts";

/** A request as it came, and the payload in it, which a form wraps. */
export interface Posted {
  headers: Headers;
  body: Buffer;
  payload: Buffer;
}

interface Scheme {
  header: string;
  holds(value: string, secret: string, posted: Posted): boolean;
}

const mostClockError = 5 * minute;

/** Compares hashes, so that the time it takes tells nothing of the right value. */
const isSame = (given: string, right: string): boolean => hashSecret(given) === hashSecret(right);

const hmac = (secret: string, bytes: Buffer): string =>
  new Bun.CryptoHasher("sha256", secret).update(bytes).digest("hex");

const hub: Scheme = {
  header: "X-Hub-Signature-256",
  holds: (value, secret, { body }) => isSame(value.toLowerCase(), `sha256=${hmac(secret, body)}`),
};

/** Unlike GitHub, these sign the payload before they wrap it in a form. */
const gitea = (header: string): Scheme => ({
  header,
  holds: (value, secret, { payload }) => isSame(value, hmac(secret, payload)),
});

const token: Scheme = { header: "X-Gitlab-Token", holds: isSame };

const standard: Scheme = {
  header: "webhook-signature",
  holds(value, secret, { headers, body }): boolean {
    const timestamp = headers.get("webhook-timestamp") ?? "";
    const right = webhookSignature(secret, headers.get("webhook-id") ?? "", timestamp, body);
    if (!value.split(" ").some((entry) => isSame(entry, right))) return false;
    if (Math.abs(Date.now() - Number(timestamp) * second) <= mostClockError) return true;
    throw badSignature("webhook-timestamp is more than five minutes from the server's clock");
  },
};

const proofs: Record<Sender, { schemes: Scheme[]; idHeaders: string[] }> = {
  github: { schemes: [hub], idHeaders: ["x-github-delivery"] },
  // Not X-Gitlab-Event-UUID, which a webhook shares with those that it causes.
  gitlab: { schemes: [standard, token], idHeaders: ["webhook-id", "idempotency-key"] },
  forgejo: {
    schemes: [gitea("X-Forgejo-Signature"), gitea("X-Gitea-Signature")],
    idHeaders: ["x-forgejo-delivery", "x-gitea-delivery"],
  },
  generic: { schemes: [standard, hub], idHeaders: ["webhook-id"] },
};

function badSignature(cause: string): AppError {
  return unauthorized(`bad signature: ${cause}`);
}

/** Needs no body, so that an unsigned request is refused before one is read. */
export function requireSigned(sender: Sender, headers: Headers): void {
  const names = proofs[sender].schemes.map(({ header }) => header);
  if (names.some((name) => headers.get(name))) return;
  throw badSignature(`the request has no ${names.join(" or ")}; give the sender the trigger's secret`);
}

/**
 * Throws unless the sender knew the secret. Returns the fingerprints by which the delivery is known
 * when it comes again: its ID, and its payload too if that ID could be changed without the secret.
 */
export function verify(sender: Sender, secret: string, posted: Posted): string[] {
  const { schemes, idHeaders } = proofs[sender];
  const { headers, payload } = posted;
  const offered = schemes.filter(({ header }) => headers.get(header));
  const scheme = offered.find(({ header, holds }) => holds(headers.get(header) ?? "", secret, posted));
  if (!scheme) throw badSignature(`${offered[0]?.header} does not match the trigger's secret`);

  const id = idHeaders.map((name) => headers.get(name)).find(Boolean);
  const isIdTrusted = scheme === token ? id : scheme === standard && headers.get("webhook-id");
  return [...(id ? [`id ${digest(id)}`] : []), ...(isIdTrusted ? [] : [`payload ${digest(payload)}`])];
}

function digest(data: string | Buffer): string {
  return Bun.SHA256.hash(data, "base64url").slice(0, 22);
}

/** Goes by the body itself, as `curl -d` calls anything a form. */
export function payloadOf(body: Buffer): Buffer {
  if (body.toString("latin1", 0, 8) !== "payload=") return body;
  return Buffer.from(new URLSearchParams(body.toString()).get("payload") ?? "");
}
