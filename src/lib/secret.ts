/** 256 random bits, safe in a URL, a header and a shell line. */
export function randomSecret(): string {
  return Buffer.from(crypto.getRandomValues(new Uint8Array(32))).toString("base64url");
}

/** Random secrets cannot be guessed, so a fast unsalted hash is enough to store them. */
export function hashSecret(secret: string): string {
  return Bun.SHA256.hash(secret, "hex");
}

export function bearerSecret({ headers }: Request): string | undefined {
  return /^bearer\s+(.*)$/i.exec(headers.get("authorization") ?? "")?.[1];
}
