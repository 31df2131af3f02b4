import { CircleSlash, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import type { Delivery, Trigger } from "#features/triggers/views.ts";
import { useAction } from "#web/api/hooks.ts";
import { TargetRow } from "#web/features/schedules/target.tsx";
import { lookOf, StateBadge, type StateLook } from "#web/ui/badge.tsx";
import { Time } from "#web/ui/time.tsx";
import { senders } from "./senders.ts";

const looks: Partial<Record<Delivery["state"], Partial<StateLook>>> = {
  pulling: { ...lookOf("running"), label: "Pulling" },
  skipped: { tone: "warning" },
  ignored: { icon: CircleSlash },
};

/** How the run went, or why there is none. */
export function DeliveryState({ delivery: { state, runState } }: { delivery: Delivery }): ReactNode {
  return <StateBadge plain state={runState ?? state} {...looks[state]} />;
}

export function TriggerRow({ trigger }: { trigger: Trigger }): ReactNode {
  const { id, sender, events, branches, lastDelivery, refusals } = trigger;
  const update = useAction("PATCH /api/triggers/:id");
  const named = events.map((event) => (event === "*" ? "every event" : event)).join(", ");
  const time = refusals?.lastAt ?? lastDelivery?.receivedAt;
  return (
    <TargetRow
      target={trigger}
      href={`/triggers/${id}`}
      cause={[senders[sender].label, named, branches.join(", ")].filter(Boolean).join(" · ")}
      state={
        refusals ? (
          <StateBadge plain state="refused" tone="danger" icon={CircleX} />
        ) : (
          lastDelivery && <DeliveryState delivery={lastDelivery} />
        )
      }
      time={time && <Time value={time} />}
      onPause={(paused) => update.mutate({ id, paused })}
    />
  );
}

/** A delivery's state is that of its run. */
export const triggerTopics = ["triggers", "runs", "workflow-runs"];
