import { RotateCw, Webhook } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { HookEvent } from "#features/triggers/events.ts";
import type { Delivery } from "#features/triggers/views.ts";
import { useAction, useApiList } from "#web/api/hooks.ts";
import { HistoryRow, HistorySection } from "#web/features/schedules/history.tsx";
import { runHref } from "#web/features/schedules/target.tsx";
import { IconButton } from "#web/ui/button.tsx";
import { count, sentence } from "#web/ui/format.ts";
import { EmptyState } from "#web/ui/states.tsx";
import { DeliveryState, triggerTopics } from "./trigger-row.tsx";

const states: Array<Delivery["state"]> = ["waiting", "pulling", "started", "skipped", "ignored"];

export function Deliveries({ triggerId: id }: { triggerId: string }): ReactNode {
  const [state, setState] = useState<Delivery["state"]>();
  const list = useApiList("GET /api/triggers/:id/deliveries", { id, state }, "deliveries", {
    live: triggerTopics,
    keepPrevious: true,
  });
  const empty = (
    <EmptyState icon={Webhook} title={state ? `No delivery is ${state}` : "Nothing has come yet"}>
      Each request with a good signature is listed here, with what came of it.
    </EmptyState>
  );
  return (
    <HistorySection
      title="Deliveries"
      list={list}
      states={states}
      shown={state}
      onShow={setState}
      empty={empty}
    >
      {(delivery) => <DeliveryRow triggerId={id} delivery={delivery} />}
    </HistorySection>
  );
}

/** Such as "push on main by kit · 4f2a91c Mend the build". */
function describe({ name, action, number, branch, tag, sender, commit, title }: HookEvent): string {
  const what = [
    name,
    number && `#${number}`,
    action,
    tag,
    branch && `on ${branch}`,
    sender && `by ${sender}`,
  ];
  const parts = [what, [commit?.slice(0, 7), title]].map((words) => words.filter(Boolean).join(" "));
  return parts.filter(Boolean).join(" · ");
}

function DeliveryRow({ triggerId, delivery }: { triggerId: string; delivery: Delivery }): ReactNode {
  const { id, state, reason, repeats, runId, runState, pullRunId, receivedAt, event } = delivery;
  const retry = useAction("POST /api/triggers/:id/deliveries/:deliveryId/retry");
  const remarks = [
    reason && sentence(reason),
    runId && !runState && "Retention has removed its run.",
    repeats > 0 && `It came ${count(repeats, "more time")}.`,
  ];
  return (
    <HistoryRow
      state={<DeliveryState delivery={delivery} />}
      title={describe(event)}
      href={runState ? runHref(delivery) : pullRunId && `/runs/${pullRunId}`}
      remarks={remarks}
      time={receivedAt}
      action={
        state === "skipped" && (
          <IconButton
            size="sm"
            icon={RotateCw}
            label="Try again"
            needs="schedule/edit"
            onClick={() => retry.mutate({ id: triggerId, deliveryId: id })}
          />
        )
      }
    />
  );
}
