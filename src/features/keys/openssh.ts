import { conflict, fail } from "#core/errors.ts";

/** The path of one of the system's OpenSSH programs. */
export function openSshProgram(name: string): string {
  return (
    Bun.which(name, { PATH: process.env.PATH }) ??
    fail(conflict(`the server has no ${name}; install the OpenSSH client`))
  );
}

/** As `ssh-keygen -l` shows it, of a key's type and base64. */
export function fingerprintOf(publicKey: string): string {
  const digest = Bun.SHA256.hash(Buffer.from(publicKey.replace(/^\S+ /, ""), "base64"), "base64");
  return `SHA256:${digest.replaceAll("=", "")}`;
}
