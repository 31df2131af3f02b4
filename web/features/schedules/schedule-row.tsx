import type { ReactNode } from "react";
import type { Firing, Schedule } from "#features/schedules/views.ts";
import { useAction } from "#web/api/hooks.ts";
import { StateBadge } from "#web/ui/badge.tsx";
import { Time } from "#web/ui/time.tsx";
import { TargetRow } from "./target.tsx";

/** How the run went, or why there was none. */
export function FiringState({ firing: { outcome, runState } }: { firing: Firing }): ReactNode {
  return <StateBadge plain state={runState ?? outcome} {...(outcome !== "fired" && { tone: "warning" })} />;
}

export function ScheduleRow({ schedule }: { schedule: Schedule }): ReactNode {
  const { id, reading, timezone, nextAt, lastFiring } = schedule;
  const update = useAction("PATCH /api/schedules/:id");
  return (
    <TargetRow
      target={schedule}
      href={`/schedules/${id}`}
      cause={`${reading} · ${timezone}`}
      state={lastFiring && <FiringState firing={lastFiring} />}
      time={nextAt && <Time value={nextAt} />}
      onPause={(paused) => update.mutate({ id, paused })}
    />
  );
}

/** A firing's state is that of its run. */
export const scheduleTopics = ["schedules", "runs", "workflow-runs"];
