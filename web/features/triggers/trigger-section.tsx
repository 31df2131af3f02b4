import type { ReactNode } from "react";
import { useApiList } from "#web/api/hooks.ts";
import { useCan } from "#web/api/me.ts";
import type { FolderSlot } from "#web/app/feature.ts";
import { type SectionTarget, TargetSection } from "#web/features/schedules/target-section.tsx";
import { onDemand } from "#web/ui/on-demand.tsx";
import { TriggerRow, triggerTopics } from "./trigger-row.tsx";

const TriggerDialog = onDemand(() => import("./trigger-dialog.tsx"), "TriggerDialog");

export function TriggerSection({ target }: { target: SectionTarget }): ReactNode {
  const enabled = useCan()("schedule/view");
  const list = useApiList("GET /api/triggers", target, "triggers", { live: triggerTopics, enabled });
  return (
    <TargetSection
      noun="trigger"
      list={list}
      editor={(close) => <TriggerDialog trigger={target} onClose={close} />}
    >
      {(trigger) => <TriggerRow key={trigger.id} trigger={trigger} />}
    </TargetSection>
  );
}

export function FolderTriggers({ folder, dir }: FolderSlot): ReactNode {
  return <TriggerSection target={{ folder, dir }} />;
}
