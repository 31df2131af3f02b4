import { type ReactNode, useState } from "react";
import type { CommentView } from "#features/tasks/comments.ts";
import type { HistoryEntry, HistoryField } from "#features/tasks/history.ts";
import { api } from "#web/api/client.ts";
import { useApi, useApiList } from "#web/api/hooks.ts";
import { Composer } from "#web/features/notes/composer.tsx";
import { Avatar } from "#web/ui/avatar.tsx";
import { Button } from "#web/ui/button.tsx";
import { Diff } from "#web/ui/diff.tsx";
import { Card } from "#web/ui/layout.tsx";
import { Section } from "#web/ui/page.tsx";
import { Loaded } from "#web/ui/states.tsx";
import { Time } from "#web/ui/time.tsx";
import { Comment } from "../comment.tsx";
import type { PartProps } from "./part.tsx";
import styles from "./task.module.css";

/** Comments and changes in one line of time, oldest first. */
export function Activity({ task: { projectId, taskId }, refusal }: PartProps): ReactNode {
  const live = [`tasks/${projectId}`];
  const comments = useApiList("GET /api/tasks/:taskId/comments", { taskId }, "comments", { live });
  const history = useApiList("GET /api/tasks/:taskId/history", { taskId }, "entries", { live });

  const events = [
    ...(history.data ?? []).toReversed().map((entry) => ({
      key: entry.id,
      at: entry.at,
      node: <Change taskId={taskId} entry={entry} />,
    })),
    ...(comments.data ?? []).map((comment) => ({
      key: comment.commentId,
      at: comment.createdAt,
      node: <TaskComment comment={comment} />,
    })),
  ].sort((a, b) => a.at.localeCompare(b.at));

  function showEarlier(): void {
    comments.loadMore?.();
    history.loadMore?.();
  }

  const earlier = (comments.loadMore || history.loadMore) && (
    <Button size="sm" variant="ghost" onClick={showEarlier}>
      Show earlier
    </Button>
  );
  return (
    <Section title="Activity" actions={earlier}>
      <ol className={styles.activity}>
        {events.map(({ key, node }) => (
          <li key={key}>{node}</li>
        ))}
      </ol>
      <Composer
        draftKey={`comment ${taskId}`}
        label="New comment"
        placeholder="Leave a comment…"
        action="Comment"
        disabledReason={refusal}
        onSend={(content) => api("POST /api/tasks/:taskId/comments", { taskId, content })}
      />
    </Section>
  );
}

function TaskComment({ comment }: { comment: CommentView }): ReactNode {
  const { commentId } = comment;
  return (
    <Card className={styles.comment}>
      <Comment
        comment={comment}
        onEdit={(content) => api("PATCH /api/task-comments/:commentId", { commentId, content })}
        onDelete={() => api("DELETE /api/task-comments/:commentId", { commentId })}
      />
    </Card>
  );
}

const nouns: Partial<Record<HistoryField, string>> = {
  name: "title",
  assignee: "owner",
  dueDate: "due date",
};

const stateChanges: Record<string, string> = {
  archived: "archived the task",
  deleted: "deleted the task",
  active: "restored the task",
};

function describeBlockers(from: string | null, to: string | null): ReactNode {
  const [before, after] = [new Set(from?.split(", ")), new Set(to?.split(", "))];
  const changes = Object.entries({ added: after.difference(before), removed: before.difference(after) });
  return changes
    .filter(([, refs]) => refs.size > 0)
    .map(([verb, refs], index) => [
      `${index > 0 ? " and " : ""}${verb} the ${refs.size > 1 ? "blockers" : "blocker"} `,
      <b key={verb}>{[...refs].join(", ")}</b>,
    ]);
}

function describe({ field, from, to, truncated }: HistoryEntry): ReactNode {
  if (field === "created") return "created the task";
  if (field === "description") return "changed the description";
  if (field === "state") return stateChanges[to ?? ""];
  if (field === "override")
    return ["overrode the checks", from && ` ${from}`, to && [": ", <b key="to">{to}</b>]];
  if (field === "blockedBy") return truncated ? "changed the blockers" : describeBlockers(from, to);
  const noun = nouns[field] ?? field;
  const isThing = ["link", "attachment", "document", "check"].includes(field);
  const [before, after] = [<b key="from">{from}</b>, <b key="to">{to}</b>];
  if (!to) return [`removed the ${noun} `, before];
  if (!from) return [isThing ? `added the ${noun} ` : `set the ${noun} to `, after];
  return from === to ? [`updated the ${noun} `, after] : [`changed the ${noun} from `, before, " to ", after];
}

function Change({ taskId, entry }: { taskId: string; entry: HistoryEntry }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const whole = useApi("GET /api/tasks/:taskId/history/:id", { taskId, id: entry.id }, { enabled: isOpen });
  return (
    <>
      <div className={styles.change}>
        <Avatar name={entry.user} size={16} />
        <span>
          <b>{entry.user}</b> {describe(entry)} · <Time value={entry.at} />
          {entry.field === "description" && (
            <>
              {" · "}
              <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
                {isOpen ? "Hide" : "Show"} the change
              </button>
            </>
          )}
        </span>
      </div>
      {isOpen && (
        <Loaded query={whole}>
          {({ from, to }) => <Diff before={`${from ?? ""}\n`} after={`${to ?? ""}\n`} />}
        </Loaded>
      )}
    </>
  );
}
