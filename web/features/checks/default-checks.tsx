import { Plus, ShieldCheck, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useAction, useApi } from "#web/api/hooks.ts";
import { folderHref } from "#web/features/folders/paths.ts";
import { useProject, useRoleRefusal } from "#web/features/tracker/frame/project.ts";
import { Button, IconButton } from "#web/ui/button.tsx";
import { Card, Spacer } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { Section } from "#web/ui/page.tsx";
import { EmptyState, Loaded } from "#web/ui/states.tsx";
import { toast } from "#web/ui/toast.tsx";
import { CheckDialog, nameOf, without } from "./check-dialog.tsx";
import { HiddenChecks } from "./check-row.tsx";

/** A project's settings page for the checks that each new task gets. */
export function DefaultChecks(): ReactNode {
  const { projectId } = useProject();
  const refusal = useRoleRefusal("admin");
  const query = useApi(
    "GET /api/projects/:projectId/checks",
    { projectId },
    { live: [`tasks/${projectId}`] },
  );
  const set = useAction("PUT /api/projects/:projectId/checks");
  const [isAdding, setAdding] = useState(false);
  const checks = query.data?.checks ?? [];

  function remove(check: (typeof checks)[number]): void {
    const undo = { label: "Undo", onSelect: () => set.mutate({ projectId, checks }) };
    set.mutate(
      { projectId, checks: without(checks, check) },
      { onSuccess: () => toast("Check removed", undo) },
    );
  }

  return (
    <Section
      title="Default checks"
      description="Each new task gets these, and goes to Done only once they have passed. Tasks that exist keep theirs."
      actions={
        <Button icon={Plus} disabledReason={refusal} onClick={() => setAdding(true)}>
          Add a check
        </Button>
      }
    >
      <Loaded query={query}>
        {({ hiddenChecks }) => (
          <Card>
            {checks.map((check) => (
              <Row key={nameOf(check)}>
                <ShieldCheck />
                <RowLink href={folderHref(check.folder)}>{nameOf(check)}</RowLink>
                <Spacer />
                <IconButton
                  icon={X}
                  label={`Remove ${nameOf(check)}`}
                  disabledReason={refusal}
                  onClick={() => remove(check)}
                />
              </Row>
            ))}
            {hiddenChecks > 0 && <HiddenChecks number={hiddenChecks} />}
            {checks.length + hiddenChecks === 0 && (
              <EmptyState icon={ShieldCheck} title="No default checks">
                Add the job that runs this project's tests.
              </EmptyState>
            )}
          </Card>
        )}
      </Loaded>
      {isAdding && (
        <CheckDialog
          description="Each new task of the project gets it."
          checks={checks}
          onAdd={(wanted) => set.mutateAsync({ projectId, checks: wanted })}
          onClose={() => setAdding(false)}
        />
      )}
    </Section>
  );
}
