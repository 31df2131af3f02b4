import type { Base } from "#core/base.ts";
import type { AuditServices } from "#features/audit/index.ts";
import type { AuthServices } from "#features/auth/index.ts";
import type { SecretServices } from "#features/secrets/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { Admission } from "./admission.ts";
import { Attempts } from "./attempts.ts";
import { Identities } from "./identities.ts";
import { Provider } from "./provider.ts";
import { SsoSettings } from "./settings.ts";

export interface SsoServices {
  ssoSettings: SsoSettings;
  ssoProvider: Provider;
  ssoAttempts: Attempts;
  ssoAdmission: Admission;
  ssoIdentities: Identities;
}

export function createSso(
  deps: Base & UserServices & AuthServices & AuditServices & SecretServices,
): SsoServices {
  const ssoSettings = new SsoSettings(deps);
  const identities = new Identities(deps);
  return {
    ssoSettings,
    ssoProvider: new Provider(ssoSettings),
    ssoAttempts: new Attempts(deps.vault),
    ssoAdmission: new Admission({ ...deps, identities }),
    ssoIdentities: identities,
  };
}
