import { ArrowUpRight, Bot, Hourglass, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { StepDetails } from "#features/workflows/run-views.ts";
import { useApi } from "#web/api/hooks.ts";
import { ClaudeWork } from "#web/features/claude/work.tsx";
import { RunTerminal } from "#web/features/runs/run-terminal.tsx";
import { lookOf, StateIcon } from "#web/ui/badge.tsx";
import { LinkButton } from "#web/ui/button.tsx";
import { Select } from "#web/ui/field.tsx";
import { sentence } from "#web/ui/format.ts";
import { Graph, type GraphStep } from "#web/ui/graph.tsx";
import { Card, Spacer, Text } from "#web/ui/layout.tsx";
import { Markdown } from "#web/ui/markdown.tsx";
import { EmptyState, Loaded, Notice } from "#web/ui/states.tsx";
import { Duration, Time } from "#web/ui/time.tsx";
import styles from "./run-page.module.css";

/** A step's own run may leave its queue, or be approved, with no word from the workflow. */
export const runTopics = ["workflow-runs", "runs"];

interface RunGraphProps {
  steps: StepDetails[];
  picked: number | undefined;
  onPick(position: number): void;
}

/** A run's steps, and below them the one that is picked. */
export function RunGraph({ steps, picked = -1, onPick }: RunGraphProps): ReactNode {
  const position = steps[picked] ? picked : mostTelling(steps);
  const step = steps[position];
  return (
    <>
      <Graph label="Steps" steps={steps.map(boxOf)} selected={position} onSelect={onPick} />
      {step && <StepPanel key={position} step={step} />}
    </>
  );
}

/** Until a step is picked, the page follows what is happening: a live step, a failure, or the end. */
function mostTelling(steps: StepDetails[]): number {
  const live = steps.findIndex(({ startedAt, endedAt }) => startedAt && !endedAt);
  const failed = steps.findIndex(({ state, endedAt }) => endedAt && state !== "ok" && state !== "skipped");
  const last = steps.findLastIndex(({ startedAt }) => startedAt);
  return [live, failed, last].find((position) => position >= 0) ?? 0;
}

function boxOf({ id, name, state, after, startedAt, endedAt, retryAt, enabled }: StepDetails): GraphStep {
  const word = retryAt ? "Retrying" : enabled ? lookOf(state).label : "Off";
  return {
    after,
    icon: <StateIcon state={state} />,
    title: id ?? name,
    detail: (
      <>
        <span aria-hidden={word === lookOf(state).label}>{word}</span>
        {startedAt && " · "}
        <Duration from={startedAt} to={endedAt} />
      </>
    ),
    idle: state === "skipped" || !enabled,
    passed: state === "ok",
  };
}

function StepPanel({ step }: { step: StepDetails }): ReactNode {
  const { kind, id, name, earlierAttempts, exitCode, error, retryAt } = step;
  const latest = step.threadId ?? step.runId;
  const [earlier, setEarlier] = useState<string>();
  const shown = earlier ?? latest;
  const attempts = [...earlierAttempts, latest ?? ""].map((value, index) => ({
    value,
    label: `Attempt ${index + 1}`,
  }));

  return (
    <section className={styles.panel} aria-label={`Step ${id ?? name}`}>
      <header>
        <h2>{name}</h2>
        {!earlier && Boolean(exitCode) && <Text tone="danger">Exit code {exitCode}</Text>}
        {retryAt && (
          <Text muted>
            Next attempt <Time value={retryAt} />
          </Text>
        )}
        <Spacer />
        {earlierAttempts.length > 0 && (
          <Select
            aria-label="Attempt"
            options={attempts}
            value={shown ?? ""}
            onValue={(value) => setEarlier(value === latest ? undefined : value)}
          />
        )}
        {shown && (
          <LinkButton size="sm" variant="ghost" icon={ArrowUpRight} href={`${pages[kind]}/${shown}`}>
            Open
          </LinkButton>
        )}
      </header>
      {error && latest && !earlier && (kind === "job" || kind === "thread") && (
        <Notice tone="danger">{sentence(error)}</Notice>
      )}
      <div className={styles.body}>
        {shown ? <Attempt key={shown} step={step} id={shown} /> : <NotStarted step={step} />}
      </div>
    </section>
  );
}

const pages: Record<StepDetails["kind"], string> = {
  job: "/runs",
  workflow: "/workflow-runs",
  prompt: "/runs",
  summary: "/runs",
  thread: "/threads",
};

function NotStarted({ step: { state, enabled, error } }: { step: StepDetails }): ReactNode {
  if (!enabled)
    return <EmptyState title="This step is off">Switch it on in the workflow's editor.</EmptyState>;
  if (state === "skipped")
    return <EmptyState title="Skipped">The run had failed or been stopped by then.</EmptyState>;
  if (state !== "queued")
    return <EmptyState title="It could not start">{error && sentence(error)}</EmptyState>;
  return (
    <EmptyState icon={Hourglass} title="Not started yet">
      It starts once the steps before it have ended.
    </EmptyState>
  );
}

function Attempt({ step, id }: { step: StepDetails; id: string }): ReactNode {
  if (step.kind === "workflow") return <NestedRun id={id} />;
  if (step.kind !== "thread") return <StepOutput step={step} runId={id} />;
  if (step.answer && id === step.threadId) return <Markdown>{step.answer}</Markdown>;
  return (
    <EmptyState
      icon={Bot}
      title={step.endedAt || id !== step.threadId ? "No reply" : "Waiting for the agent's reply"}
    >
      Open the thread to read along, and to answer what the agent asks.
    </EmptyState>
  );
}

function NestedRun({ id }: { id: string }): ReactNode {
  const query = useApi("GET /api/workflow-runs/:id", { id }, { live: runTopics });
  const [picked, setPicked] = useState<number>();
  return (
    <Card className={styles.nested}>
      <Loaded query={query}>
        {({ steps }) => <RunGraph steps={steps} picked={picked} onPick={setPicked} />}
      </Loaded>
    </Card>
  );
}

function StepOutput({ step, runId }: { step: StepDetails; runId: string }): ReactNode {
  const query = useApi("GET /api/runs/:id/detail", { id: runId }, { live: [`runs/${runId}`] });
  if (query.error?.code !== "not_found") {
    const output =
      step.kind === "job" ? (
        <RunTerminal runId={runId} height="100%" />
      ) : (
        <ClaudeWork runId={runId} withAnswer />
      );
    return <Loaded query={query}>{() => output}</Loaded>;
  }
  if (step.answer) return <Markdown>{step.answer}</Markdown>;
  return (
    <EmptyState icon={SearchX} title="No output to show">
      {step.kind === "job"
        ? "Retention has removed this step's run."
        : "Reading another user's prompt needs the prompt/view permission, and retention may have removed it."}
    </EmptyState>
  );
}
