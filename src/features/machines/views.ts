import { basename } from "node:path";
import type { Mode } from "#agents/types.ts";
import type { MachineServices } from "./index.ts";
import type { OfferedCli } from "./protocol.ts";
import type { Machine, MachinePath } from "./tables.ts";

export interface PathView {
  pathId: string;
  path: string;
  label: string;
  gitRemoteUrl?: string;
  kind: "repo" | "worktree";
  parentPathId?: string;
  branch?: string;
}

export interface ProfileView {
  profileId: string;
  projectId: string;
  name: string;
  hostname: string;
  isOnline: boolean;
  lastConnectedAt: string;
  /** Of the session that is online. */
  appVersion: string | null;
  maxMode: Mode;
  availableClis: OfferedCli[];
  paths: PathView[];
}

export function profileView(machine: Machine, { machines, machineLinks }: MachineServices): ProfileView {
  const isOnline = machineLinks.of(machine.id) !== undefined;
  return {
    profileId: machine.id,
    projectId: machine.projectId,
    name: machine.name,
    hostname: machine.hostname,
    isOnline,
    lastConnectedAt: machine.lastConnectedAt,
    appVersion: isOnline ? machine.appVersion : null,
    maxMode: machine.maxMode,
    availableClis: machine.clis,
    paths: machines.offeredPaths(machine.id).map(pathView),
  };
}

function pathView({ id, path, gitRemoteUrl, parentId, branch }: MachinePath): PathView {
  return {
    pathId: id,
    path,
    label: (parentId && branch) || basename(path),
    gitRemoteUrl: gitRemoteUrl ?? undefined,
    kind: parentId ? "worktree" : "repo",
    parentPathId: parentId ?? undefined,
    branch: branch ?? undefined,
  };
}
