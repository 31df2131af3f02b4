import type { ReactNode } from "react";
import type { RunDetail } from "#features/runs/operations/runs.ts";
import { useApi } from "#web/api/hooks.ts";
import { folderHref, folderLabel } from "#web/features/folders/paths.ts";
import { UserName } from "#web/ui/avatar.tsx";
import { Badge, StateIcon } from "#web/ui/badge.tsx";
import { TextLink } from "#web/ui/button.tsx";
import { Code } from "#web/ui/code.tsx";
import { capitalize, formatDuration, sentence } from "#web/ui/format.ts";
import { Facts, Spacer, Stack, Text } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { Section } from "#web/ui/page.tsx";
import { Notice } from "#web/ui/states.tsx";
import { Duration, Time, useClock } from "#web/ui/time.tsx";
import styles from "./run-page.module.css";

/** Who started a run and why, how it is going, and how its job went before. */
export function RunFacts({ run }: { run: RunDetail }): ReactNode {
  const { origin, startedAt, usualDuration } = run;
  return (
    <>
      <Section title="Details">
        <Facts
          facts={{
            "Started by": <UserName name={run.user} />,
            Through: origin?.page ? (
              <TextLink href={origin.page}>{capitalize(origin.kind)}</TextLink>
            ) : (
              run.via
            ),
            Reason: run.reason,
            Hours: run.forced && <Badge tone="warning">Forced while closed</Badge>,
            Folder: <TextLink href={folderHref(run.path)}>{folderLabel(run.path)}</TextLink>,
            Arguments: run.args.length > 0 && (
              <span className={styles.arguments}>
                {run.args.map((argument, place) => (
                  // biome-ignore lint/suspicious/noArrayIndexKey: an argument is known by its place
                  <Code key={place}>{argument}</Code>
                ))}
              </span>
            ),
            [startedAt ? "Started" : "Queued"]: <Time value={startedAt ?? run.createdAt} />,
            Duration: startedAt && <Duration from={startedAt} to={run.endedAt} />,
            Usually: run.state !== "running" && usualDuration !== null && formatDuration(usualDuration),
            "Exit code": run.exitCode,
          }}
        />
        {run.state === "running" && startedAt && usualDuration !== null && (
          <Progress since={startedAt} usual={usualDuration} />
        )}
        {run.state !== "queued" &&
          run.notices?.map((notice) => (
            <Notice key={notice} tone="warning">
              {sentence(notice)}
            </Notice>
          ))}
      </Section>
      <OtherRuns run={run} />
    </>
  );
}

function Progress({ since, usual }: { since: string; usual: number }): ReactNode {
  const elapsed = useClock((now) => Math.min(Math.max(0, now - Date.parse(since)), usual));
  const left = Math.ceil((usual - elapsed) / 1000) * 1000;
  return (
    <Stack gap={6} className={styles.progress} data-tone={left > 0 ? "accent" : "warning"}>
      <progress aria-label="Progress against the usual duration" value={elapsed} max={usual} />
      <Text muted small>
        {left > 0 ? `About ${formatDuration(left)} left of` : "Longer than"} the usual {formatDuration(usual)}
      </Text>
    </Stack>
  );
}

function OtherRuns({ run }: { run: RunDetail }): ReactNode {
  const filter = { folder: run.path, dir: ".", job: run.job, limit: 6 };
  const runs = useApi("GET /api/runs", filter, { live: ["runs"] }).data?.runs ?? [];
  if (runs.every(({ id }) => id === run.id)) return null;
  return (
    <Section title="Latest runs">
      <div className={styles.others}>
        {runs.map(({ id, state, user, createdAt, startedAt, endedAt }) => (
          <Row key={id} aria-current={id === run.id}>
            <StateIcon state={state} />
            <RowLink href={`/runs/${id}`}>
              <Time value={createdAt} />
            </RowLink>
            <Text muted truncate>
              {user}
            </Text>
            <Spacer />
            <Text muted>
              <Duration from={startedAt} to={endedAt} />
            </Text>
          </Row>
        ))}
      </div>
    </Section>
  );
}
