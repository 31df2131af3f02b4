import pLimit from "p-limit";
import { AppError, conflict } from "#core/errors.ts";
import { shorten } from "#lib/shorten.ts";
import { second } from "#lib/time.ts";
import type { NomadSettings } from "./settings.ts";

/** A failure that time or an admin may mend, so a run waits through it. */
export class Setback extends AppError {
  constructor(message: string) {
    super("conflict", message);
  }
}

/** Nomad answers 500 to a faulty job too, so what passes is told by its words. */
const passingFault =
  /no cluster leader|no path to region|rpc error.*(eof|connection|deadline)|leadership|timed out/i;

/** Nomad's HTTP API. */
export class NomadApi {
  /** However many runs wait, Nomad sees a few connections and this server's other work goes on. */
  private readonly limit = pLimit(4);

  constructor(private readonly settings: NomadSettings) {}

  /** The answer has not been read. */
  async open(path: string, init: RequestInit): Promise<Response> {
    const { url, token, tls } = this.settings.connection();
    const options = { ...init, tls, headers: { "x-nomad-token": token }, redirect: "manual" } as const;
    const response = await fetch(url(path), options).catch(unreachable);
    if (response.ok) return response;

    const cause = `${response.status} ${shorten((await response.text().catch(unreachable)).replace(/\s+/g, " ").trim(), 500)}`;
    if (response.status === 429 || response.status > 500 || passingFault.test(cause))
      unreachable({ message: cause });
    // Also what a server says of a good token while it reads its state after a restart.
    if (response.status === 403) throw new Setback(`Nomad refused the token: ${cause}`);
    throw conflict(`Nomad refused: ${cause}`);
  }

  /** `signal` takes back only a call that has not begun: a job's removal must not overtake its registration. */
  call<T>(
    method: string,
    path: string,
    { body, signal }: { body?: object; signal?: AbortSignal } = {},
  ): Promise<T> {
    return new Promise((resolve, reject) => {
      signal?.addEventListener("abort", reject);
      this.limit(async () => {
        signal?.removeEventListener("abort", reject);
        signal?.throwIfAborted();
        const request = {
          method,
          body: body && JSON.stringify(body),
          signal: AbortSignal.timeout(10 * second),
        };
        return (await this.open(path, request)).json().catch(unreachable);
      }).then(resolve, reject);
    });
  }
}

function unreachable({ message }: { message: string }): never {
  throw new Setback(`Nomad cannot be reached: ${message}`);
}
