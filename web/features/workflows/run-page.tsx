import { RotateCw, Sparkles, Square } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "wouter";
import type { RunDetails } from "#features/workflows/run-views.ts";
import { useAction, useApi } from "#web/api/hooks.ts";
import { useQueryParams } from "#web/api/location.ts";
import { useClaudeProblem } from "#web/features/claude/use-problem.ts";
import { ClaudeWork } from "#web/features/claude/work.tsx";
import { WorkflowRunReports } from "#web/features/failure-reports/reports.tsx";
import { UserName } from "#web/ui/avatar.tsx";
import { StateBadge } from "#web/ui/badge.tsx";
import { Button, TextLink } from "#web/ui/button.tsx";
import { sentence } from "#web/ui/format.ts";
import { Facts } from "#web/ui/layout.tsx";
import { Markdown } from "#web/ui/markdown.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { Loaded, Notice } from "#web/ui/states.tsx";
import { Duration, Time } from "#web/ui/time.tsx";
import { allWorkflows } from "./queries.ts";
import { openRun } from "./run-button.tsx";
import { RunGraph, runTopics } from "./run-graph.tsx";
import styles from "./run-page.module.css";

export function RunPage(): ReactNode {
  const { id = "" } = useParams();
  const query = useApi("GET /api/workflow-runs/:id", { id }, { live: runTopics });
  const run = query.error && query.error.code !== "offline" ? undefined : query.data;

  return (
    <Page
      title={run ? `Run of ${run.workflow}` : "Workflow run"}
      crumbs={[allWorkflows, ...(run ? [{ label: run.workflow, href: `/workflows/${run.workflowId}` }] : [])]}
      badge={
        run && (
          <span role="status" aria-label="State" className={styles.state}>
            <StateBadge state={run.state} {...(run.stopping && { label: "Stopping" })} />
          </span>
        )
      }
      actions={run && <Actions run={run} />}
      width="full"
    >
      <Loaded query={query}>{(run) => <Progress key={run.id} run={run} />}</Loaded>
    </Page>
  );
}

function Actions({ run }: { run: RunDetails }): ReactNode {
  const stop = useAction("POST /api/workflow-runs/:id/stop");
  const retry = useAction("POST /api/workflow-runs/:id/retry");
  const problem = useClaudeProblem();
  const summarize = useAction("POST /api/workflow-runs/:id/summary");
  const { id, state, endedAt, origin, summary } = run;

  if (!endedAt) {
    return (
      <Button icon={Square} needs="run" busy={stop.isPending} onClick={() => stop.mutate({ id })}>
        Stop
      </Button>
    );
  }
  return (
    <>
      <Button
        icon={Sparkles}
        needs="prompt/edit"
        disabledReason={problem}
        busy={summarize.isPending || summary?.state === "running"}
        onClick={() => summarize.mutate({ id })}
      >
        Summarise
      </Button>
      {state !== "ok" && (
        <Button
          icon={RotateCw}
          needs="run"
          disabledReason={origin?.kind === "workflow" && "It is a step of another run; retry that one"}
          tooltip="Runs the failed step and those after it"
          busy={retry.isPending}
          onClick={() => retry.mutate({ id }, { onSuccess: openRun })}
        >
          Retry
        </Button>
      )}
    </>
  );
}

function Progress({ run }: { run: RunDetails }): ReactNode {
  const [params, setParams] = useQueryParams();
  return (
    <div className={styles.layout}>
      <RunGraph
        steps={run.steps}
        picked={Number(params.step) - 1}
        onPick={(at) => setParams({ step: `${at + 1}` })}
      />
      <aside className={styles.aside} aria-label="About this run">
        <About run={run} />
      </aside>
    </div>
  );
}

function About({ run }: { run: RunDetails }): ReactNode {
  const { error, user, origin, retryOf, createdAt, endedAt, input, answer, summary } = run;
  const source = origin?.kind === "workflow" ? "An outer workflow's run" : `A ${origin?.kind}`;
  return (
    <>
      {error && <Notice tone="danger">{sentence(error)}</Notice>}
      <WorkflowRunReports run={run} />
      <Facts
        facts={{
          "Started by": <UserName name={user} />,
          Through: origin?.page && <TextLink href={origin.page}>{source}</TextLink>,
          "Retry of": retryOf && <TextLink href={`/workflow-runs/${retryOf}`}>An earlier run</TextLink>,
          Started: <Time value={createdAt} />,
          Duration: <Duration from={createdAt} to={endedAt} />,
        }}
      />
      {input && (
        <Section title="Input">
          <p className={styles.input}>{input}</p>
        </Section>
      )}
      {answer && (
        <Section title="Answer">
          <Markdown>{answer}</Markdown>
        </Section>
      )}
      {summary && (
        <Section title="Summary">
          <ClaudeWork key={summary.runId} runId={summary.runId} withAnswer />
        </Section>
      )}
    </>
  );
}
