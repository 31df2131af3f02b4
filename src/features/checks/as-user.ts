import { join } from "node:path";
import type { Config } from "#config/config.ts";
import type { Actor } from "#core/actor.ts";
import { rootFolder } from "#core/folder-scope.ts";
import { realOrSame } from "#features/confinement/machine.ts";
import type { GitCall } from "#features/folders/git.ts";
import { selfCommand } from "#lib/self.ts";
import { landlockSince, landlockVersion } from "#supervisor/confinement/landlock.ts";
import { type Grant, packEnvironment } from "#supervisor/confinement/policy.ts";

/**
 * Keeps a fetch to the folders that its user sees. Any job can make its folder's origin a path, and
 * the server would otherwise copy a hidden folder's repository into a worktree for them.
 */
export function asUser(
  { dataDir, workspace }: Config,
  { folders }: Actor,
  own: string[],
  call: GitCall,
): GitCall {
  if (!folders || landlockVersion() < landlockSince.moves) return call;
  const data = realOrSame(dataDir);
  const seen = folders.filter((folder) => folder !== rootFolder).map((folder) => join(workspace, folder));
  const grants: Grant[] = [
    { path: "/", access: ["read", "connect"], except: [data, workspace] },
    ...seen.map((path): Grant => ({ path, access: ["read"], except: [data] })),
    ...[...own, "/dev/null"].map((path): Grant => ({ path: realOrSame(path), access: ["write", "connect"] })),
  ];
  const policy = { grants, closesAbstractSockets: false, links: [] };
  const confined = { policy, program: Bun.which("git") ?? "git", argv: call.cmd, cwd: call.cwd };
  return { cmd: [...selfCommand(), "confine"], cwd: "/", env: packEnvironment(confined, call.env) };
}
