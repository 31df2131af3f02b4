import { Ban, History, Link as LinkIcon, Replace, RotateCw, Square } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "wouter";
import type { RunDetail } from "#features/runs/operations/runs.ts";
import { useAction, useApi } from "#web/api/hooks.ts";
import { useMe } from "#web/api/me.ts";
import { Slot } from "#web/app/slots.tsx";
import { crumbsTo, historyHref } from "#web/features/folders/paths.ts";
import { StateBadge } from "#web/ui/badge.tsx";
import { Button } from "#web/ui/button.tsx";
import { copyText } from "#web/ui/code.tsx";
import { confirm } from "#web/ui/confirm.tsx";
import { sentence } from "#web/ui/format.ts";
import { Menu } from "#web/ui/menu.tsx";
import { Page } from "#web/ui/page.tsx";
import { Loaded, Notice } from "#web/ui/states.tsx";
import { toast } from "#web/ui/toast.tsx";
import { isLive } from "./queries.ts";
import { RunFacts } from "./run-facts.tsx";
import styles from "./run-page.module.css";
import { type StartRequest, startRun } from "./start.tsx";
import { StartButton } from "./start-button.tsx";
import { RunOutput } from "./terminal/run-output.tsx";

const usualWait = "It starts once there is room for it, and the job's earlier run has ended";

export function RunPage(): ReactNode {
  const { id = "" } = useParams();
  const query = useApi("GET /api/runs/:id/detail", { id }, { live: [`runs/${id}`] });
  const run = query.error && query.error.code !== "offline" ? undefined : query.data;
  const { name } = useMe();

  return (
    <Page
      title={run?.job ?? "Run"}
      crumbs={run ? crumbsTo(run.path) : [{ label: "Runs", href: "/runs" }]}
      badge={
        run && (
          <span role="status" aria-label="State" className={styles.state}>
            <StateBadge state={run.state} />
          </span>
        )
      }
      actions={run && <RunActions run={run} />}
      width="full"
    >
      <Loaded query={query}>
        {(run) => (
          <div key={run.id} className={styles.layout}>
            <div className={styles.output}>
              {run.error && <Notice tone="danger">{sentence(run.error)}</Notice>}
              {run.state === "queued" && <Notice>Queued. {sentence(run.notices?.[0] ?? usualWait)}</Notice>}
              <Slot name="runNotices" run={run} />
              <RunOutput runId={run.id} isRunning={run.state === "running"} isOwn={run.user === name} />
            </div>
            <aside className={styles.aside} aria-label="About this run">
              <RunFacts run={run} />
              <Slot name="runPanels" run={run} />
            </aside>
          </div>
        )}
      </Loaded>
    </Page>
  );
}

/** Claude's prompts and notes start from their own pages. */
const startsElsewhere = /^@claude-/;

function RunActions({ run }: { run: RunDetail }): ReactNode {
  const stop = useAction("POST /api/runs/:id/stop", {
    done: "Stopping. What is left after 10 seconds is killed.",
  });
  const kill = useAction("POST /api/runs/:id/kill");
  const { id, folder, job } = run;
  // A branch's run goes again on that branch, and not in the folder.
  const task = run.origin?.kind === "branch-check" ? run.origin.id : undefined;
  const request: StartRequest = { folder, job, dir: run.dir ?? undefined, args: [...run.args], task };
  const guard = {
    disabledReason: !run.mayEnd && "Needs the run permission, and the right to run this job",
  } as const;
  const live = isLive(run.state);

  async function askToKill(): Promise<void> {
    const description = "Every process ends at once, with no time to clean up.";
    if (await confirm({ title: `Kill ${job}?`, description, action: "Kill" })) kill.mutate({ id });
  }

  async function askToReplace(): Promise<void> {
    const description = "This run stops, and a new one starts with the same arguments.";
    if (!(await confirm({ title: `Replace this run of ${job}?`, description, action: "Replace" }))) return;
    await startRun({ ...request, replace: true }).catch(toast.error);
  }

  // Built-in jobs go side by side, so there is nothing to replace.
  const isBuiltIn = /^@[^:]*$/.test(job);
  return (
    <>
      <Slot name="runActions" run={run} />
      {live && (
        <Button {...guard} icon={Square} busy={stop.isPending} onClick={() => stop.mutate({ id })}>
          Stop
        </Button>
      )}
      {!live && !startsElsewhere.test(job) && (
        <StartButton {...guard} icon={RotateCw} request={request}>
          Run again
        </StartButton>
      )}
      <Menu
        label="More for this run"
        items={[
          live &&
            !isBuiltIn &&
            !task && {
              ...guard,
              label: "Replace with a new run",
              icon: Replace,
              onSelect: askToReplace,
            },
          live && { ...guard, label: "Kill", icon: Ban, danger: true, onSelect: askToKill },
          live && "separator",
          { label: "Other runs of this job", icon: History, href: historyHref(run.path, job) },
          {
            label: "Copy the link",
            icon: LinkIcon,
            onSelect: () => copyText(run.url).then(() => toast("Link copied")),
          },
        ]}
      />
    </>
  );
}
