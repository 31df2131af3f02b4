import { Play, Workflow } from "lucide-react";
import type { ReactNode } from "react";
import type { Started, TargetView } from "#features/schedules/targets.ts";
import { folderHref, folderLabel, pathOf } from "#web/features/folders/paths.ts";
import { UserName } from "#web/ui/avatar.tsx";
import { TextLink } from "#web/ui/button.tsx";
import { Code } from "#web/ui/code.tsx";
import { Switch } from "#web/ui/field.tsx";
import { Spacer, Text } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import styles from "./schedules.module.css";

// What schedules and triggers show alike.

export function titleOf({ name, folder, dir, job, args }: TargetView): string {
  const what = job === "@script" ? args?.[0]?.trim().split("\n")[0] : job;
  return folder ? `${folderLabel(pathOf({ folder, dir }))} / ${what}` : name;
}

export function runHref({ runId, runKind }: Started): string {
  return `/${runKind === "job" ? "runs" : "workflow-runs"}/${runId}`;
}

export function targetFacts(target: TargetView): Record<string, ReactNode> {
  const { folder, dir, args, workflowId, input, user } = target;
  const href = folder ? folderHref(pathOf({ folder, dir })) : `/workflows/${workflowId}`;
  return {
    Runs: <TextLink href={href}>{titleOf(target)}</TextLink>,
    Arguments: args?.length ? <Code>{args.join(" ")}</Code> : null,
    Input: input,
    "Runs as": <UserName name={user} />,
  };
}

interface TargetRowProps {
  target: TargetView & { paused: boolean };
  href: string;
  /** What sets it off. */
  cause: string;
  /** How it went last. */
  state: ReactNode;
  time: ReactNode;
  onPause(paused: boolean): void;
}

export function TargetRow({ target, href, cause, state, time, onPause }: TargetRowProps): ReactNode {
  const Icon = target.workflowId ? Workflow : Play;
  const title = titleOf(target);
  return (
    <Row>
      <Icon className={styles.kind} />
      <div className={styles.what}>
        <RowLink href={href}>{title}</RowLink>
        <Text muted truncate>
          {cause}
        </Text>
      </div>
      <Spacer />
      <Text wideOnly className={styles.last}>
        {state}
      </Text>
      <Text muted className={styles.next}>
        {target.paused ? "Paused" : time}
      </Text>
      <Switch
        aria-label={`${title} is active`}
        needs="schedule/edit"
        checked={!target.paused}
        onValue={(on) => onPause(!on)}
      />
    </Row>
  );
}
