import type { ReactNode } from "react";
import { useApi } from "#web/api/hooks.ts";
import type { RunSlot } from "#web/app/feature.ts";
import { TextLink } from "#web/ui/button.tsx";
import { Code } from "#web/ui/code.tsx";
import { Facts } from "#web/ui/layout.tsx";
import { Section } from "#web/ui/page.tsx";

/** What a run proves: its commit, and the branch and task that it was started for. */
export function RunCheck({ run }: RunSlot): ReactNode {
  const live = [`checks/${run.path}`];
  const check = useApi("GET /api/runs/:id/check", { id: run.id }, { live }).data?.check;
  if (!check?.commit) return null;
  const { task, branch, commit } = check;
  return (
    <Section title="Check">
      <Facts
        facts={{
          Task: task && (
            <TextLink href={task.taskPath}>
              {task.refId} {task.name}
            </TextLink>
          ),
          Branch: branch && <Code>{branch}</Code>,
          Commit: <Code>{commit.slice(0, 8)}</Code>,
          Secrets: branch && "None, as on every branch",
        }}
      />
    </Section>
  );
}
