import { CircleAlert, CircleCheck, History, Play, ShieldOff } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CheckState, CheckView } from "#features/checks/standing.ts";
import type { TaskDetail } from "#features/tasks/details.ts";
import { startRun } from "#web/features/runs/start.tsx";
import { StateBadge, type StateLook } from "#web/ui/badge.tsx";
import { Button, TextLink } from "#web/ui/button.tsx";
import { count, sentence } from "#web/ui/format.ts";
import { Text } from "#web/ui/layout.tsx";
import { Row } from "#web/ui/list.tsx";
import { Time } from "#web/ui/time.tsx";
import { toast } from "#web/ui/toast.tsx";
import { nameOf } from "./check-dialog.tsx";
import styles from "./checks.module.css";

/** The others look as a run's states do. */
const looks: Partial<Record<CheckState, Partial<StateLook>>> = {
  passed: { tone: "success", icon: CircleCheck },
  stale: { tone: "warning", icon: History },
  dirty: { tone: "warning", icon: CircleAlert, label: "Uncommitted" },
  unavailable: { tone: "warning", icon: CircleAlert },
  overridden: { tone: "warning", icon: ShieldOff },
};

const runnable: CheckState[] = ["not_run", "failed", "stale", "unavailable"];

interface CheckRowProps {
  task: TaskDetail;
  check: CheckView;
  /** Further buttons. */
  children?: ReactNode;
}

export function CheckRow({ task, check, children }: CheckRowProps): ReactNode {
  const { folder, job, branch, state, why, commit, run } = check;
  const [busy, setBusy] = useState(false);
  async function start(): Promise<void> {
    setBusy(true);
    await startRun({ folder, job, task: task.taskId, stays: true }).catch(toast.error);
    setBusy(false);
  }
  return (
    <Row className={styles.check} role="group" aria-label={nameOf(check)}>
      <div className={styles.about}>
        <span>
          <Text strong>
            {run ? <TextLink href={`/runs/${run.id}`}>{nameOf(check)}</TextLink> : nameOf(check)}
          </Text>
          {branch && <Text muted> on {branch}</Text>}
        </span>
        <Text muted small>
          {why && sentence(why)}
          {state === "passed" && `At ${commit?.slice(0, 8)}`}
          {state === "passed" && run?.endedAt && (
            <>
              , run by {run.user} <Time value={run.endedAt} />
            </>
          )}
        </Text>
      </div>
      <StateBadge state={state} {...looks[state]} />
      {runnable.includes(state) && (
        <Button size="sm" icon={Play} needs="run" busy={busy} onClick={start}>
          Run
        </Button>
      )}
      {children}
    </Row>
  );
}

export function HiddenChecks({ number }: { number: number }): ReactNode {
  return (
    <Row className={styles.check}>
      <Text muted>{count(number, "check")} in folders that you do not see</Text>
    </Row>
  );
}
