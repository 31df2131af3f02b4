import type { Base } from "#core/base.ts";
import { conflict } from "#core/errors.ts";
import type { AuthServices } from "#features/auth/index.ts";
import type { FolderSettingServices } from "#features/folder-settings/index.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { UserServices } from "#features/users/index.ts";
import type { WorkflowServices } from "#features/workflows/index.ts";
import { ScheduleClock } from "./clock.ts";
import { ScheduleEditor } from "./editor.ts";
import { ScheduleStore } from "./store.ts";
import { Targets } from "./targets.ts";
import { ScheduleViews } from "./views.ts";

export interface ScheduleServices {
  targets: Targets;
  scheduleEditor: ScheduleEditor;
  scheduleViews: ScheduleViews;
}

type Deps = Base &
  UserServices &
  AuthServices &
  FolderServices &
  FolderSettingServices &
  RunServices &
  WorkflowServices;

export function createSchedules(deps: Deps): ScheduleServices {
  const targets = new Targets(deps);
  const store = new ScheduleStore({ ...deps, targets });
  const clock = new ScheduleClock({ ...deps, targets, store });
  const parts = { ...deps, targets, store, clock };

  deps.lifecycle.onStart(() => clock.start());
  deps.lifecycle.onStop(() => clock.stop());
  deps.workflowEditor.deleting.add(({ id, name }) => {
    if (store.countFor(id) > 0) throw conflict(`"${name}" has a schedule; delete that first`);
  });

  return { targets, scheduleEditor: new ScheduleEditor(parts), scheduleViews: new ScheduleViews(parts) };
}
