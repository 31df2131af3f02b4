import { clsx } from "clsx";
import { Bot, CircleDollarSign, GitBranch, Laptop, Plus, SquareCheck } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Link } from "wouter";
import type { ThreadDetail } from "#features/threads/reading.ts";
import { navigate, useQueryParams } from "#web/api/location.ts";
import { formatCost } from "#web/ui/agent-steps.tsx";
import { StateIcon } from "#web/ui/badge.tsx";
import { IconButton } from "#web/ui/button.tsx";
import { count } from "#web/ui/format.ts";
import { Spacer, Text } from "#web/ui/layout.tsx";
import tabStyles from "#web/ui/tabs.module.css";
import { Tabs } from "#web/ui/tabs.tsx";
import { Changes } from "./changes.tsx";
import { Conversation } from "./conversation.tsx";
import { cliLabels, statusOf } from "./labels.ts";
import { ReplyBox } from "./reply-box.tsx";
import { showNewThread } from "./start.tsx";
import styles from "./threads.module.css";

const views = [
  { value: "conversation", label: "Conversation" },
  { value: "changes", label: "Changes" },
] as const;

export function ThreadPane({ detail, linkedId }: { detail: ThreadDetail; linkedId: string }): ReactNode {
  const { thread, top, isOwn, inWorktree } = detail;
  const { threadId } = thread;
  const [params, setParams] = useQueryParams();
  const hasChanges = isOwn || inWorktree;
  const view = hasChanges && params.view === "changes" ? "changes" : "conversation";

  // A group's link opens on one member, and should stay there when another comes to need attention.
  const isGroupLink = top.kind !== undefined && top.threadId === linkedId;
  useEffect(() => {
    if (isGroupLink) navigate(`/threads/${threadId}`, { replace: true });
  }, [isGroupLink, threadId]);

  return (
    <>
      <Members detail={detail} />
      <div className={styles.bar}>
        <Facts detail={detail} />
        <Spacer />
        {hasChanges && (
          <div className={styles.views}>
            <Tabs
              label="View"
              tabs={views}
              value={view}
              onValue={(next) => setParams({ view: next === "changes" ? next : undefined })}
            />
          </div>
        )}
      </div>
      {view === "changes" ? <Changes detail={detail} /> : <Conversation key={threadId} detail={detail} />}
      {isOwn && <ReplyBox key={`reply ${threadId}`} detail={detail} />}
    </>
  );
}

function Members({ detail: { thread, top, members, isOwn } }: { detail: ThreadDetail }): ReactNode {
  const { threadId, projectId, profileId, pathId, cliType } = thread;
  const add = (): void =>
    showNewThread({ projectId, sourceThreadId: threadId, target: { profileId, pathId, cliType } });
  return (
    <div className={styles.bar}>
      <nav className={clsx(tabStyles.tabs, styles.members)} aria-label="Threads of this group">
        {members.map((member) => (
          <Link
            key={member.threadId}
            href={`/threads/${member.threadId}`}
            className={tabStyles.tab}
            aria-current={member.threadId === threadId ? "page" : undefined}
          >
            <StateIcon {...statusOf(member)} />
            <Text truncate>{member.title}</Text>
          </Link>
        ))}
      </nav>
      {isOwn && top.kind !== "workflow_run" && (
        <IconButton icon={Plus} label="Add a thread to this group" onClick={add} />
      )}
    </div>
  );
}

function Facts({ detail }: { detail: ThreadDetail }): ReactNode {
  const { thread, branch, inWorktree, agent, task, tree, budget } = detail;
  const spend = `${formatCost(tree.spendUsd)}${budget.maxSpendUsd === null ? "" : ` of ${formatCost(budget.maxSpendUsd)}`}`;
  return (
    <div className={styles.facts}>
      <span>
        <Bot />
        {agent ? `${agent} on ` : ""}
        {cliLabels[thread.cliType]}
      </span>
      <span title={thread.path}>
        <Laptop />
        {thread.profileName}
        {!thread.targetOnline && <Text tone="warning">offline</Text>}
      </span>
      {branch && (
        <span title={inWorktree ? `A worktree, at ${thread.path}` : thread.path}>
          <GitBranch />
          {branch}
        </span>
      )}
      {task && (
        <Link href={task.taskPath} title={task.name}>
          <SquareCheck />
          {task.refId}
        </Link>
      )}
      {tree.spendUsd > 0 && (
        <span>
          <CircleDollarSign />
          {tree.threads > 1
            ? `${formatCost(thread.costUsd)} here, ${spend} in ${count(tree.threads, "thread")}`
            : spend}
        </span>
      )}
    </div>
  );
}
