import { invalid } from "#core/errors.ts";
import { cursorField, nameField, wholeField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import { fitted, pageAfter } from "#core/page.ts";
import type { Socket } from "#core/socket.ts";
import { projectField } from "#features/projects/fields.ts";
import { trackerRead, trackerTool, trackerWrite } from "#features/projects/gates.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import type { MachineServices } from "./index.ts";
import { type ProfileView, profileView } from "./views.ts";

const operation = operationsOn<ProjectServices & MachineServices>();

export const machineOperations = [
  operation({
    name: "list_cli_profiles",
    description:
      "List your CLI profiles (connected machines) in a project, with each one's runtimes, models and paths: the targets of create_thread. Work for an offline profile starts when it connects.",
    route: "GET /api/projects/:projectId/machines",
    effect: "read",
    ...trackerTool,
    tool: { toolset: "threads", maxResultSize: 300_000 },
    input: () => ({ projectId: projectField(), cursor: cursorField(), whole: wholeField() }),
    handler({ projectId, cursor, whole }, context): { profiles: ProfileView[]; cursor: string | null } {
      const { actor, projects, machines } = context;
      const { id } = projects.require(actor, projectId, "viewer");
      const profiles = machines.list(actor, id).map((machine) => profileView(machine, context));
      const page = pageAfter(profiles, cursor, ({ profileId }) => profileId);
      return { profiles: fitted(page.items, context.isTool && !whole), cursor: page.cursor };
    },
  }),
  operation({
    name: "list_machines",
    description: "Your machines in all projects.",
    route: "GET /api/machines",
    ...trackerRead,
    handler: (_, context): { profiles: ProfileView[] } => ({
      profiles: context.machines.list(context.actor).map((machine) => profileView(machine, context)),
    }),
  }),
  operation({
    name: "connect_machine",
    description: "The WebSocket that `task-ui connect` holds open.",
    route: "GET /api/projects/:projectId/connect",
    ...trackerRead,
    input: () => ({ projectId: projectField() }),
    handler: ({ projectId }, { actor, machineLinks }): Socket => machineLinks.accept(actor, projectId),
  }),
  operation({
    name: "remove_machine",
    description: "Forget a machine that is offline. Its threads stay; their waiting messages fail.",
    route: "DELETE /api/machines/:profileId",
    effect: "destructive",
    ...trackerWrite,
    input: () => ({ profileId: nameField() }),
    handler: ({ profileId }, { actor, machines, machineLinks }): void =>
      machineLinks.remove(machines.require(actor, profileId)),
  }),
  operation({
    name: "remove_worktree",
    description:
      "Remove a worktree and its branch, unless it is in use or holds changes or unmerged commits.",
    route: "DELETE /api/machines/:profileId/worktrees/:pathId",
    effect: "destructive",
    ...trackerWrite,
    input: () => ({ profileId: nameField(), pathId: nameField() }),
    async handler({ profileId, pathId }, { actor, machines, machineLinks }): Promise<void> {
      const machine = machines.require(actor, profileId);
      const path = machines.requirePath(machine, pathId);
      if (!path.parentId) throw invalid(`${path.path} is a checkout, not a worktree`);
      await machineLinks.require(machine.id).request({ action: "remove-worktree", path: path.path });
      machines.withdraw(machine, path);
    },
  }),
] as const;
