import { account } from "#web/features/account/index.ts";
import { approvals } from "#web/features/approvals/index.ts";
import { artifacts } from "#web/features/artifacts/index.ts";
import { checks } from "#web/features/checks/index.ts";
import { claude } from "#web/features/claude/index.ts";
import { confinement } from "#web/features/confinement/index.ts";
import { dashboard } from "#web/features/dashboard/index.ts";
import { failureReports } from "#web/features/failure-reports/index.ts";
import { folders } from "#web/features/folders/index.ts";
import { hosts } from "#web/features/hosts/index.ts";
import { inbox } from "#web/features/inbox/index.ts";
import { keys } from "#web/features/keys/index.ts";
import { metrics } from "#web/features/metrics/index.ts";
import { nomad } from "#web/features/nomad/index.ts";
import { notes } from "#web/features/notes/index.ts";
import { notifications } from "#web/features/notifications/index.ts";
import { retention } from "#web/features/retention/index.ts";
import { runs } from "#web/features/runs/index.ts";
import { schedules } from "#web/features/schedules/index.ts";
import { search } from "#web/features/search/index.ts";
import { secrets } from "#web/features/secrets/index.ts";
import { settings } from "#web/features/settings/index.ts";
import { skills } from "#web/features/skills/index.ts";
import { sso } from "#web/features/sso/index.ts";
import { threads } from "#web/features/threads/index.ts";
import { tracker } from "#web/features/tracker/index.ts";
import { triggers } from "#web/features/triggers/index.ts";
import { workflows } from "#web/features/workflows/index.ts";
import type { Feature } from "./feature.ts";

/** In the order of the sidebar. */
export const features: Feature[] = [
  inbox,
  dashboard,
  search,
  folders,
  runs,
  approvals,
  failureReports,
  workflows,
  schedules,
  triggers,
  hosts,
  notes,
  claude,
  artifacts,
  tracker,
  checks,
  skills,
  threads,
  account,
  settings,
  secrets,
  keys,
  nomad,
  notifications,
  sso,
  metrics,
  confinement,
  retention,
];
