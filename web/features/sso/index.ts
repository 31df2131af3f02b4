import { LogIn } from "lucide-react";
import type { Feature } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";

const path = "/settings/sign-in";

export const sso: Feature = {
  routes: [
    { path, page: onDemand(() => import("./page.tsx"), "SsoPage"), needs: "admin" },
    { path: "/sso/callback", page: onDemand(() => import("./callback.tsx"), "SsoCallbackPage") },
  ],
  settings: [{ label: "Single sign-on", href: path, icon: LogIn, needs: "admin" }],
};
