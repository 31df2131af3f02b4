import settings from "./001-settings.sql" with { type: "text" };
import users from "./002-users.sql" with { type: "text" };
import projects from "./003-projects.sql" with { type: "text" };
import auth from "./004-auth.sql" with { type: "text" };
import audit from "./005-audit.sql" with { type: "text" };
import folderSettings from "./006-folder-settings.sql" with { type: "text" };
import runs from "./007-runs.sql" with { type: "text" };
import secrets from "./008-secrets.sql" with { type: "text" };
import keys from "./009-keys.sql" with { type: "text" };
import artifacts from "./010-artifacts.sql" with { type: "text" };
import notes from "./011-notes.sql" with { type: "text" };
import claude from "./012-claude.sql" with { type: "text" };
import projectAgents from "./013-project-agents.sql" with { type: "text" };
import tasks from "./014-tasks.sql" with { type: "text" };
import documents from "./015-documents.sql" with { type: "text" };
import savedPrompts from "./016-saved-prompts.sql" with { type: "text" };
import skills from "./017-skills.sql" with { type: "text" };
import machines from "./018-machines.sql" with { type: "text" };
import threads from "./019-threads.sql" with { type: "text" };
import workflows from "./020-workflows.sql" with { type: "text" };
import schedules from "./021-schedules.sql" with { type: "text" };
import approvals from "./022-approvals.sql" with { type: "text" };
import dependencies from "./023-dependencies.sql" with { type: "text" };
import checks from "./024-checks.sql" with { type: "text" };
import failureReports from "./025-failure-reports.sql" with { type: "text" };
import inbox from "./026-inbox.sql" with { type: "text" };
import hosts from "./027-hosts.sql" with { type: "text" };
import nomad from "./028-nomad.sql" with { type: "text" };
import triggers from "./029-triggers.sql" with { type: "text" };
import notifications from "./030-notifications.sql" with { type: "text" };
import sso from "./031-sso.sql" with { type: "text" };
import runStats from "./032-run-stats.sql" with { type: "text" };

/** Applied in order, each once. A released migration never changes: add the next one. */
export const migrations: Record<string, string> = {
  "001-settings": settings,
  "002-users": users,
  "003-projects": projects,
  "004-auth": auth,
  "005-audit": audit,
  "006-folder-settings": folderSettings,
  "007-runs": runs,
  "008-secrets": secrets,
  "009-keys": keys,
  "010-artifacts": artifacts,
  "011-notes": notes,
  "012-claude": claude,
  "013-project-agents": projectAgents,
  "014-tasks": tasks,
  "015-documents": documents,
  "016-saved-prompts": savedPrompts,
  "017-skills": skills,
  "018-machines": machines,
  "019-threads": threads,
  "020-workflows": workflows,
  "021-schedules": schedules,
  "022-approvals": approvals,
  "023-dependencies": dependencies,
  "024-checks": checks,
  "025-failure-reports": failureReports,
  "026-inbox": inbox,
  "027-hosts": hosts,
  "028-nomad": nomad,
  "029-triggers": triggers,
  "030-notifications": notifications,
  "031-sso": sso,
  "032-run-stats": runStats,
};
