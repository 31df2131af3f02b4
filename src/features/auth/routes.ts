import { z } from "zod";
import type { Base } from "#core/base.ts";
import { type PublicCall, type PublicRoute, readForm } from "#core/public-route.ts";
import type { AuditServices } from "#features/audit/index.ts";
import { passwordField, userField } from "#features/users/fields.ts";
import type { UserServices } from "#features/users/index.ts";
import { day } from "#lib/time.ts";
import { sessionCookie, setCookie } from "./cookies.ts";
import type { AuthServices } from "./index.ts";
import type { Attempt } from "./password-check.ts";
import { sessionLifetime } from "./sessions.ts";

type Services = Base & UserServices & AuthServices & AuditServices;

type Credentials = Pick<Attempt, "name" | "password">;

export const credentialFields = () => ({ name: userField(), password: passwordField() });

const browserCookie = "task_ui_browser";

export const authRoutes: PublicRoute<Services>[] = [
  {
    name: "sign_in",
    description: "Takes `name` and `password`, and sets the cookie of a browser sign-in.",
    route: "POST /api/session",
    async handler(call): Promise<Response> {
      return signIn(call, await readForm(call.request, credentialFields()));
    },
  },
  {
    name: "sign_out",
    description: "Ends the browser's sign-in.",
    route: "DELETE /api/session",
    handler(call): void {
      const secret = call.cookies.get(sessionCookie);
      if (secret) call.sessions.end(secret);
      setCookie(call, sessionCookie, "", 0);
    },
  },
  {
    name: "get_setup",
    description: "Whether the first admin is still to be made.",
    route: "GET /api/setup",
    handler: ({ users }): { needed: boolean } => ({ needed: !users.hasAdmin() }),
  },
  {
    name: "create_first_admin",
    description: "Takes the `key` of the one-time link, `name` and `password`, and signs the new admin in.",
    route: "POST /api/setup",
    async handler(call): Promise<Response> {
      const offer = z.boolean().default(false);
      const setup = await readForm(call.request, {
        ...credentialFields(),
        key: z.string(),
        claudeRuns: offer,
        runnersAskClaude: offer,
      });
      const { name, password, claudeRuns, runnersAskClaude } = setup;
      const admin = await call.firstAdmin.create(setup);
      call.audit.record({ userId: admin.id, via: "browser" }, "create_first_admin", {
        claudeRuns,
        runnersAskClaude,
      });
      return signIn(call, { name, password });
    },
  },
];

async function signIn(call: Services & PublicCall, given: Credentials): Promise<Response> {
  const { address, passwordCheck, audit } = call;
  const { user, sessionSecret, browserMark } = await passwordCheck.signIn(attemptOf(call, given));
  audit.record({ userId: user.id, via: "browser" }, "sign_in", { address });

  setCookie(call, sessionCookie, sessionSecret, sessionLifetime);
  setCookie(call, browserCookie, browserMark, 365 * day);
  return Response.json({ name: user.name }, { status: 201 });
}

export function attemptOf({ address, cookies }: PublicCall, given: Credentials): Attempt {
  return { ...given, address, browserMark: cookies.get(browserCookie) ?? undefined };
}
