import type { ReactNode } from "react";
import type { Notification } from "#features/notifications/receivers.ts";
import type { NoticedEvent, ReceiverKind } from "#features/notifications/tables.ts";
import { lookOf, StateBadge } from "#web/ui/badge.tsx";

export const kindLabels: Record<ReceiverKind, string> = { slack: "Slack", ntfy: "ntfy", webhook: "Webhook" };

export const eventLabels: Record<NoticedEvent, string> = {
  failure: "Failures",
  recovery: "Recoveries",
  approval: "Approvals",
  mention: "Mentions",
};

export function NotificationState({
  notification: { state, attempts },
}: {
  notification: Notification;
}): ReactNode {
  if (state === "delivered") return <StateBadge plain state={state} {...lookOf("ok")} label="Delivered" />;
  const isRetrying = state === "waiting" && attempts > 0;
  return isRetrying ? (
    <StateBadge plain state="retrying" tone="warning" />
  ) : (
    <StateBadge plain state={state} />
  );
}
