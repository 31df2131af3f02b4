import { Copy, History, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useParams } from "wouter";
import type { WorkflowRun } from "#features/workflows/run-views.ts";
import type { Outline, Workflow } from "#features/workflows/views.ts";
import { useAction, useApi, useApiList } from "#web/api/hooks.ts";
import { navigate } from "#web/api/location.ts";
import { WorkflowReporting } from "#web/features/failure-reports/settings.tsx";
import { ScheduleSection } from "#web/features/schedules/schedule-section.tsx";
import { TriggerSection } from "#web/features/triggers/trigger-section.tsx";
import { Badge, lookOf } from "#web/ui/badge.tsx";
import { LinkButton } from "#web/ui/button.tsx";
import { confirm } from "#web/ui/confirm.tsx";
import { formatDateTime, sentence } from "#web/ui/format.ts";
import { Graph } from "#web/ui/graph.tsx";
import { Card, Spacer, Text } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { Menu } from "#web/ui/menu.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { EmptyState, Loaded, Notice } from "#web/ui/states.tsx";
import { Duration, Time } from "#web/ui/time.tsx";
import { VirtualList } from "#web/ui/virtual-list.tsx";
import { kindOf, kinds } from "./kinds.ts";
import { allWorkflows } from "./queries.ts";
import { RunButton } from "./run-button.tsx";
import { RunState } from "./run-state.tsx";
import { StepFacts } from "./step-facts.tsx";
import styles from "./workflows.module.css";

export function WorkflowPage(): ReactNode {
  const { id = "" } = useParams();
  const query = useApi(
    "GET /api/workflows/:workflow/outline",
    { workflow: id },
    { live: ["workflows", "workflow-runs"] },
  );
  const workflow = query.error ? undefined : query.data;

  return (
    <Page
      title={workflow?.name ?? "Workflow"}
      crumbs={[allWorkflows]}
      description={workflow?.description}
      actions={workflow && <Actions workflow={workflow} />}
    >
      <Loaded query={query}>
        {(workflow) => (
          <>
            <Steps workflow={workflow} />
            <ScheduleSection target={{ workflow: workflow.id }} />
            <WorkflowReporting workflow={workflow} />
            <TriggerSection target={{ workflow: workflow.id }} />
            <Runs workflow={workflow} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ workflow }: { workflow: Outline }): ReactNode {
  const { id, name, sidebar, owner, canEdit, refusal, lastRun } = workflow;
  const update = useAction("PATCH /api/workflows/:workflow");
  const remove = useAction("DELETE /api/workflows/:workflow", { done: `Deleted ${name}` });
  const guard = {
    needs: "workflow/edit",
    disabledReason: !canEdit && `Only ${owner} or an admin can change it`,
  } as const;

  async function askToDelete(): Promise<void> {
    const question = { title: `Delete ${name}?`, description: "Its past runs stay.", action: "Delete" };
    if (await confirm(question)) remove.mutate({ workflow: id }, { onSuccess: () => navigate("/workflows") });
  }

  return (
    <>
      <LinkButton {...guard} href={`/workflows/${id}/edit`} icon={Pencil}>
        Edit
      </LinkButton>
      <RunButton
        workflow={workflow}
        variant="primary"
        disabledReason={refusal ? sentence(refusal) : lastRun?.endedAt === null && "It is running"}
      />
      <Menu
        label="More for this workflow"
        items={[
          {
            ...guard,
            label: sidebar ? "Unpin from the sidebar" : "Pin to the sidebar",
            icon: sidebar ? PinOff : Pin,
            onSelect: () => update.mutate({ workflow: id, sidebar: !sidebar }),
          },
          { label: "Duplicate", icon: Copy, needs: "workflow/edit", href: `/workflows/new?from=${id}` },
          "separator",
          {
            ...guard,
            needs: "workflow/delete",
            label: "Delete",
            icon: Trash2,
            danger: true,
            onSelect: askToDelete,
          },
        ]}
      />
    </>
  );
}

function Steps({ workflow }: { workflow: Outline }): ReactNode {
  const { steps, graph, owner, editedBy, updatedAt, refusal, canEdit } = workflow;
  const [picked, setPicked] = useState<number>();
  const step = steps[picked ?? -1];
  const boxes = steps.map((step, position) => {
    const { label, icon: Icon } = kinds[kindOf(step)];
    const { name = "", after = [] } = graph[position] ?? {};
    const detail = [step.id ? name : label, !step.enabled && "off"].filter(Boolean).join(" · ");
    return { after, icon: <Icon />, title: step.id ?? name, detail, idle: !step.enabled };
  });
  const history = (
    <>
      Owned by {owner}. Last edited by {editedBy} <Time value={updatedAt} />.
    </>
  );

  return (
    <Section title="Steps" description={history}>
      {canEdit && refusal && (
        <Notice tone="warning" title="You cannot run it as it stands">
          {sentence(refusal)}
        </Notice>
      )}
      <Card className={styles.framed}>
        {steps.length > 0 ? (
          <Graph
            label="Steps"
            steps={boxes}
            selected={picked}
            onSelect={(at) => setPicked(at === picked ? undefined : at)}
          />
        ) : (
          <EmptyState title="No steps yet">Add some with Edit.</EmptyState>
        )}
        {step && <StepFacts step={step} />}
      </Card>
    </Section>
  );
}

function Runs({ workflow }: { workflow: Workflow<unknown> }): ReactNode {
  const list = useApiList("GET /api/workflow-runs", { workflow: workflow.id, limit: 30 }, "runs", {
    live: ["workflow-runs"],
  });
  return (
    <Section title="Runs">
      <Card className={styles.history}>
        <Loaded query={list}>
          {(runs) =>
            runs.length === 0 ? (
              <EmptyState icon={History} title="It has not run yet">
                Press Run, or give it a schedule.
              </EmptyState>
            ) : (
              <VirtualList label="Runs" items={runs} itemKey={({ id }) => id} onEnd={list.loadMore}>
                {(run) => <RunRow run={run} />}
              </VirtualList>
            )
          }
        </Loaded>
      </Card>
    </Section>
  );
}

function RunRow({ run }: { run: WorkflowRun }): ReactNode {
  const why = run.retryOf ? "retry" : run.origin?.kind;
  return (
    <Row>
      <RunState state={run.state} />
      <RowLink href={`/workflow-runs/${run.id}`}>{formatDateTime(run.createdAt)}</RowLink>
      <span className={styles.pips} aria-hidden>
        {Array.from(run.steps.entries(), ([position, { state }]) => (
          <span key={position} data-tone={lookOf(state).tone} />
        ))}
      </span>
      <Text muted truncate wideOnly className={styles.yields}>
        {run.error ?? run.input}
      </Text>
      <Spacer />
      <Text wideOnly>{why && <Badge>{why}</Badge>}</Text>
      <Text muted wideOnly>
        {run.user}
      </Text>
      <Text muted className={styles.figure}>
        <Duration from={run.createdAt} to={run.endedAt} />
      </Text>
    </Row>
  );
}
