import type { Config } from "#config/config.ts";
import type { PublicCall } from "#core/public-route.ts";
import { second } from "#lib/time.ts";

export const sessionCookie = "task_ui_session";

export type CookieCall = Pick<PublicCall, "request" | "cookies"> & { config: Config };

/** Sets a cookie that no script reads, and that no other site sends but by a link. A lifetime of 0 deletes it. */
export function setCookie(call: CookieCall, name: string, value: string, lifetime: number): void {
  const { request, cookies, config } = call;
  // A navigation has no origin, and those that set a cookie come in by the base link.
  const origin = request.headers.get("origin") ?? config.url;
  cookies.set(name, value, {
    path: config.basePath || "/",
    secure: origin.startsWith("https:"),
    httpOnly: true,
    sameSite: "lax",
    maxAge: lifetime / second,
  });
}
