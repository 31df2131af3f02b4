import type { Base } from "#core/base.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { SecretServices } from "#features/secrets/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { Keys } from "./keys.ts";

export interface KeyServices {
  sshKeys: Keys;
}

export function createKeys(
  deps: Base & UserServices & FolderServices & RunServices & SecretServices,
): KeyServices {
  const sshKeys = new Keys(deps);

  deps.runs.extend({
    async prepare({ run, env, withSecrets, far }): Promise<void> {
      // An agent's socket means nothing on another machine.
      const ids = withSecrets && !far ? sshKeys.forRun(run.path) : [];
      if (ids.length > 0) env.SSH_AUTH_SOCK = await sshKeys.lendToRun(ids, run.id);
    },
  });
  return { sshKeys };
}
