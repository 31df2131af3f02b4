import type { Config } from "#config/config.ts";
import { forbidden } from "#core/errors.ts";
import { isLoopback } from "#lib/loopback.ts";

/** Returns the check that keeps other sites, by rebinding a name or from their pages, out of the server. */
export function createGuard(config: Config): (request: Request) => void {
  const base = new URL(config.url);
  // Proxies differ in whether they pass the port on.
  const knownHosts = new Set([base.host, base.hostname, new URL(config.localUrl).host]);

  return ({ headers }) => {
    const origin = headers.get("origin");
    // A page cannot add this header without also sending its origin.
    if (origin === null && /^bearer /i.test(headers.get("authorization") ?? "")) return;

    const host = headers.get("host")?.toLowerCase() ?? "";
    if (!knownHosts.has(host) && !isLoopback(host)) {
      throw forbidden(
        `this server does not answer to the host "${host}"; set TASK_UI_URL to the link that people use`,
      );
    }
    if (origin !== null && origin !== base.origin && URL.parse(origin)?.host !== host) {
      throw forbidden(
        `requests from ${origin} are refused; if that is this server's link, set TASK_UI_URL to it`,
      );
    }
  };
}
