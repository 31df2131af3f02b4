import { type AppError, conflict, forbidden } from "#core/errors.ts";
import { shorten } from "#lib/shorten.ts";

/** What the errors of openid-client, and those of `fetch` below it, may carry. */
interface Failure extends Error {
  code?: string;
  /** The provider's own word, as OAuth defines it. */
  error?: string;
  error_description?: string;
}

const advice: Record<string, string> = {
  access_denied: "the sign-in was cancelled or denied at the provider",
  invalid_grant: "the provider refused the sign-in's code, which was already used or has expired",
  invalid_client: "the provider refused this server's client ID or secret; an admin checks them",
  invalid_scope: "the provider refused a scope; an admin checks them",
};

/** The library's errors hold whole answers, tokens included, so only their words are passed on and none is logged. */
export function refusalFor(failure: Failure, issuer: string): AppError {
  const { cause, code = "" } = failure;
  if (failure.name === "WWWAuthenticateChallengeError") {
    const [challenge] = cause as Array<{ parameters: Pick<Failure, "error" | "error_description"> }>;
    return refusedWith({ error: "invalid_client", ...challenge?.parameters });
  }
  if (failure.error) return refusedWith(failure);

  const detail = cause instanceof Error ? cause.message : failure.message;
  if (cause instanceof Response) {
    const answered = `${cause.url.split("?")[0]} answered ${cause.status}`;
    return conflict(
      `there is no working OpenID Connect provider at ${issuer}: ${answered} without the JSON expected`,
    );
  }
  const discovered = (cause as { body?: { issuer?: string } } | undefined)?.body?.issuer;
  if (discovered) {
    return conflict(`wrong issuer: the provider at ${issuer} calls itself ${shorten(discovered, 200)}`);
  }
  if (code === "OAUTH_TIMEOUT" || !code.startsWith("OAUTH_")) {
    return conflict(`the provider at ${issuer} cannot be reached (${detail})`);
  }
  return forbidden(`the provider's answer is refused: ${detail}`);
}

function refusedWith({
  error = "",
  error_description: why,
}: Pick<Failure, "error" | "error_description">): AppError {
  const what = Object.hasOwn(advice, error) ? advice[error] : "the provider refused the sign-in";
  return forbidden(`${what} (${shorten(why ? `${error}: ${why}` : error, 300)})`);
}
