import type { Base } from "#core/base.ts";
import type { ApprovalServices } from "#features/approvals/index.ts";
import type { FailureReportServices } from "#features/failure-reports/index.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { InboxServices } from "#features/inbox/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { ScheduleServices } from "#features/schedules/index.ts";
import type { SecretServices } from "#features/secrets/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { Courier } from "./courier.ts";
import { Notifier } from "./notifier.ts";
import { Outbox } from "./outbox.ts";
import { Receivers } from "./receivers.ts";
import { ReceiverStore } from "./store.ts";

export interface NotificationServices {
  receivers: Receivers;
}

type Deps = Base &
  UserServices &
  FolderServices &
  RunServices &
  ApprovalServices &
  SecretServices &
  ScheduleServices &
  FailureReportServices &
  InboxServices;

export function createNotifications(deps: Deps): NotificationServices {
  const store = new ReceiverStore(deps);
  const stored = { ...deps, store, outbox: new Outbox(deps) };
  const courier = new Courier(stored);
  const parts = { ...stored, courier };
  const notifier = new Notifier(parts);

  deps.outcomes.listen((outcome) => notifier.outcome(outcome));
  deps.targets.failedToStart.add((target, origin, reason) => notifier.notStarted(target, origin, reason));
  deps.approvals.asked.add((run) => notifier.approval(run));
  deps.mentions.made.add((mention) => notifier.mention(mention));
  deps.lifecycle.onStart(() => {
    for (const { id } of store.all()) courier.wake(id);
  });
  deps.lifecycle.onStop(() => courier.close());

  return { receivers: new Receivers(parts) };
}
