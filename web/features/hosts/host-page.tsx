import { Activity, Pencil, Play, RefreshCw, ShieldCheck, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "wouter";
import type { HostFacts } from "#features/hosts/facts.ts";
import type { Host } from "#features/hosts/inventory.ts";
import { useAction, useApi, useApiList } from "#web/api/hooks.ts";
import { navigate, withQuery } from "#web/api/location.ts";
import { RunRow } from "#web/features/runs/run-row.tsx";
import { StateBadge } from "#web/ui/badge.tsx";
import { Button, IconButton, TextLink } from "#web/ui/button.tsx";
import { confirm, showDialog } from "#web/ui/confirm.tsx";
import { formatDuration, formatSize, sentence } from "#web/ui/format.ts";
import { Card, Facts, Inline, Stack, Text } from "#web/ui/layout.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { EmptyState, Loaded, Notice } from "#web/ui/states.tsx";
import { Time } from "#web/ui/time.tsx";
import { VirtualList } from "#web/ui/virtual-list.tsx";
import { ConfirmDialog } from "./confirm-dialog.tsx";
import { HostDialog } from "./host-dialog.tsx";
import styles from "./hosts.module.css";
import { hostTopics, loginLine, stateLooks } from "./inventory.ts";
import { RunDialog } from "./run-dialog.tsx";

interface Props {
  host: Host;
}

export function HostPage(): ReactNode {
  const query = useApi("GET /api/hosts/:host", { host: useParams().host ?? "" }, { live: hostTopics });
  const host = query.error ? undefined : query.data;
  return (
    <Page
      title={host?.name ?? "Host"}
      crumbs={[{ label: "Hosts", href: "/hosts" }]}
      badge={
        host && (
          <span role="status" aria-label="State" className={styles.badge}>
            <StateBadge state={host.state} {...stateLooks[host.state]} />
          </span>
        )
      }
      actions={host && <Actions host={host} />}
    >
      <Loaded query={query}>
        {(host) => (
          <>
            <Trouble host={host} />
            <div className={styles.overview}>
              <Connection host={host} />
              <Machine host={host} />
            </div>
            <Runs host={host} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

/** Why the user cannot sign in to it. */
function obstacleOf({ key, hostKey }: Host): string | false {
  if (!key) return "It has no SSH key";
  if (!hostKey) return "Its host key is not confirmed";
  return !key.folder && `The key ${key.name} is granted to no folder where you run jobs`;
}

function Actions({ host }: Props): ReactNode {
  const remove = useAction("DELETE /api/hosts/:host", { done: `Deleted ${host.name}` });
  async function askToDelete(): Promise<void> {
    const description = "Its runs stay in the history, and nothing changes on the machine.";
    if (!(await confirm({ title: `Delete ${host.name}?`, description, action: "Delete" }))) return;
    remove.mutate({ host: host.id }, { onSuccess: () => navigate("/hosts") });
  }
  return (
    <>
      <Button
        variant="primary"
        icon={Play}
        needs="hosts"
        disabledReason={obstacleOf(host)}
        onClick={() => showDialog((close) => <RunDialog target={host.name} onClose={close} />)}
      >
        Run a command
      </Button>
      <IconButton
        icon={Pencil}
        label="Edit"
        needs="inventory/edit"
        onClick={() => showDialog((close) => <HostDialog host={host} onClose={close} />)}
      />
      <IconButton icon={Trash2} label="Delete" needs="inventory/delete" onClick={askToDelete} />
    </>
  );
}

function Trouble({ host }: Props): ReactNode {
  const { hostKey, key, problem, state } = host;
  if (hostKey && key && !problem) return null;
  const withKey = key ? sentence(problem ?? "") : "It has no SSH key to sign in with. Edit it, and pick one.";
  return (
    <Notice tone={problem ? "danger" : "warning"}>
      <Stack gap={8} className={styles.trouble}>
        {hostKey ? withKey : "Nothing runs here until an admin has confirmed the host key."}
        {(!hostKey || state === "key_changed") && (
          <Button
            size="sm"
            icon={ShieldCheck}
            needs="admin"
            onClick={() => showDialog((close) => <ConfirmDialog host={host} onClose={close} />)}
          >
            Confirm the host key
          </Button>
        )}
      </Stack>
    </Notice>
  );
}

function Connection({ host }: Props): ReactNode {
  const { key, tags, secrets, hostKey, checkedAt } = host;
  const facts = {
    "Reached as": <Text mono>{loginLine(host)}</Text>,
    "SSH key": key?.name,
    Tags: tags.length > 0 && (
      <Inline wrap>
        {tags.map((tag) => (
          <TextLink key={tag} href={withQuery("/hosts", { tag })}>
            {tag}
          </TextLink>
        ))}
      </Inline>
    ),
    Secrets: secrets?.join(", "),
    "Host key": hostKey && <Text mono>{hostKey.fingerprint}</Text>,
    Confirmed: hostKey && (
      <>
        <Time value={hostKey.confirmedAt} /> by {hostKey.confirmedBy}
      </>
    ),
    "Last tried": checkedAt && <Time value={checkedAt} />,
  };
  return (
    <Section title="Connection">
      <Facts facts={facts} />
    </Section>
  );
}

function Machine({ host }: Props): ReactNode {
  const check = useAction("POST /api/hosts/:host/check");
  const action = (
    <Button
      size="sm"
      icon={RefreshCw}
      needs="hosts"
      disabledReason={obstacleOf(host)}
      busy={check.isPending}
      onClick={() => check.mutate({ host: host.id })}
    >
      Check now
    </Button>
  );
  return (
    <Section title="Machine" actions={action}>
      {host.facts ? (
        <Facts facts={describe(host.facts)} />
      ) : (
        <Text muted>A check signs in and reads its system, load, memory and disk.</Text>
      )}
    </Section>
  );
}

function describe(facts: HostFacts): Record<string, ReactNode> {
  const room = (free: number | null, all: number | null): string | false =>
    free !== null && all !== null && `${formatSize(free)} free of ${formatSize(all)}`;
  return {
    Name: facts.hostname,
    System: facts.system,
    Kernel: [facts.kernel, facts.architecture].filter(Boolean).join(", "),
    CPUs: facts.cpus,
    Load: facts.load,
    Memory: room(facts.memoryFree, facts.memory),
    Disk: room(facts.diskFree, facts.disk),
    Up: facts.uptime && formatDuration(facts.uptime * 1000),
    "As of": <Time value={facts.at} />,
  };
}

function Runs({ host }: Props): ReactNode {
  const list = useApiList("GET /api/hosts/:host/runs", { host: host.id }, "runs", { live: ["runs"] });
  return (
    <Section title="Runs">
      <Card className={styles.history}>
        <Loaded query={list}>
          {(runs) =>
            runs.length === 0 ? (
              <EmptyState icon={Activity} title="Nothing has run here yet">
                Run a command, or give @ssh to a schedule or a workflow's step.
              </EmptyState>
            ) : (
              <VirtualList label="Runs" items={runs} itemKey={({ id }) => id} onEnd={list.loadMore}>
                {(run) => <RunRow run={run} />}
              </VirtualList>
            )
          }
        </Loaded>
      </Card>
    </Section>
  );
}
