import type { ReactNode } from "react";
import { api } from "#web/api/client.ts";
import { useApi } from "#web/api/hooks.ts";
import { showDialog } from "#web/ui/confirm.tsx";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Field, Input } from "#web/ui/field.tsx";
import { Card } from "#web/ui/layout.tsx";
import { nameOf } from "./check-dialog.tsx";
import { CheckRow } from "./check-row.tsx";

/** Shows what keeps a task from Done, with both ways on: to run its checks, or to override them. */
export function showUnproven(projectId: string, taskId: string): void {
  showDialog((close) => <UnprovenDialog projectId={projectId} taskId={taskId} onClose={close} />);
}

interface UnprovenProps {
  projectId: string;
  taskId: string;
  onClose(): void;
}

function UnprovenDialog({ projectId, taskId, onClose }: UnprovenProps): ReactNode {
  const live = [`tasks/${projectId}`, "checks"];
  const task = useApi("GET /api/projects/:projectId/tasks/:taskId", { projectId, taskId }, { live }).data;
  if (!task) return null;
  const { refId, checks = [] } = task;
  const isProven = checks.every(({ why }) => !why);
  const close = (data: FormData): Promise<unknown> =>
    isProven
      ? api("PATCH /api/tasks/:taskId", { taskId, status: "Done" })
      : api("POST /api/tasks/:taskId/override", { taskId, reason: String(data.get("reason")) });
  return (
    <FormDialog
      title={isProven ? `${refId} is proven` : `${refId} is not proven yet`}
      description="It goes to Done once each of its checks has passed."
      submitLabel={isProven ? "Move to Done" : "Override and move to Done"}
      danger={!isProven}
      onSubmit={close}
      onClose={onClose}
    >
      <Card>
        {checks.map((check) => (
          <CheckRow key={nameOf(check)} task={task} check={check} />
        ))}
      </Card>
      {!isProven && (
        <Field label="Reason to override" hint="Kept in the task's history, with your name.">
          <Input name="reason" required maxLength={1000} />
        </Field>
      )}
    </FormDialog>
  );
}
