import { join } from "node:path";
import type { Actor } from "#core/actor.ts";
import { isWithin, rootFolder, seesFolder } from "#core/folder-scope.ts";
import type { Access, Grant } from "#supervisor/confinement/policy.ts";
import type { Machine } from "./machine.ts";

const everything: Access[] = ["write", "connect"];

function grantsOf(paths: readonly string[], access: Access[], except?: string[]): Grant[] {
  return paths.map((path) => ({ path, access, except }));
}

/** What both kinds of run get. */
export interface Common {
  /** Its own directories, which lie in the data directory. */
  own: string[];
  /** The paths that an admin lists. */
  listed: string[];
}

/** An admin's run may touch all but the data. */
export function adminGrants({ dataDir, devices }: Machine, { own, listed }: Common): Grant[] {
  return [
    { path: "/", access: everything, except: [dataDir, "/dev"] },
    ...grantsOf([...devices, "/dev/log", ...own], everything),
    ...grantsOf(listed, everything, [dataDir]),
  ];
}

export interface Bounds extends Common {
  actor: Actor;
  /** The one folder that the run writes to. */
  folder: string;
  /** Every folder of the workspace; needed only for an actor who is limited to the root. */
  allFolders: readonly string[];
  /** Further paths that it may not read. */
  hidden: string[];
}

/** The run's top-level folder or, for a limited user, the widest of their folders that holds it. */
export function writableFolder({ folders }: Actor, path: string): string {
  const widest = folders?.filter((folder) => isWithin(path, folder)).sort((a, b) => a.length - b.length)[0];
  return widest ?? path.split("/", 1)[0] ?? path;
}

/** Anyone else's run reads the system and the folders that its user sees, and writes to little. */
export function userGrants(
  machine: Machine,
  { actor, folder, allFolders, own, listed, hidden }: Bounds,
): Grant[] {
  const { dataDir, workspace, devices, temporary, sockets } = machine;
  const secret = [dataDir, ...hidden];
  const pathOf = (id: string): string => (id === rootFolder ? workspace : join(workspace, id));
  // The root is the one folder that can hold others which its user does not see.
  const closed = allFolders.filter((id) => id !== rootFolder && !seesFolder(actor, id));
  const outermost = closed.filter(
    (id, index) => !closed.slice(0, index).some((outer) => isWithin(id, outer)),
  );
  const inFolder = (id: string, access: Access[]): Grant => ({
    path: pathOf(id),
    access,
    except: id === rootFolder ? [...secret, ...outermost.map(pathOf)] : secret,
  });
  const unseen = actor.folders ? [...secret, workspace] : secret;

  return [
    { path: "/", access: ["read"], except: [...unseen, "/dev"] },
    ...(actor.folders ?? []).map((id) => inFolder(id, ["read"])),
    inFolder(folder, everything),
    // Not their sockets: a tmux server or an ssh-agent of the account would be among them.
    ...grantsOf([...temporary, ...devices], ["write"], [...secret, workspace, machine.home]),
    ...grantsOf(sockets, ["connect"]),
    ...grantsOf(own, everything),
    ...grantsOf(listed, everything, unseen),
  ];
}

/**
 * Code that nobody has reviewed, such as a branch's, reads the system and the `programs` in the account's
 * home. It has nothing of the workspace, where checkouts keep their `.env`, and nothing that an admin lists.
 */
export function strangerGrants(machine: Machine, own: string, programs: string[]): Grant[] {
  const { dataDir, workspace, home, devices, temporary, sockets } = machine;
  // An account without a home of its own may have the root as one.
  const closed = [dataDir, workspace, ...(home === "/" ? [] : [home])];
  return [
    { path: "/", access: ["read"], except: [...closed, "/dev"] },
    ...grantsOf(programs, ["read"], [dataDir]),
    ...grantsOf([...temporary, ...devices], ["write"], closed),
    ...grantsOf(sockets, ["connect"]),
    { path: own, access: everything },
  ];
}

/** False too for a directory with something closed inside it, as /tmp is when it holds the data. */
export function takesNewFiles(grants: Grant[], directory: string): boolean {
  return grants.some(
    ({ path, access, except = [] }) =>
      access.includes("write") &&
      (path === "/" || isWithin(directory, path)) &&
      !except.some((closed) => isWithin(closed, directory) || isWithin(directory, closed)),
  );
}
