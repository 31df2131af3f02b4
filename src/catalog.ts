import type { z } from "zod";
import type { Operation } from "#core/operation.ts";
import { approvalOperations } from "#features/approvals/operations.ts";
import { artifactOperations } from "#features/artifacts/operations.ts";
import { auditOperations } from "#features/audit/operations.ts";
import { authOperations } from "#features/auth/operations.ts";
import { checkOperations } from "#features/checks/operations.ts";
import { claudeOperations } from "#features/claude/operations.ts";
import { confinementOperations } from "#features/confinement/operations.ts";
import { documentOperations } from "#features/documents/operations.ts";
import { failureReportOperations } from "#features/failure-reports/operations.ts";
import { folderSettingOperations } from "#features/folder-settings/operations.ts";
import { folderOperations } from "#features/folders/operations.ts";
import { hostOperations } from "#features/hosts/operations.ts";
import { inboxOperations } from "#features/inbox/operations.ts";
import { instanceOperations } from "#features/instance/operations.ts";
import { keyOperations } from "#features/keys/operations.ts";
import { machineOperations } from "#features/machines/operations.ts";
import { metricOperations } from "#features/metrics/operations.ts";
import { nomadOperations } from "#features/nomad/operations.ts";
import { noteOperations } from "#features/notes/operations.ts";
import { notificationOperations } from "#features/notifications/operations.ts";
import { projectAgentOperations } from "#features/project-agents/operations.ts";
import { projectOperations } from "#features/projects/operations.ts";
import { retentionOperations } from "#features/retention/operations.ts";
import { runOperations } from "#features/runs/operations.ts";
import { savedPromptOperations } from "#features/saved-prompts/operations.ts";
import { scheduleOperations } from "#features/schedules/operations.ts";
import { searchOperations } from "#features/search/operations.ts";
import { secretOperations } from "#features/secrets/operations.ts";
import { skillOperations } from "#features/skills/operations.ts";
import { ssoOperations } from "#features/sso/operations.ts";
import { taskTransferOperations } from "#features/task-transfer/operations.ts";
import { taskOperations } from "#features/tasks/operations.ts";
import { threadOperations } from "#features/threads/operations.ts";
import { triggerOperations } from "#features/triggers/operations.ts";
import { userOperations } from "#features/users/operations.ts";
import { workflowOperations } from "#features/workflows/operations.ts";
import type { Services } from "./services.ts";

/** Every operation, by feature. */
export const catalog = {
  users: userOperations,
  projects: projectOperations,
  auth: authOperations,
  audit: auditOperations,
  folders: folderOperations,
  "folder-settings": folderSettingOperations,
  runs: runOperations,
  approvals: approvalOperations,
  secrets: secretOperations,
  keys: keyOperations,
  sso: ssoOperations,
  artifacts: artifactOperations,
  notes: noteOperations,
  claude: claudeOperations,
  hosts: hostOperations,
  "project-agents": projectAgentOperations,
  tasks: taskOperations,
  checks: checkOperations,
  documents: documentOperations,
  "task-transfer": taskTransferOperations,
  "saved-prompts": savedPromptOperations,
  skills: skillOperations,
  machines: machineOperations,
  threads: threadOperations,
  workflows: workflowOperations,
  schedules: scheduleOperations,
  "failure-reports": failureReportOperations,
  triggers: triggerOperations,
  notifications: notificationOperations,
  inbox: inboxOperations,
  search: searchOperations,
  metrics: metricOperations,
  nomad: nomadOperations,
  confinement: confinementOperations,
  retention: retentionOperations,
  instance: instanceOperations,
} as const;

type Declared = (typeof catalog)[keyof typeof catalog][number];
type ByRoute = { [Each in Declared as Each["route"]]: Each };

/** The types by which the web client and the demo call operations. */
export type ApiRoute = keyof ByRoute;
export type InputOf<R extends ApiRoute> = z.input<ReturnType<ByRoute[R]["schema"]>>;
export type OutputOf<R extends ApiRoute> = Awaited<ReturnType<ByRoute[R]["handler"]>>;

export const operations: ReadonlyArray<Operation<Services>> = Object.values(catalog).flat();
