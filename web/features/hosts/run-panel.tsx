import type { ReactNode } from "react";
import { useApi, useApiList } from "#web/api/hooks.ts";
import { useCan } from "#web/api/me.ts";
import type { RunSlot } from "#web/app/feature.ts";
import { StateIcon } from "#web/ui/badge.tsx";
import { Button, TextLink } from "#web/ui/button.tsx";
import { Facts, Spacer, Text } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { Section } from "#web/ui/page.tsx";
import { Duration } from "#web/ui/time.tsx";
import styles from "./hosts.module.css";
import { loginLine } from "./inventory.ts";

/** Where a run of `@ssh` is: its host, or for a run on a tag and each of its parts, all the parts. */
export function RunHosts({ run }: RunSlot): ReactNode {
  if (run.job !== "@ssh") return null;
  const [target = ""] = run.args;
  if (target.startsWith("tag:")) return <Parts parentId={run.id} />;
  return (
    <>
      <OneHost name={target} />
      {run.origin?.kind === "tag" && <Parts parentId={run.origin.id} current={run.id} />}
    </>
  );
}

function OneHost({ name }: { name: string }): ReactNode {
  const host = useApi("GET /api/hosts/:host", { host: name }, { enabled: useCan()("inventory/view") }).data;
  if (!host) return null;
  const facts = {
    Name: <TextLink href={`/hosts/${host.id}`}>{host.name}</TextLink>,
    "Reached as": loginLine(host),
  };
  return (
    <Section title="Host">
      <Facts facts={facts} />
    </Section>
  );
}

function Parts({ parentId, current }: { parentId: string; current?: string }): ReactNode {
  const list = useApiList("GET /api/runs/:id/hosts", { id: parentId }, "runs", { live: ["runs"] });
  if (!list.data?.length) return null;
  return (
    <Section title="On each host">
      <div className={styles.parts}>
        {list.data.map(({ id, state, args, exitCode, startedAt, endedAt }) => (
          <Row key={id} aria-current={id === current}>
            <StateIcon state={state} />
            <RowLink href={`/runs/${id}`}>{args[0]}</RowLink>
            <Spacer />
            <Text muted>{exitCode ? `code ${exitCode}` : <Duration from={startedAt} to={endedAt} />}</Text>
          </Row>
        ))}
      </div>
      {list.loadMore && (
        <Button size="sm" onClick={list.loadMore}>
          Show more
        </Button>
      )}
    </Section>
  );
}
