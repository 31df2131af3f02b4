import { Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { CommentView } from "#features/tasks/comments.ts";
import { useMe } from "#web/api/me.ts";
import { Composer } from "#web/features/notes/composer.tsx";
import { useLinked } from "#web/features/notes/linked.ts";
import { UserName } from "#web/ui/avatar.tsx";
import { confirm } from "#web/ui/confirm.tsx";
import { Inline, Spacer, Stack, Text } from "#web/ui/layout.tsx";
import { Markdown } from "#web/ui/markdown.tsx";
import { Menu } from "#web/ui/menu.tsx";
import { keepInView } from "#web/ui/reveal.ts";
import { Time } from "#web/ui/time.tsx";
import { toast } from "#web/ui/toast.tsx";
import styles from "./comment.module.css";
import { useRoleRefusal } from "./frame/project.ts";

interface CommentProps {
  comment: CommentView;
  onEdit(content: string): Promise<unknown>;
  onDelete(): Promise<unknown>;
}

/** A comment on a task or on a document. */
export function Comment({ comment, onEdit, onDelete }: CommentProps): ReactNode {
  const { commentId, authorName, content, createdAt, isEdited } = comment;
  const isMine = useMe().name === authorName;
  const refusal = useRoleRefusal(isMine ? "member" : "admin");
  const [isEditing, setEditing] = useState(false);
  const isLinked = useLinked("comment") === commentId;

  async function askToDelete(): Promise<void> {
    if (
      await confirm({
        title: "Delete this comment?",
        description: "This cannot be undone.",
        action: "Delete",
      })
    ) {
      await onDelete().catch(toast.error);
    }
  }

  return (
    <Stack gap={2} {...(isLinked && { ref: keepInView, className: styles.linked })}>
      <Inline>
        <Text strong truncate>
          <UserName name={authorName} />
        </Text>
        <Text muted small>
          <Time value={createdAt} />
          {isEdited && " · edited"}
        </Text>
        <Spacer />
        <Menu
          label={`More for this comment from ${authorName}`}
          items={[
            isMine && {
              label: "Edit",
              icon: Pencil,
              disabledReason: refusal,
              onSelect: () => setEditing(true),
            },
            { label: "Delete", icon: Trash2, danger: true, disabledReason: refusal, onSelect: askToDelete },
          ]}
        />
      </Inline>
      {isEditing ? (
        <Composer
          draftKey={`edit ${commentId}`}
          label="Edit the comment"
          action="Save"
          initial={content}
          onSend={onEdit}
          onClose={() => setEditing(false)}
        />
      ) : (
        <Markdown>{content}</Markdown>
      )}
    </Stack>
  );
}
