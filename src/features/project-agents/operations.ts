import { z } from "zod";
import { cursorField, nameField, wholeField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import { fitted, pageAfter } from "#core/page.ts";
import { colorField, projectField, titleField } from "#features/projects/fields.ts";
import { trackerTool, trackerWrite, wholeContentTool } from "#features/projects/gates.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import { now } from "#lib/time.ts";
import type { ProjectAgentServices } from "./index.ts";
import { automationCliTypes, type ProjectAgent } from "./tables.ts";

const operation = operationsOn<ProjectServices & ProjectAgentServices>();

export type ProjectAgentView = Omit<ProjectAgent, "id"> & { projectAgentId: string };

function agentView({ id, ...agent }: ProjectAgent): ProjectAgentView {
  return { projectAgentId: id, ...agent };
}

const appearanceField = () => z.object({ color: colorField() });

const optionalFields = () => ({
  description: z.string().max(500).nullish(),
  prompt: z.string().max(50_000).nullish().describe("Given to its threads"),
  category: z.string().max(80).nullish(),
  automation: z
    .object({
      enabled: z.boolean(),
      prompt: z.string().max(10_000).optional(),
      cliType: z.enum(automationCliTypes).optional(),
      cliModel: z.string().max(200).optional(),
      cliEffort: z.string().max(50).optional(),
      mode: z.string().max(50).optional(),
      workspace: z.enum(["local", "worktree"]).optional(),
    })
    .nullish()
    .describe("Prefills the thread offered on delegating in the web app; MCP delegation starts none"),
});

export const projectAgentOperations = [
  operation({
    name: "list_project_agents",
    description: "List the active Project agents that tasks can be delegated to.",
    route: "GET /api/projects/:projectId/agents",
    effect: "read",
    ...wholeContentTool,
    input: () => ({
      projectId: projectField(),
      archived: z.boolean().default(false),
      cursor: cursorField(),
      whole: wholeField(),
    }),
    handler(
      { projectId, archived, cursor, whole },
      context,
    ): { agents: ProjectAgentView[]; cursor: string | null } {
      const { id } = context.projects.require(context.actor, projectId, "viewer");
      const all = context.projectAgents.list(id, { archived }).map(agentView);
      const page = pageAfter(all, cursor, ({ projectAgentId }) => projectAgentId);
      return { agents: fitted(page.items, context.isTool && !whole), cursor: page.cursor };
    },
  }),
  operation({
    name: "create_project_agent",
    description: "Create a Project agent to delegate tasks to.",
    route: "POST /api/projects/:projectId/agents",
    effect: "create",
    ...trackerTool,
    audit: ["name"],
    input: () => ({
      projectId: projectField(),
      name: titleField(80),
      appearance: appearanceField(),
      ...optionalFields(),
    }),
    handler: ({ projectId, ...fields }, { actor, projectAgents }): { projectAgentId: string } => ({
      projectAgentId: projectAgents.create(actor, projectId, fields).id,
    }),
  }),
  operation({
    name: "update_project_agent",
    description: "Change the given fields of a Project agent. null clears; automation is replaced whole.",
    route: "PATCH /api/project-agents/:projectAgentId",
    effect: "write",
    ...trackerTool,
    input: () => ({
      projectAgentId: nameField(),
      name: titleField(80).optional(),
      appearance: appearanceField().optional(),
      ...optionalFields(),
    }),
    handler({ projectAgentId, ...changes }, { actor, projectAgents }): void {
      projectAgents.update(actor, projectAgentId, changes);
    },
  }),
  operation({
    name: "archive_project_agent",
    description: "Archive a Project agent, or bring it back. It keeps its tasks and takes no new ones.",
    route: "POST /api/project-agents/:projectAgentId/archive",
    effect: "write",
    ...trackerWrite,
    audit: ["archived"],
    input: () => ({ projectAgentId: nameField(), archived: z.boolean().default(true) }),
    handler: ({ projectAgentId, archived }, { actor, projectAgents }): ProjectAgentView =>
      agentView(projectAgents.update(actor, projectAgentId, { archivedAt: archived ? now() : null })),
  }),
] as const;
