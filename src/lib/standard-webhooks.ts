// The signatures of standardwebhooks.com, which cover a message's ID and time as well as its body.

const prefix = "whsec_";

export function newWebhookSecret(): string {
  return prefix + crypto.getRandomValues(new Uint8Array(32)).toBase64();
}

/** One entry of a `webhook-signature` header. A secret that someone typed is the key as it stands. */
export function webhookSignature(
  secret: string,
  id: string,
  timestamp: string,
  body: string | Uint8Array,
): string {
  const key = secret.startsWith(prefix) ? Buffer.from(secret.slice(prefix.length), "base64") : secret;
  return `v1,${new Bun.CryptoHasher("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64")}`;
}
