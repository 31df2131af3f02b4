import type { Base } from "#core/base.ts";
import type { ClaudeServices } from "#features/claude/index.ts";
import type { FolderSettingServices } from "#features/folder-settings/index.ts";
import type { KeyServices } from "#features/keys/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { SecretServices } from "#features/secrets/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { HostEditor } from "./editor.ts";
import { FanOut } from "./fan-out.ts";
import { HostRuns } from "./host-runs.ts";
import { Inventory } from "./inventory.ts";
import { SshJob } from "./job.ts";
import { Prober } from "./prober.ts";
import { Summaries } from "./summaries.ts";

export interface HostServices {
  inventory: Inventory;
  hostEditor: HostEditor;
  hostProber: Prober;
  hostRuns: HostRuns;
  inventorySummaries: Summaries;
}

export function createHosts(
  deps: Base &
    UserServices &
    FolderSettingServices &
    RunServices &
    SecretServices &
    KeyServices &
    ClaudeServices,
): HostServices {
  const { runs, lifecycle } = deps;
  const inventory = new Inventory(deps);
  const hostEditor = new HostEditor({ ...deps, inventory });
  const hostRuns = new HostRuns(deps);
  const parts = { ...deps, inventory, hostEditor, hostRuns };
  const fanOut = new FanOut(parts);
  const job = new SshJob({ ...parts, fanOut });

  runs.defineJob(job);
  runs.extend(fanOut);
  runs.onEnd((run) => job.noteEnd(run));
  runs.onEnd((run) => fanOut.noteEnd(run));
  lifecycle.onStart(() => fanOut.resume());
  lifecycle.onStop(() => fanOut.close());

  return {
    inventory,
    hostEditor,
    hostRuns,
    hostProber: new Prober(parts),
    inventorySummaries: new Summaries(parts),
  };
}
