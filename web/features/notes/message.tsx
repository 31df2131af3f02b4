import { clsx } from "clsx";
import { Link as LinkIcon, Pencil, Trash2 } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import type { Note, Reply } from "#features/notes/views.ts";
import { useAction } from "#web/api/hooks.ts";
import { useCan, useMe } from "#web/api/me.ts";
import { ClaudeWork } from "#web/features/claude/work.tsx";
import { Avatar } from "#web/ui/avatar.tsx";
import { Button } from "#web/ui/button.tsx";
import { copyText } from "#web/ui/code.tsx";
import { confirm } from "#web/ui/confirm.tsx";
import { formatDateTime } from "#web/ui/format.ts";
import { Spacer, Text } from "#web/ui/layout.tsx";
import { Markdown } from "#web/ui/markdown.tsx";
import { Menu } from "#web/ui/menu.tsx";
import { keepInView } from "#web/ui/reveal.ts";
import { Time } from "#web/ui/time.tsx";
import { toast } from "#web/ui/toast.tsx";
import { Composer } from "./composer.tsx";
import { useLinked } from "./linked.ts";
import { textUrl } from "./links.ts";
import { mentionMarker } from "./mentions.ts";
import styles from "./notes.module.css";

interface MessageProps {
  note: Note;
  /** The note itself, or one of its replies. */
  text: Reply;
  badge?: ReactNode;
  /** Fetches the thread whole. */
  onExpand(): void;
  onDeleted?(): void;
}

export function Message({ note, text, badge, onExpand, onDeleted }: MessageProps): ReactNode {
  const { id, author, body, createdAt, editedAt, truncated, runId } = text;
  const me = useMe();
  const can = useCan();
  const edit = useAction("PATCH /api/notes/:id");
  const remove = useAction("DELETE /api/notes/:id");
  const [isEditing, setEditing] = useState(false);
  const names = note.mentions.join(" ");
  const markMentions = useMemo(() => mentionMarker(names.split(" ").filter(Boolean)), [names]);
  const isReply = id !== note.id;
  const isLinked = useLinked("note") === id && isReply;

  const isOnBoard = !note.folder;
  const isAllMine =
    isOnBoard && [text, ...(isReply ? [] : note.replies)].every(({ author }) => author === me.name);
  const deleteNeeds = isOnBoard ? "note/delete" : "prompt/delete";

  function startEditing(): void {
    if (truncated) onExpand();
    setEditing(true);
  }

  async function askToDelete(): Promise<void> {
    const what = isReply ? "reply" : isOnBoard ? "note" : "prompt";
    const description =
      isReply || note.replies.length === 0 ? "This cannot be undone." : "Its replies go with it.";
    if (!(await confirm({ title: `Delete this ${what}?`, description, action: "Delete" }))) return;
    await remove.mutateAsync({ id }).then(onDeleted, toast.error);
  }

  return (
    <div
      id={`note-${id}`}
      ref={isLinked ? keepInView : undefined}
      className={clsx(styles.message, isLinked && styles.linked)}
    >
      <Avatar name={author} size={24} />
      <div className={styles.byline}>
        <Text strong truncate>
          {author}
        </Text>
        <Text muted small>
          <Time value={createdAt} />
          {editedAt && <span title={formatDateTime(editedAt)}> · edited</span>}
        </Text>
        <Spacer />
        {badge}
        <Menu
          label={`More for this ${isReply ? "reply" : "note"} from ${author}`}
          items={[
            {
              label: "Copy the link",
              icon: LinkIcon,
              onSelect: () => copyText(textUrl(note, id)).then(() => toast("Link copied")),
            },
            isOnBoard && author === me.name && { label: "Edit", icon: Pencil, onSelect: startEditing },
            {
              label: "Delete",
              icon: Trash2,
              danger: true,
              needs: isAllMine && can("note/edit") ? undefined : deleteNeeds,
              onSelect: askToDelete,
            },
          ]}
        />
      </div>
      <div className={styles.body}>
        {isEditing && !truncated ? (
          <Composer
            draftKey={`edit ${id}`}
            label="Edit the text"
            action="Save"
            initial={body}
            mentions
            onSend={(body) => edit.mutateAsync({ id, body })}
            onClose={() => setEditing(false)}
          />
        ) : (
          <Markdown decorate={markMentions}>{body}</Markdown>
        )}
        {truncated && (
          <Button size="sm" variant="ghost" className={styles.more} onClick={onExpand}>
            Show the rest
          </Button>
        )}
        {runId && <ClaudeWork runId={runId} />}
      </div>
    </div>
  );
}
