import { z } from "zod";
import type { Base } from "#core/base.ts";
import { readJson } from "#core/body.ts";
import { invalid } from "#core/errors.ts";
import type { PublicCall, PublicRoute } from "#core/public-route.ts";
import type { AuditServices } from "#features/audit/index.ts";
import { passwordField, userField } from "#features/users/fields.ts";
import type { UserServices } from "#features/users/index.ts";
import { kibibyte } from "#lib/bytes.ts";
import { day } from "#lib/time.ts";
import { sessionCookie, setCookie } from "./cookies.ts";
import type { AuthServices } from "./index.ts";
import { sessionLifetime } from "./sessions.ts";

type Services = Base & UserServices & AuthServices & AuditServices;

const browserCookie = "task_ui_browser";

export const authRoutes: PublicRoute<Services>[] = [
  {
    name: "sign_in",
    description: "Takes `name` and `password`, and sets the cookie of a browser sign-in.",
    route: "POST /api/session",
    async handler(call): Promise<Response> {
      const { name, password } = await readForm(call.request, {});
      return signIn(call, name, password);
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
      return signIn(call, name, password);
    },
  },
];

async function signIn(call: Services & PublicCall, name: string, password: string): Promise<Response> {
  const { address, cookies, passwordCheck, audit } = call;
  const attempt = { name, password, address, browserMark: cookies.get(browserCookie) ?? undefined };
  const { user, sessionSecret, browserMark } = await passwordCheck.signIn(attempt);
  audit.record({ userId: user.id, via: "browser" }, "sign_in", { address });

  setCookie(call, sessionCookie, sessionSecret, sessionLifetime);
  setCookie(call, browserCookie, browserMark, 365 * day);
  return Response.json({ name: user.name }, { status: 201 });
}

async function readForm<Shape extends z.ZodRawShape>(request: Request, more: Shape) {
  const schema = z.object({ name: userField(), password: passwordField() }).and(z.object(more));
  const form = schema.safeParse(await readJson(request, 8 * kibibyte));
  if (form.success) return form.data;
  throw invalid(form.error.issues.map(({ path, message }) => [...path, message].join(": ")).join("; "));
}
