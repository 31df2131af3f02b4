import { History, Pause } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useParams } from "wouter";
import type { Firing, Schedule } from "#features/schedules/views.ts";
import { useAction, useApi, useApiList } from "#web/api/hooks.ts";
import { navigate } from "#web/api/location.ts";
import { Badge } from "#web/ui/badge.tsx";
import { Code } from "#web/ui/code.tsx";
import { count, sentence } from "#web/ui/format.ts";
import { Facts, Text } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { EmptyState, Loaded } from "#web/ui/states.tsx";
import { PauseEditDelete, scheduleNeeds } from "./actions.tsx";
import { HistorySection } from "./history.tsx";
import { inZone, NextTimes } from "./preview.tsx";
import { ScheduleDialog } from "./schedule-dialog.tsx";
import { FiringState, scheduleTopics } from "./schedule-row.tsx";
import styles from "./schedules.module.css";
import { runHref, targetFacts, titleOf } from "./target.tsx";

export function SchedulePage(): ReactNode {
  const { id = "" } = useParams();
  const query = useApi("GET /api/schedules/:id", { id }, { live: [`schedules/${id}`] });
  const schedule = query.error ? undefined : query.data;

  return (
    <Page
      title={schedule ? titleOf(schedule) : "Schedule"}
      crumbs={[{ label: "Schedules", href: "/schedules" }]}
      badge={schedule?.paused && <Badge icon={Pause}>Paused</Badge>}
      actions={schedule && <Actions schedule={schedule} />}
    >
      <Loaded query={query}>
        {(schedule) => (
          <>
            <Overview schedule={schedule} />
            <Firings schedule={schedule} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ schedule }: { schedule: Schedule }): ReactNode {
  const { id, paused } = schedule;
  const update = useAction("PATCH /api/schedules/:id");
  const remove = useAction("DELETE /api/schedules/:id", { done: "Deleted the schedule" });
  return (
    <PauseEditDelete
      noun="schedule"
      loss="Its history goes with it. The runs that it started stay."
      paused={paused}
      needs={scheduleNeeds}
      editor={(close) => <ScheduleDialog schedule={schedule} onClose={close} />}
      onPause={(paused) => update.mutate({ id, paused })}
      onDelete={() => remove.mutate({ id }, { onSuccess: () => navigate("/schedules") })}
    />
  );
}

function Overview({ schedule }: { schedule: Schedule }): ReactNode {
  const { id, cron, timezone, reading, catchUp, paused } = schedule;
  const options = { live: [`schedules/${id}`], enabled: !paused };
  const preview = useApi("GET /api/schedules/preview", { cron, timezone }, options).data;

  return (
    <div className={styles.overview}>
      <Section title={reading}>
        <Facts
          facts={{
            ...targetFacts(schedule),
            "Cron line": <Code>{cron}</Code>,
            "Time zone": timezone,
            Downtime: catchUp ? "Catches up once" : "Does not catch up",
          }}
        />
      </Section>
      <Section title="Next times">
        {paused ? <Text muted>None until it is resumed.</Text> : preview && <NextTimes {...preview} />}
      </Section>
    </div>
  );
}

const outcomes: Array<Firing["outcome"]> = ["fired", "skipped", "missed"];

function Firings({ schedule: { id, timezone } }: { schedule: Schedule }): ReactNode {
  const [outcome, setOutcome] = useState<Firing["outcome"]>();
  const list = useApiList("GET /api/schedules/:id/firings", { id, outcome }, "firings", {
    live: scheduleTopics,
    keepPrevious: true,
  });
  const empty = (
    <EmptyState icon={History} title={outcome ? `Nothing was ${outcome}` : "It has not been due yet"}>
      Each time that it fires, is skipped or is missed will be listed here.
    </EmptyState>
  );
  return (
    <HistorySection
      title="History"
      list={list}
      states={outcomes}
      shown={outcome}
      onShow={setOutcome}
      empty={empty}
    >
      {(firing) => <FiringRow firing={firing} timezone={timezone} />}
    </HistorySection>
  );
}

function FiringRow({ firing, timezone }: { firing: Firing; timezone: string }): ReactNode {
  const { dueAt, through, count: times, reason, runId, runState } = firing;
  const due = inZone(dueAt, timezone);
  const stretch =
    through &&
    through !== dueAt &&
    `${times ? count(times, "time") : "Every time"} through ${inZone(through, timezone)}.`;
  return (
    <Row className={styles.firing}>
      <span className={styles.last}>
        <FiringState firing={firing} />
      </span>
      {runState ? <RowLink href={runHref(firing)}>{due}</RowLink> : <span>{due}</span>}
      <Text muted>
        {stretch} {reason && sentence(reason)}
        {runId && !runState && " Retention has removed its run."}
      </Text>
    </Row>
  );
}
