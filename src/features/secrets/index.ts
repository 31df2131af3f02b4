import type { Base } from "#core/base.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { Secrets } from "./secrets.ts";
import { Vault } from "./vault.ts";

export interface SecretServices {
  secrets: Secrets;
  vault: Vault;
}

export function createSecrets(deps: Base & UserServices & FolderServices & RunServices): SecretServices {
  const vault = new Vault(deps.config.dataDir);
  const secrets = new Secrets({ ...deps, vault });

  deps.runs.extend({
    prepare(launch): void {
      if (!launch.withSecrets) return;
      const { path, job } = launch.run;
      // A repository can give a job of its own any name, such as `@claude:lint`.
      const isClaude = job.startsWith("@claude") && deps.runAccess.builtIns.has(job);
      for (const { name, value, plain } of secrets.forRun(path, isClaude)) {
        launch.env[name] = value;
        if (!plain) launch.secrets.push(value);
      }
    },
  });
  return { secrets, vault };
}
