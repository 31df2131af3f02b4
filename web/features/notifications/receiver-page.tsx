import { BellRing, Link2, Pause, RotateCw } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useParams } from "wouter";
import type { Notification, Receiver } from "#features/notifications/receivers.ts";
import { useAction, useApi, useApiList } from "#web/api/hooks.ts";
import { navigate } from "#web/api/location.ts";
import { folderLabel } from "#web/features/folders/paths.ts";
import { PauseEditDelete } from "#web/features/schedules/actions.tsx";
import { HistoryRow, HistorySection } from "#web/features/schedules/history.tsx";
import { Badge } from "#web/ui/badge.tsx";
import { Button, IconButton } from "#web/ui/button.tsx";
import { showDialog } from "#web/ui/confirm.tsx";
import { count, formatDateTime, sentence } from "#web/ui/format.ts";
import { Facts } from "#web/ui/layout.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { EmptyState, Loaded } from "#web/ui/states.tsx";
import { AddressDialog, ReceiverDialog } from "./dialogs.tsx";
import { eventLabels, kindLabels, NotificationState } from "./labels.tsx";
import { TestButton } from "./test-button.tsx";

const listPage = "/settings/notifications";

export function ReceiverPage(): ReactNode {
  const { id = "" } = useParams();
  const query = useApi("GET /api/receivers/:id", { id }, { live: [`receivers/${id}`] });
  const update = useAction("PATCH /api/receivers/:id");
  const remove = useAction("DELETE /api/receivers/:id", { done: "Deleted the receiver" });
  const receiver = query.error ? undefined : query.data;
  const actions = receiver && (
    <PauseEditDelete
      noun="receiver"
      loss="Its log goes with it, and what waits for it is not sent."
      paused={receiver.paused}
      editor={(close) => <ReceiverDialog receiver={receiver} onClose={close} />}
      onPause={(paused) => update.mutate({ id, paused })}
      onDelete={() => remove.mutate({ id }, { onSuccess: () => navigate(listPage) })}
    />
  );

  return (
    <Page
      title={receiver?.name ?? "Receiver"}
      crumbs={[{ label: "Notifications", href: listPage }]}
      badge={receiver?.paused && <Badge icon={Pause}>Paused</Badge>}
      actions={actions}
    >
      <Loaded query={query}>
        {(receiver) => (
          <>
            <Overview receiver={receiver} />
            <Log id={id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Overview({ receiver }: { receiver: Receiver }): ReactNode {
  const { id, kind, events, folders, users, quotes } = receiver;
  const replace = (): void => showDialog((close) => <AddressDialog receiver={receiver} onClose={close} />);
  const actions = (
    <>
      <Button size="sm" icon={Link2} onClick={replace}>
        Replace the address
      </Button>
      <TestButton id={id} />
    </>
  );
  return (
    <Section title={kindLabels[kind]} actions={actions}>
      <Facts
        facts={{
          "Hears of": events.map((event) => eventLabels[event]).join(", "),
          "Runs in":
            events.some((event) => event !== "mention") &&
            (folders.map(folderLabel).join(", ") || "Every folder"),
          "Mentions of":
            events.includes("mention") &&
            `${users.join(", ") || "Everyone"}, ${quotes ? "with" : "without"} what was written`,
        }}
      />
    </Section>
  );
}

const states: Array<Notification["state"]> = ["waiting", "delivered", "failed"];

function Log({ id }: { id: string }): ReactNode {
  const [state, setState] = useState<Notification["state"]>();
  const list = useApiList("GET /api/receivers/:id/notifications", { id, state }, "notifications", {
    live: [`receivers/${id}`],
    keepPrevious: true,
  });
  const empty = (
    <EmptyState icon={BellRing} title={state ? `No ${state} notifications` : "Nothing has been sent yet"}>
      Send a test to see that the address is right.
    </EmptyState>
  );
  return (
    <HistorySection title="Log" list={list} states={states} shown={state} onShow={setState} empty={empty}>
      {(notification) => <LogRow receiverId={id} notification={notification} />}
    </HistorySection>
  );
}

function LogRow({ receiverId, notification }: { receiverId: string; notification: Notification }): ReactNode {
  const { id, event, title, page, state, attempts, nextAt, error, createdAt } = notification;
  const retry = useAction("POST /api/receivers/:id/notifications/:notificationId/retry");
  return (
    <HistoryRow
      state={<NotificationState notification={notification} />}
      title={title}
      href={event === "test" ? null : page}
      remarks={[
        error && sentence(error),
        attempts > 1 && `Tried ${count(attempts, "time")}.`,
        attempts > 0 && nextAt && `Next try: ${formatDateTime(nextAt)}.`,
      ]}
      time={createdAt}
      action={
        state === "failed" && (
          <IconButton
            size="sm"
            icon={RotateCw}
            label="Send again"
            onClick={() => retry.mutate({ id: receiverId, notificationId: id })}
          />
        )
      }
    />
  );
}
