import type { Base } from "#core/base.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { ProjectAgentServices } from "#features/project-agents/index.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { RuleEditor } from "./editor.ts";
import { FolderSettings } from "./folder-settings.ts";
import { RuleStore } from "./store.ts";
import { TimeZone } from "./time-zone.ts";

export interface FolderSettingServices {
  folderSettings: FolderSettings;
  folderRuleEditor: RuleEditor;
  instanceZone: TimeZone;
}

type Deps = Base & UserServices & ProjectServices & ProjectAgentServices & FolderServices;

export function createFolderSettings(deps: Deps): FolderSettingServices {
  const store = new RuleStore(deps.db);
  const instanceZone = new TimeZone(deps.db);
  const folderSettings = new FolderSettings(store, deps.users, instanceZone);
  deps.grants.register((actor, other) =>
    folderSettings.isOutranked(actor, other) ? "a place on an allow list" : undefined,
  );
  return {
    folderSettings,
    instanceZone,
    folderRuleEditor: new RuleEditor({ ...deps, store, folderSettings }),
  };
}
