import type { ReactNode } from "react";
import { Link } from "wouter";
import type { IdentityView } from "#features/sso/identities.ts";
import { useAction, useApi, useApiList } from "#web/api/hooks.ts";
import { profileHref } from "#web/app/links.ts";
import { Badge } from "#web/ui/badge.tsx";
import { Button } from "#web/ui/button.tsx";
import { confirm } from "#web/ui/confirm.tsx";
import { sentence } from "#web/ui/format.ts";
import { Inline, Text } from "#web/ui/layout.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { Loaded, Notice } from "#web/ui/states.tsx";
import { Table } from "#web/ui/table.tsx";
import { Time } from "#web/ui/time.tsx";
import { ProviderForm } from "./provider-form.tsx";

export function SsoPage(): ReactNode {
  const settings = useApi("GET /api/sso/settings", {}, { live: ["sso"] });
  const isOn = Boolean(settings.data?.provider);
  const disable = useAction("DELETE /api/sso/settings", { done: "Single sign-on is off" });

  async function askToTurnOff(): Promise<void> {
    const description =
      "These settings are forgotten, and everyone who came in by the provider is signed out. Their users stay.";
    if (await confirm({ title: "Turn off single sign-on?", description, action: "Turn off" }))
      disable.mutate({});
  }
  return (
    <Page
      title="Single sign-on"
      width="narrow"
      actions={isOn && <Button onClick={askToTurnOff}>Turn off</Button>}
    >
      <Loaded query={settings}>
        {(status) => <ProviderForm key={String(isOn)} {...status} check={isOn && <Check />} />}
      </Loaded>
      <LinkedUsers />
    </Page>
  );
}

function Check(): ReactNode {
  const { data, refetch, isFetching } = useApi("GET /api/sso/check", {}, { live: ["sso"] });
  if (!data) return null;
  const again = (
    <Button size="sm" busy={isFetching} onClick={() => refetch()}>
      Check again
    </Button>
  );
  return data.problem ? (
    <Notice tone="danger" action={again}>
      {sentence(data.problem)}
    </Notice>
  ) : (
    <Notice tone="success">
      The provider answers. Only a sign-in shows whether it takes the client ID and secret.
    </Notice>
  );
}

function LinkedUsers(): ReactNode {
  const { data = [], loadMore } = useApiList("GET /api/sso/identities", {}, "identities", {
    live: ["users"],
  });
  if (data.length === 0) return null;
  return (
    <Section
      title="Linked users"
      description="Someone whose user was removed stays out until you let them in again."
    >
      <Table
        label="Linked users"
        rows={data}
        rowKey={({ userId }) => userId}
        columns={[
          { header: "User", cell: (identity) => <Who {...identity} /> },
          { header: "Subject", wideOnly: true, cell: ({ subject }) => <Text muted>{subject}</Text> },
          { header: "Last sign-in", wideOnly: true, cell: ({ signedInAt }) => <Time value={signedInAt} /> },
          {
            header: "Actions",
            hideHeader: true,
            width: 1,
            cell: (identity) => identity.state === "shut_out" && <LetIn {...identity} />,
          },
        ]}
      />
      {loadMore && <Button onClick={loadMore}>Show more</Button>}
    </Section>
  );
}

function Who({ user, state }: IdentityView): ReactNode {
  return (
    <Inline wrap>
      {state === "shut_out" ? user : <Link href={profileHref(user)}>{user}</Link>}
      {state === "shut_out" && <Badge>Removed</Badge>}
      {state === "lapsed" && <Badge tone="warning">Lapsed</Badge>}
    </Inline>
  );
}

function LetIn({ user, userId }: IdentityView): ReactNode {
  const unlink = useAction("DELETE /api/users/:user/sso", {
    done: `${user} may come in again, as a new user`,
  });
  return (
    <Button size="sm" onClick={() => unlink.mutate({ user: userId })}>
      Let in again
    </Button>
  );
}
