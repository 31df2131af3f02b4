/** Where failures go, in a folder's settings and on a workflow's page. */
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ReportingView } from "#features/failure-reports/views.ts";
import type { Outline } from "#features/workflows/views.ts";
import { useAction, useApi } from "#web/api/hooks.ts";
import { Button } from "#web/ui/button.tsx";
import { Field, Select } from "#web/ui/field.tsx";
import { sentence } from "#web/ui/format.ts";
import { Card, Spacer, Stack, Text } from "#web/ui/layout.tsx";
import { Row } from "#web/ui/list.tsx";
import { Section } from "#web/ui/page.tsx";
import { ReportingDialog } from "./reporting-dialog.tsx";
import { ReportRow } from "./reports.tsx";

const title = "Failure reports";
const description = "The first failure opens a bug, later ones add to it, and the next pass closes it.";
const done = "Failure reports saved";
const topics = ["projects", "project-agents", "users"];

export function FolderReporting({ folder, jobs }: { folder: string; jobs: string[] }): ReactNode {
  const { data } = useApi("GET /api/folder-reporting", { folder }, { live: ["folder-settings", ...topics] });
  const update = useAction("PATCH /api/folder-settings", { done });
  // Without a job, it is the whole folder's.
  const [editing, setEditing] = useState<{ job?: string; isNew?: boolean }>();
  if (!data) return null;

  const own = new Map(Object.entries(data.jobs));
  const others = jobs.filter((job) => !own.has(job));
  const change = (label: string, job?: string): ReactNode => (
    <Button
      size="sm"
      needs="folder/edit"
      aria-label={`Change reports of ${label}`}
      onClick={() => setEditing({ job })}
    >
      Change
    </Button>
  );
  const add = others.length > 0 && (
    <Button
      size="sm"
      icon={Plus}
      needs="folder/edit"
      onClick={() => setEditing({ job: others[0], isNew: true })}
    >
      Set for one job
    </Button>
  );
  const { job, isNew } = editing ?? {};

  return (
    <Section title={title} description={description} actions={add}>
      <Card>
        <Setting
          label={own.size > 0 ? "Other jobs" : "Every job"}
          reporting={data.reporting}
          isInherited={data.isInherited}
        >
          {change("the folder")}
        </Setting>
        {Array.from(own, ([job, reporting]) => (
          <Setting key={job} label={job} reporting={reporting}>
            {change(job, job)}
          </Setting>
        ))}
      </Card>
      {editing && (
        <ReportingDialog
          title={isNew ? "Failures of one job" : `Failures of ${job ?? "the folder"}`}
          saved={job === undefined ? (data.isInherited ? null : data.reporting) : own.get(job)}
          unset={job === undefined ? "None set here" : "As for the folder"}
          onSave={(changes) =>
            update.mutateAsync({ folder, ...(job === undefined ? changes : { jobs: { [job]: changes } }) })
          }
          onClose={() => setEditing(undefined)}
        >
          {isNew && (
            <Field label="Job">
              <Select options={others} value={job} onValue={(job) => setEditing({ job, isNew })} />
            </Field>
          )}
        </ReportingDialog>
      )}
    </Section>
  );
}

export function WorkflowReporting({
  workflow: { id, name, owner, canEdit },
}: {
  workflow: Outline;
}): ReactNode {
  const live = ["workflows", "tasks", ...topics];
  const { data } = useApi("GET /api/workflows/:workflow/reporting", { workflow: id }, { live });
  const update = useAction("PATCH /api/workflows/:workflow/reporting", { done });
  const [editing, setEditing] = useState(false);
  if (!data) return null;

  return (
    <Section title={title} description={description}>
      <Card>
        <Setting reporting={data.reporting}>
          <Button
            size="sm"
            needs="workflow/edit"
            disabledReason={!canEdit && `Only ${owner} or an admin can change it`}
            aria-label="Change reports"
            onClick={() => setEditing(true)}
          >
            Change
          </Button>
        </Setting>
        {data.reports.map((report) => (
          <ReportRow key={report.reportId} report={report} />
        ))}
      </Card>
      {editing && (
        <ReportingDialog
          title={`Failures of ${name}`}
          saved={data.reporting}
          unset="None"
          onSave={(changes) => update.mutateAsync({ workflow: id, ...changes })}
          onClose={() => setEditing(false)}
        />
      )}
    </Section>
  );
}

interface SettingProps {
  label?: string;
  reporting: ReportingView | null;
  isInherited?: boolean;
  children: ReactNode;
}

function Setting({ label, reporting, isInherited, children }: SettingProps): ReactNode {
  const { obstacle, unlinked = [] } = reporting ?? {};
  return (
    <Row style={{ height: "auto", paddingBlock: 8 }}>
      <Stack gap={2} style={{ whiteSpace: "normal" }}>
        {label && <Text strong>{label}</Text>}
        <Text muted={Boolean(label) || !reporting}>
          {destinationOf(reporting)}
          {isInherited && " A folder around this one says so."}
        </Text>
        {obstacle && <Text tone="danger">Nothing is reported: {obstacle}.</Text>}
        {!obstacle && unlinked.length > 0 && (
          <Text tone="warning">
            {sentence(
              `tasks get no output or commits until an admin links ${unlinked.join(", ")} to the project`,
            )}
          </Text>
        )}
      </Stack>
      <Spacer />
      {children}
    </Row>
  );
}

function destinationOf(reporting: ReportingView | null): string {
  if (!reporting) return "Failures are not reported.";
  const { project, agent, reporter } = reporting;
  const where = project ? `${project.name} (${project.key})` : "a project that you do not see";
  return `Reports to ${where}${agent ? `, for the agent ${agent.name}` : ""}, as ${reporter}.`;
}
