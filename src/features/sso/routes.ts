import { z } from "zod";
import type { Base } from "#core/base.ts";
import { conflict } from "#core/errors.ts";
import { type PublicRoute, readForm } from "#core/public-route.ts";
import { sessionCookie, setCookie } from "#features/auth/cookies.ts";
import type { AuthServices } from "#features/auth/index.ts";
import { attemptOf, credentialFields } from "#features/auth/routes.ts";
import { randomSecret } from "#lib/secret.ts";
import { day } from "#lib/time.ts";
import type { NameTaken } from "./admission.ts";
import type { SsoServices } from "./index.ts";
import { callbackPage } from "./settings.ts";

export interface SsoOffer {
  /** The provider's name; null while single sign-on is off. */
  label: string | null;
}

export interface SsoOutcome {
  /** The page that was asked for, without the base link. */
  returnTo: string;
  /** Nobody is signed in yet: the person chooses between linking and another name. */
  taken?: NameTaken;
}

const browserCookie = "task_ui_sso";

export const ssoRoutes: PublicRoute<Base & AuthServices & SsoServices>[] = [
  {
    name: "get_sso_offer",
    description: "What the sign-in page calls the identity provider, if there is one.",
    route: "GET /api/sso",
    handler: ({ ssoSettings }): SsoOffer => ({ label: ssoSettings.get()?.label ?? null }),
  },
  {
    name: "begin_sso",
    description:
      "Gives the `url` at which the provider signs this browser in. `link` takes the `name` and `password` of a user to link.",
    route: "POST /api/sso/begin",
    async handler(call): Promise<{ url: string }> {
      const { request, cookies, config, ssoSettings, ssoAttempts, ssoProvider, passwordCheck } = call;
      const { returnTo, link, otherName } = await readForm(request, {
        returnTo: z.string().default("/"),
        link: z.object(credentialFields()).optional(),
        otherName: z.boolean().optional(),
      });
      const settings = ssoSettings.require();
      const origin = request.headers.get("origin");
      // The provider sends the browser to the base link, where a cookie of another host would be missing.
      if (origin && origin !== new URL(config.url).origin) {
        throw conflict(`single sign-on works only at ${config.url}; open that link, or set TASK_UI_URL`);
      }
      const linkTo = link && (await passwordCheck.verify(attemptOf(call, link))).user.id;

      // One secret serves all of a browser's tabs.
      const browser = cookies.get(browserCookie) || randomSecret();
      const purpose = { returnTo: ownPage(returnTo, config.url), linkTo, otherName };
      const { attempt, state } = ssoAttempts.begin(purpose, browser);
      const url = await ssoProvider.signInLink(settings, attempt, state);
      setCookie(call, browserCookie, browser, day);
      return { url };
    },
  },
  {
    name: "finish_sso",
    description: "Takes the `query` that the provider sent the browser back with, and signs it in.",
    route: "POST /api/sso/finish",
    async handler(call): Promise<SsoOutcome> {
      const { request, cookies, address, ssoSettings, ssoAttempts, ssoProvider, ssoAdmission } = call;
      const answer = new URLSearchParams((await readForm(request, { query: z.string() })).query);
      const rules = ssoSettings.require();
      const { purpose, claims } = await ssoAttempts.use(
        answer.get("state") ?? "",
        cookies.get(browserCookie) ?? "",
        async (attempt) => ({ purpose: attempt, claims: await ssoProvider.claims(rules, attempt, answer) }),
      );
      if (!Bun.deepEquals(rules, ssoSettings.get()))
        throw conflict("the settings have just changed; start again");

      const outcome = ssoAdmission.admit({ claims, rules, purpose, address });
      if ("taken" in outcome) return { returnTo: purpose.returnTo, taken: outcome.taken };
      setCookie(call, sessionCookie, outcome.sessionSecret, outcome.lifetime);
      return { returnTo: purpose.returnTo };
    },
  },
];

/** `wanted` if that is a page of this app, and short enough to travel in the state; otherwise the first page. */
function ownPage(wanted: string, baseUrl: string): string {
  const link = wanted.startsWith("/") ? URL.parse(baseUrl + wanted)?.href : undefined;
  const page = link?.startsWith(`${baseUrl}/`) ? link.slice(baseUrl.length) : "/";
  const isPage = !["//", "/api/", callbackPage].some((start) => page.startsWith(start));
  return isPage && page.length <= 500 ? page : "/";
}
