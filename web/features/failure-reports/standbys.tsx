import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { StandbyView } from "#features/failure-reports/standbys.ts";
import type { ProjectView } from "#features/projects/views.ts";
import { useAction, useApiAll } from "#web/api/hooks.ts";
import { folderLabel } from "#web/features/folders/paths.ts";
import { type Target, TargetFields } from "#web/features/threads/target-fields.tsx";
import { Button, IconButton } from "#web/ui/button.tsx";
import { confirm } from "#web/ui/confirm.tsx";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Field, Input, Select, Textarea } from "#web/ui/field.tsx";
import { count, sentence } from "#web/ui/format.ts";
import { Stack, Text } from "#web/ui/layout.tsx";
import { Section } from "#web/ui/page.tsx";
import { Notice } from "#web/ui/states.tsx";
import { Table } from "#web/ui/table.tsx";

const useAgents = (projectId: string) =>
  useApiAll("GET /api/projects/:projectId/agents", { projectId }, "agents", { live: ["project-agents"] }).data
    ?.agents ?? [];

/** A `Section` of the machines' page: whose machines take the project's failures. */
export function Standbys({ project, hasMachine }: { project: ProjectView; hasMachine: boolean }): ReactNode {
  const { projectId, folders } = project;
  const live = [`standbys/${projectId}`, "project-agents", `tasks/${projectId}`];
  const standbys =
    useApiAll("GET /api/projects/:projectId/standbys", { projectId }, "standbys", { live }).data?.standbys ??
    [];
  const agents = useAgents(projectId);
  const remove = useAction("DELETE /api/standbys/:standbyId", { done: "Standby ended" });
  const [adding, setAdding] = useState(false);

  async function withdraw({ standbyId }: StandbyView): Promise<void> {
    const description = "Threads that have not begun are called off. Those at work go on.";
    if (await confirm({ title: "End this standby?", description, action: "End" }))
      remove.mutate({ standbyId });
  }

  const lack =
    (!hasMachine && "Connect a machine first") ||
    (agents.length === 0 && "The project has no Project agent") ||
    (folders.length === 0 && "No admin has linked a folder to the project");
  const add = (
    <Button size="sm" icon={Plus} disabledReason={lack} onClick={() => setAdding(true)}>
      Offer a machine
    </Button>
  );
  return (
    <Section
      title="On standby"
      description="When a failure is delegated to a Project agent, a thread starts on a machine that is offered here."
      actions={add}
    >
      {standbys.length > 0 && (
        <Table<StandbyView>
          label="Standbys"
          rows={standbys}
          rowKey={({ standbyId }) => standbyId}
          columns={[
            {
              header: "Agent",
              cell: ({ agent, obstacle }) => (
                <Stack gap={2}>
                  <Text strong>{agent}</Text>
                  {obstacle && <Text tone="warning">{sentence(obstacle)}</Text>}
                </Stack>
              ),
            },
            { header: "Folder", cell: ({ folder }) => folderLabel(folder) },
            { header: "Machine of", cell: ({ user }) => user },
            { header: "A day", wideOnly: true, cell: ({ threadsPerDay }) => count(threadsPerDay, "thread") },
            {
              header: "Actions",
              hideHeader: true,
              width: 1,
              cell: (standby) =>
                standby.target && (
                  <IconButton
                    size="sm"
                    icon={Trash2}
                    label={`End the standby for ${standby.agent} in ${folderLabel(standby.folder)}`}
                    onClick={() => withdraw(standby)}
                  />
                ),
            },
          ]}
        />
      )}
      {adding && <StandbyDialog project={project} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function StandbyDialog({ project, onClose }: { project: ProjectView; onClose(): void }): ReactNode {
  const { projectId, folders } = project;
  const agents = useAgents(projectId);
  const create = useAction("POST /api/machines/:profileId/standbys", { done: "Your machine is on standby" });
  const [target, setTarget] = useState<Target>({
    projectAgentId: agents[0]?.projectAgentId,
    worktree: { parentPathId: "", branch: "" },
  });

  const prompt = agents.find(({ projectAgentId }) => projectAgentId === target.projectAgentId)?.prompt;

  function submit(form: FormData): Promise<unknown> {
    const { profileId = "", pathId = "", projectAgentId = "", cliType = "claude-code" } = target;
    const { cliModel, cliEffort, cliMode } = target;
    const terms = { folder: String(form.get("folder")), threadsPerDay: Number(form.get("threadsPerDay")) };
    return create.mutateAsync({
      profileId,
      pathId,
      projectAgentId,
      cliType,
      cliModel,
      cliEffort,
      cliMode,
      ...terms,
    });
  }

  return (
    <FormDialog title="Offer a machine" size="lg" submitLabel="Agree" onSubmit={submit} onClose={onClose}>
      <TargetFields value={target} onChange={setTarget} projectId={projectId} forStandby />
      {prompt && (
        <Field
          label="The agent's prompt"
          hint="If anyone changes it, no thread starts until you agree again."
        >
          <Textarea readOnly value={prompt} />
        </Field>
      )}
      <Field label="Folder" hint="Each of its failures gets a new worktree of the checkout.">
        <Select name="folder" options={folders.map((value) => ({ value, label: folderLabel(value) }))} />
      </Field>
      <Field label="Threads a day, at most">
        <Input name="threadsPerDay" type="number" required min={1} max={100} defaultValue={5} />
      </Field>
      <Notice tone="warning">
        Threads will start unasked, on your machine and with your rights. They read what the folder's jobs
        print, so whoever can change a job can speak to the agent. Choose a mode that asks unless you trust
        them all.
      </Notice>
    </FormDialog>
  );
}
