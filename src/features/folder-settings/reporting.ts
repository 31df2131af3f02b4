import type { Actor } from "#core/actor.ts";
import { fail, invalid } from "#core/errors.ts";
import { nameField } from "#core/fields.ts";
import { type Delegation, delegationOf } from "#features/auth/authenticator.ts";
import type { ProjectAgentServices } from "#features/project-agents/index.ts";
import type { ProjectServices } from "#features/projects/index.ts";

/** Where the failures of a folder, a job or a workflow go. */
export interface Reporting {
  projectId: string;
  agentId?: string;
  /** Whoever last set this. The tasks are written in their name, and with their rights. */
  reporter: Delegation;
}

/** A field left out stays, and null clears it. */
export interface ReportingChanges {
  reportTo?: string | null;
  delegateTo?: string | null;
}

export const reportingFields = () => ({
  reportTo: nameField().nullish().describe("The project, by ID or key, in which a failure opens a bug"),
  delegateTo: nameField().nullish().describe("The Project agent, by ID or name, that gets the bug"),
});

export function changeReporting(
  { projects, projectAgents }: ProjectServices & ProjectAgentServices,
  actor: Actor,
  before: Reporting | undefined,
  { reportTo, delegateTo }: ReportingChanges,
): Reporting | undefined {
  if (reportTo === undefined && delegateTo === undefined) return before;
  const project = reportTo === undefined ? before?.projectId : reportTo;
  if (!project) return delegateTo ? fail(invalid("delegateTo: needs a project in reportTo")) : undefined;

  const missing = "reportTo: the project that is set is gone or hidden from you; name another";
  const { id: projectId } = reportTo
    ? projects.require(actor, project, "member")
    : projects.requireOwner(actor, project, "member", missing);
  const keepsAgent = delegateTo === undefined && before?.projectId === projectId;
  const named = delegateTo ? projectAgents.requireActive(projectId, delegateTo).id : undefined;
  return { projectId, agentId: keepsAgent ? before.agentId : named, reporter: delegationOf(actor) };
}

/** Empty for those who do not see the project. */
export function showReporting(
  { projects }: ProjectServices,
  actor: Actor,
  reporting: Reporting | undefined,
): { reportTo?: string; delegateTo?: string } {
  const isSeen = reporting && projects.roleOf(actor, reporting.projectId);
  return isSeen ? { reportTo: reporting.projectId, delegateTo: reporting.agentId } : {};
}
