import type { Base } from "#core/base.ts";
import { conflict } from "#core/errors.ts";
import type { AuditServices } from "#features/audit/index.ts";
import type { FolderSettingServices } from "#features/folder-settings/index.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { ScheduleServices } from "#features/schedules/index.ts";
import type { SecretServices } from "#features/secrets/index.ts";
import type { UserServices } from "#features/users/index.ts";
import type { WorkflowServices } from "#features/workflows/index.ts";
import { Deliveries } from "./deliveries.ts";
import { Dispatcher } from "./dispatcher.ts";
import { TriggerEditor } from "./editor.ts";
import { Handover } from "./handover.ts";
import { Intake } from "./intake.ts";
import { pullJob } from "./pull.ts";
import { Readiness } from "./readiness.ts";
import { TriggerStore } from "./store.ts";
import { TriggerViews } from "./views.ts";

export interface TriggerServices {
  triggerEditor: TriggerEditor;
  triggerViews: TriggerViews;
  triggerIntake: Intake;
}

type Deps = Base &
  UserServices &
  AuditServices &
  FolderServices &
  FolderSettingServices &
  RunServices &
  SecretServices &
  WorkflowServices &
  ScheduleServices;

export function createTriggers(deps: Deps): TriggerServices {
  const { db, runs, lifecycle } = deps;
  const store = new TriggerStore(deps);
  const stored = { ...deps, store, deliveries: new Deliveries(db, store) };
  const dispatcher = new Dispatcher({ ...stored, readiness: new Readiness(deps) });
  const parts = { ...stored, dispatcher };
  const intake = new Intake(parts);

  runs.defineJob(pullJob);
  runs.extend(new Handover(parts));
  runs.extend(dispatcher);
  runs.onEnd(() => dispatcher.wake());
  deps.workflowRuns.onEnd(() => dispatcher.wake());
  lifecycle.onStart(() => dispatcher.wake());
  lifecycle.onStop(() => dispatcher.close());
  deps.workflowEditor.deleting.add(({ id, name }) => {
    if (store.hasAnyFor(id)) throw conflict(`"${name}" has a trigger; delete that first`);
  });

  return {
    triggerEditor: new TriggerEditor(parts),
    triggerViews: new TriggerViews({ ...parts, intake }),
    triggerIntake: intake,
  };
}
