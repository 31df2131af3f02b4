import type { ReactNode } from "react";
import type { SsoStanding } from "#features/users/standing.ts";
import { Badge } from "#web/ui/badge.tsx";

const looks = {
  only: { children: "SSO", title: "Comes in by single sign-on alone" },
  linked: { children: "SSO and password", title: "Comes in by single sign-on or with a password" },
  lapsed: {
    children: "SSO lapsed",
    title: "Tokens and schedules rest until the next sign-in",
    tone: "warning",
  },
} as const;

export function SsoBadge({ user: { sso } }: { user: SsoStanding }): ReactNode {
  return sso && <Badge {...looks[sso]} />;
}
