import { X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CheckView } from "#features/checks/standing.ts";
import type { Check } from "#features/tasks/fields.ts";
import { api } from "#web/api/client.ts";
import { AddButton, type PartProps } from "#web/features/tracker/task/part.tsx";
import { Button, IconButton } from "#web/ui/button.tsx";
import { confirm } from "#web/ui/confirm.tsx";
import { Card, Inline } from "#web/ui/layout.tsx";
import { Section } from "#web/ui/page.tsx";
import { toast } from "#web/ui/toast.tsx";
import { CheckDialog, nameOf, without } from "./check-dialog.tsx";
import { CheckRow, HiddenChecks } from "./check-row.tsx";
import { showUnproven } from "./unproven.tsx";

/** The jobs that have to pass before a task is Done, in its panel. */
export function Checks({ task, refusal }: PartProps): ReactNode {
  const { projectId, taskId, checks = [], hiddenChecks } = task;
  const [isAdding, setAdding] = useState(false);
  const save = (wanted: Check[]): Promise<unknown> =>
    api("PATCH /api/tasks/:taskId", { taskId, checks: wanted });

  async function remove(check: CheckView): Promise<void> {
    const description = "The task can then go to Done without it. Its history keeps who removed it.";
    if (await confirm({ title: `Remove the check ${nameOf(check)}?`, description, action: "Remove" }))
      await save(without(checks, check));
  }

  const rows = checks.map((check) => (
    <CheckRow key={nameOf(check)} task={task} check={check}>
      <IconButton
        size="sm"
        icon={X}
        label={`Remove ${nameOf(check)}`}
        disabledReason={refusal}
        onClick={() => remove(check).catch(toast.error)}
      />
    </CheckRow>
  ));
  const actions = (
    <Inline gap={4}>
      {checks.some(({ why }) => why) && !hiddenChecks && (
        <Button
          size="sm"
          variant="ghost"
          disabledReason={refusal}
          onClick={() => showUnproven(projectId, taskId)}
        >
          Override…
        </Button>
      )}
      <AddButton label="Add a check" refusal={refusal} onClick={() => setAdding(true)} />
    </Inline>
  );
  return (
    <Section title="Checks" actions={actions}>
      {(rows.length > 0 || hiddenChecks) && (
        <Card>
          {rows}
          {hiddenChecks && <HiddenChecks number={hiddenChecks} />}
        </Card>
      )}
      {isAdding && (
        <CheckDialog
          description="The task goes to Done only once this job has passed, on the task's branch if it has one."
          checks={checks}
          onAdd={save}
          onClose={() => setAdding(false)}
        />
      )}
    </Section>
  );
}
