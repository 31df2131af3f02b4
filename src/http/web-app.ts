import { basename, join } from "node:path";
import type { Config } from "#config/config.ts";
import { notFound } from "#core/errors.ts";
import { once } from "#lib/once.ts";
import type { Router } from "./types.ts";

/** Where the build leaves the web app: inside the executable, or beside it for a run from source. */
const webDir = Bun.isStandaloneExecutable
  ? join(import.meta.dir, "web")
  : join(import.meta.dir, "../../dist/web");

const pageHeaders = {
  "content-type": "text/html; charset=utf-8",
  "cache-control": "no-cache",
  // xterm.js and CodeMirror write style elements; scripts come from this origin and nowhere else.
  "content-security-policy":
    "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; object-src 'none'; " +
    "base-uri 'self'; form-action 'self'; frame-ancestors 'none'",
  "referrer-policy": "same-origin",
  "x-content-type-options": "nosniff",
};

export function mountWebApp(router: Router, config: Config): void {
  router.get("/assets/:name", async (c) => {
    c.get("trace").route = "asset";
    const name = basename(c.req.param("name"));
    const file = Bun.file(join(webDir, `${name}.gz`));
    if (!(await file.exists())) throw notFound(`there is no asset ${name}`);

    const headers = {
      "content-type": Bun.file(name).type,
      "cache-control": "public, max-age=31536000, immutable",
      vary: "accept-encoding",
    };
    return c.req.header("accept-encoding")?.includes("gzip")
      ? new Response(file, { headers: { ...headers, "content-encoding": "gzip" } })
      : new Response(Bun.gunzipSync(await file.bytes()), { headers });
  });

  const page = once(async () => {
    const html = await Bun.file(join(webDir, "index.html")).text();
    return html.replace('<base href="/"', () => `<base href="${Bun.escapeHTML(config.basePath)}/"`);
  });

  // MCP clients probe /.well-known for OAuth, and ignore their token if a page answers.
  router.get("*", async (c, next) => {
    if (/^\/(api|\.well-known)(\/|$)/.test(c.req.path)) return next();
    c.get("trace").route = "page";
    return new Response(await page(), { headers: pageHeaders });
  });
}
