import type { ReactNode } from "react";
import { useApiList } from "#web/api/hooks.ts";
import { useCan } from "#web/api/me.ts";
import type { FolderSlot } from "#web/app/feature.ts";
import { onDemand } from "#web/ui/on-demand.tsx";
import { ScheduleRow, scheduleTopics } from "./schedule-row.tsx";
import { type SectionTarget, TargetSection } from "./target-section.tsx";

const ScheduleDialog = onDemand(() => import("./schedule-dialog.tsx"), "ScheduleDialog");

export function ScheduleSection({ target }: { target: SectionTarget }): ReactNode {
  const enabled = useCan()("schedule/view");
  const list = useApiList("GET /api/schedules", target, "schedules", { live: scheduleTopics, enabled });
  return (
    <TargetSection
      noun="schedule"
      list={list}
      editor={(close) => <ScheduleDialog schedule={target} onClose={close} />}
    >
      {(schedule) => <ScheduleRow key={schedule.id} schedule={schedule} />}
    </TargetSection>
  );
}

export function FolderSchedules({ folder, dir }: FolderSlot): ReactNode {
  return <ScheduleSection target={{ folder, dir }} />;
}
