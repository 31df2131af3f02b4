import { type ReactNode, useState } from "react";
import type { ReportingView } from "#features/failure-reports/views.ts";
import type { ReportingChanges } from "#features/folder-settings/reporting.ts";
import { useApiAll } from "#web/api/hooks.ts";
import { useProjects } from "#web/features/tracker/frame/project.ts";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Field, Select } from "#web/ui/field.tsx";

interface Props {
  title: string;
  saved: ReportingView | null | undefined;
  /** What choosing no project is called. */
  unset: string;
  onSave(changes: ReportingChanges): unknown;
  onClose(): void;
  children?: ReactNode;
}

export function ReportingDialog({ saved, unset, onSave, children, ...props }: Props): ReactNode {
  const [projectId, setProjectId] = useState(saved?.project?.projectId ?? "");
  const [picked, setAgentId] = useState(saved?.agent?.projectAgentId ?? "");
  const projects = useProjects().data?.projects ?? [];
  const { data } = useApiAll("GET /api/projects/:projectId/agents", { projectId }, "agents", {
    enabled: projectId !== "",
  });
  const agents = data?.agents ?? [];
  // The saved agent may have been archived since, and could then be neither kept nor taken off.
  const isGone = data && !agents.some(({ projectAgentId }) => projectAgentId === picked);
  const agentId = isGone ? "" : picked;

  const projectOptions = projects.map(({ projectId, name, key, role }) => ({
    value: projectId,
    label: `${name} (${key})`,
    disabled: role === "viewer",
  }));
  const agentOptions = agents.map(({ projectAgentId, name }) => ({ value: projectAgentId, label: name }));

  function chooseProject(id: string): void {
    setProjectId(id);
    setAgentId("");
  }

  return (
    <FormDialog
      {...props}
      submitLabel="Save"
      onSubmit={() => onSave({ reportTo: projectId || null, delegateTo: agentId || null })}
    >
      {children}
      <Field label="Project" hint="The tasks are written in your name, for as long as you are a member.">
        <Select
          options={[{ value: "", label: unset }, ...projectOptions]}
          value={projectId}
          onValue={chooseProject}
        />
      </Field>
      <Field
        label="Delegate to"
        hint="The agent starts work by itself once a member has put a machine on standby, under Machines."
      >
        <Select
          options={[{ value: "", label: "No agent" }, ...agentOptions]}
          disabled={agents.length === 0}
          value={agentId}
          onValue={setAgentId}
        />
      </Field>
    </FormDialog>
  );
}
