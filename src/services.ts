import type { Base } from "#core/base.ts";
import { createApprovals } from "#features/approvals/index.ts";
import { createArtifacts } from "#features/artifacts/index.ts";
import { createAudit } from "#features/audit/index.ts";
import { createAuth } from "#features/auth/index.ts";
import { createChecks } from "#features/checks/index.ts";
import { createClaude } from "#features/claude/index.ts";
import { createConfinement } from "#features/confinement/index.ts";
import { createDocuments } from "#features/documents/index.ts";
import { createFailureReports } from "#features/failure-reports/index.ts";
import { createFolderSettings } from "#features/folder-settings/index.ts";
import { createFolders } from "#features/folders/index.ts";
import { createHosts } from "#features/hosts/index.ts";
import { createInbox } from "#features/inbox/index.ts";
import { createKeys } from "#features/keys/index.ts";
import { createMachines } from "#features/machines/index.ts";
import { createMetrics } from "#features/metrics/index.ts";
import { createNomad } from "#features/nomad/index.ts";
import { createNotes } from "#features/notes/index.ts";
import { createNotifications } from "#features/notifications/index.ts";
import { createProjectAgents } from "#features/project-agents/index.ts";
import { createProjects } from "#features/projects/index.ts";
import { createRetention } from "#features/retention/index.ts";
import { createRuns } from "#features/runs/index.ts";
import { createSavedPrompts } from "#features/saved-prompts/index.ts";
import { createSchedules } from "#features/schedules/index.ts";
import { createSearch } from "#features/search/index.ts";
import { createSecrets } from "#features/secrets/index.ts";
import { createSkills } from "#features/skills/index.ts";
import { createSso } from "#features/sso/index.ts";
import { createTaskTransfer } from "#features/task-transfer/index.ts";
import { createTasks } from "#features/tasks/index.ts";
import { createThreads } from "#features/threads/index.ts";
import { createTriggers } from "#features/triggers/index.ts";
import { createUsers } from "#features/users/index.ts";
import { createWorkflows } from "#features/workflows/index.ts";

class Wiring<Have extends object> {
  constructor(readonly services: Have) {}

  add<Made extends object>(create: (have: Have) => Made): Wiring<Have & Made> {
    return new Wiring({ ...this.services, ...create(this.services) });
  }
}

export type Services = ReturnType<typeof createServices>;

/** A feature can use only the services made before it, so the compiler rules out cycles. */
export function createServices(base: Base) {
  return new Wiring(base)
    .add(createUsers)
    .add(createProjects)
    .add(createProjectAgents)
    .add(createAuth)
    .add(createAudit)
    .add(createFolders)
    .add(createFolderSettings)
    .add(createRuns)
    .add(createApprovals)
    .add(createSecrets)
    .add(createKeys)
    .add(createSso)
    .add(createArtifacts)
    .add(createNotes)
    .add(createClaude)
    .add(createHosts)
    .add(createTasks)
    .add(createChecks)
    .add(createDocuments)
    .add(createTaskTransfer)
    .add(createSavedPrompts)
    .add(createSkills)
    .add(createMachines)
    .add(createThreads)
    .add(createWorkflows)
    .add(createSchedules)
    .add(createFailureReports)
    .add(createTriggers)
    .add(createInbox)
    .add(createNotifications)
    .add(createSearch)
    .add(createMetrics)
    .add(createNomad)
    .add(createConfinement)
    .add(createRetention).services;
}
