import { second } from "#lib/time.ts";
import type { Outgoing } from "./formats.ts";

export interface Failure {
  /** Holds nothing of the address or the token. */
  error: string;
  /** Whether trying again could help. */
  isPassing: boolean;
  /** How long the receiver asked to be left alone, in milliseconds. */
  pause?: number;
}

const patience = 10;

/** Posts once. Gives nothing if the receiver took it. */
export async function post(
  { url, headers, body }: Outgoing,
  stop: AbortSignal,
): Promise<Failure | undefined> {
  const timeout = AbortSignal.timeout(patience * second);
  try {
    const signal = AbortSignal.any([stop, timeout]);
    // A redirect would take the message, and perhaps the token, to a place that no admin chose.
    const response = await fetch(url, { method: "POST", headers, body, redirect: "manual", signal });
    if (!response.ok) return await failureOf(response);
    await response.body?.cancel();
  } catch (error) {
    if (timeout.aborted) return { error: `no answer within ${patience} seconds`, isPassing: true };
    // The error's message may quote the address.
    const { code = "no cause is known" } = error as { code?: string };
    return { error: `it could not be reached (${code})`, isPassing: true };
  }
}

async function failureOf(response: Response): Promise<Failure> {
  const { status, headers } = response;
  const cause = await causeIn(response);
  if (status < 400)
    return {
      error: `it answered ${status}; redirects are not followed, so give the final address`,
      isPassing: false,
    };
  const after = headers.get("retry-after") ?? "";
  return {
    error: `it answered ${status}${cause ? `: ${cause}` : ""}`,
    isPassing: status >= 500 || status === 408 || status === 429,
    pause: (/^\d+$/.test(after) ? Number(after) * second : Date.parse(after) - Date.now()) || undefined,
  };
}

/** Slack's `channel_not_found`, or ntfy's `{"error": "forbidden"}`. Any other page may echo the request. */
async function causeIn({ body }: Response): Promise<string | undefined> {
  for await (const chunk of body ?? []) {
    const text = Buffer.from(chunk).toString("utf8", 0, 500);
    return /^[a-z_]{1,60}$|(?<="error":")[a-z :]{1,100}(?=[";,])/.exec(text)?.[0];
  }
}
