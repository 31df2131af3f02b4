import { BellRing, Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { Receiver } from "#features/notifications/receivers.ts";
import { useApiAll } from "#web/api/hooks.ts";
import { Button } from "#web/ui/button.tsx";
import { showDialog } from "#web/ui/confirm.tsx";
import { Card, Spacer, Text } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { Page } from "#web/ui/page.tsx";
import { EmptyState, Loaded } from "#web/ui/states.tsx";
import { ReceiverDialog } from "./dialogs.tsx";
import { eventLabels, kindLabels, NotificationState } from "./labels.tsx";
import { TestButton } from "./test-button.tsx";

export function ListPage(): ReactNode {
  const query = useApiAll("GET /api/receivers", {}, "receivers", { live: ["receivers"] });
  const add = (
    <Button
      variant="primary"
      icon={Plus}
      onClick={() => showDialog((close) => <ReceiverDialog onClose={close} />)}
    >
      Add a receiver
    </Button>
  );
  return (
    <Page
      title="Notifications"
      width="narrow"
      description="Where word goes of failures, recoveries, runs that await approval, and mentions."
      actions={add}
    >
      <Loaded query={query}>
        {({ receivers }) => (
          <Card>
            {receivers.map((receiver) => (
              <ReceiverRow key={receiver.id} receiver={receiver} />
            ))}
            {receivers.length === 0 && (
              <EmptyState icon={BellRing} title="Nobody is told yet">
                Add a Slack channel, an ntfy topic or a webhook of your own.
              </EmptyState>
            )}
          </Card>
        )}
      </Loaded>
    </Page>
  );
}

function ReceiverRow({ receiver }: { receiver: Receiver }): ReactNode {
  const { id, name, kind, events, paused, lastNotification } = receiver;
  return (
    <Row>
      <RowLink href={`/settings/notifications/${id}`}>{name}</RowLink>
      <Text muted truncate wideOnly>
        {kindLabels[kind]} · {events.map((event) => eventLabels[event]).join(", ")}
      </Text>
      <Spacer />
      {paused ? (
        <Text muted>Paused</Text>
      ) : (
        lastNotification && <NotificationState notification={lastNotification} />
      )}
      <TestButton id={id} />
    </Row>
  );
}
