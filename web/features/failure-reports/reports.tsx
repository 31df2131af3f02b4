/** The tasks that failures have opened, on the pages of folders and runs. */
import type { ReactNode } from "react";
import type { ReportView, RunReports } from "#features/failure-reports/views.ts";
import { useApi, useApiList } from "#web/api/hooks.ts";
import type { FolderSlot, RunSlot } from "#web/app/feature.ts";
import { StatusGlyph } from "#web/features/tracker/properties/glyphs.tsx";
import { Badge } from "#web/ui/badge.tsx";
import { Button, TextLink } from "#web/ui/button.tsx";
import { count, sentence } from "#web/ui/format.ts";
import { Card, Spacer, Text } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { Section } from "#web/ui/page.tsx";
import { Notice } from "#web/ui/states.tsx";
import { Time } from "#web/ui/time.tsx";

export function ReportRow({ report }: { report: ReportView }): ReactNode {
  const { taskPath, refId, name, status, state, failures, failedAt } = report;
  return (
    <Row>
      <StatusGlyph status={status} />
      <Text muted style={{ flex: "none" }}>
        {refId}
      </Text>
      <RowLink href={taskPath}>{name}</RowLink>
      <Spacer />
      <Text muted wideOnly>
        failed <Time value={failedAt} />
      </Text>
      {state === "held" ? (
        <Badge tone="warning">Passed, awaits its checks</Badge>
      ) : (
        <Badge tone="danger">{count(failures, "failure")}</Badge>
      )}
    </Row>
  );
}

export function FolderReports({ folder, dir }: FolderSlot): ReactNode {
  const { data: reports, loadMore } = useApiList("GET /api/failure-reports", { folder, dir }, "reports", {
    live: ["tasks"],
  });
  if (!reports?.length) return null;
  return (
    <Section title="Reported failures">
      <Card>
        {reports.map((report) => (
          <ReportRow key={report.reportId} report={report} />
        ))}
      </Card>
      {loadMore && <Button onClick={loadMore}>Show more</Button>}
    </Section>
  );
}

export function JobRunReports({ run: { id, endedAt } }: RunSlot): ReactNode {
  const { data } = useApi(
    "GET /api/runs/:id/reports",
    { id },
    { live: ["tasks"], enabled: endedAt !== null },
  );
  return data && <Notices {...data} />;
}

export function WorkflowRunReports({
  run: { id, endedAt },
}: {
  run: { id: string; endedAt: string | null };
}): ReactNode {
  const options = { live: ["tasks"], enabled: endedAt !== null };
  const { data } = useApi("GET /api/workflow-runs/:id/reports", { id }, options);
  return data && <Notices {...data} />;
}

function Notices({ reports, obstacle }: RunReports): ReactNode {
  if (obstacle) {
    return (
      <Notice tone="warning" title="This failure is not reported">
        {sentence(obstacle)}
      </Notice>
    );
  }
  return reports.map(({ reportId, taskPath, refId, name, status, failures }) => (
    <Notice key={reportId}>
      <span>
        Reported in <TextLink href={taskPath}>{`${refId} ${name}`}</TextLink> · {status} ·{" "}
        {count(failures, "failure")}
      </span>
    </Notice>
  ));
}
