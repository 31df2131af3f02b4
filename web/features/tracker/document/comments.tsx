import { Check, Reply, RotateCcw } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ThreadView } from "#features/documents/threads.ts";
import { api } from "#web/api/client.ts";
import { useAction } from "#web/api/hooks.ts";
import { Composer } from "#web/features/notes/composer.tsx";
import { useLinked } from "#web/features/notes/linked.ts";
import { Badge } from "#web/ui/badge.tsx";
import { Button } from "#web/ui/button.tsx";
import { Inline, Spacer, Text } from "#web/ui/layout.tsx";
import { reveal } from "#web/ui/reveal.ts";
import { Comment } from "../comment.tsx";
import { useRoleRefusal } from "../frame/project.ts";
import styles from "./document.module.css";
import type { Quote } from "./reading.tsx";
import { rangeOf, type SourceMap } from "./source-map.ts";

interface CommentsProps {
  artifactId: string;
  map: SourceMap;
  threads: ThreadView[];
  active: string | undefined;
  quote: Quote | undefined;
  onActive(commentId: string): void;
  onQuoteDone(): void;
}

/** The threads in the order of the text. A resolved one stays in its place, folded. */
export function Comments({
  artifactId,
  map,
  threads,
  active,
  quote,
  onActive,
  onQuoteDone,
}: CommentsProps): ReactNode {
  const placeOf = ({ anchor }: ThreadView): number => anchor?.start ?? Number.MAX_SAFE_INTEGER;
  const open = threads.filter(({ status }) => status === "open").length;

  async function start(content: string): Promise<void> {
    if (!quote) return;
    onActive(
      (
        await api("POST /api/documents/:artifactId/comments", {
          artifactId,
          content,
          anchorText: quote.anchorText,
          offset: quote.offset,
        })
      ).commentId,
    );
  }

  return (
    <aside className={styles.comments} aria-label="Comments">
      <Inline>
        <h2>Comments</h2>
        <Text muted small>
          {threads.length > 0 && `${open} open, ${threads.length - open} resolved`}
        </Text>
      </Inline>
      {quote && (
        <div key={quote.offset} ref={reveal} className={styles.thread} data-active>
          <p className={styles.quote}>{quote.shown}</p>
          <Composer
            draftKey={`comment ${artifactId}`}
            label="New comment"
            action="Comment"
            onSend={start}
            onClose={onQuoteDone}
          />
        </div>
      )}
      {threads.length === 0 && !quote && <Text muted>Select some of the text to comment on it.</Text>}
      {threads
        .toSorted((a, b) => placeOf(a) - placeOf(b))
        .map((thread) => (
          <Thread
            key={thread.commentId}
            thread={thread}
            map={map}
            isActive={thread.commentId === active}
            onActive={() => onActive(thread.commentId)}
          />
        ))}
    </aside>
  );
}

interface ThreadProps {
  thread: ThreadView;
  map: SourceMap;
  isActive: boolean;
  onActive(): void;
}

function Thread({ thread, map, isActive, onActive }: ThreadProps): ReactNode {
  const { commentId, authorName, status, anchor, anchorText, isOrphaned, replies } = thread;
  const disabledReason = useRoleRefusal("member");
  const setStatus = useAction("POST /api/document-comments/status");
  const [isReplying, setReplying] = useState(false);
  const isOpen = status === "open";
  const linked = useLinked("comment");
  const isLinked = [thread, ...replies].some((comment) => comment.commentId === linked);
  const isUnfolded = isOpen || isActive || isReplying || isLinked;
  return (
    <article
      ref={isActive ? reveal : undefined}
      className={styles.thread}
      data-active={isActive || undefined}
      aria-label={`Thread from ${authorName}`}
    >
      <button type="button" className={styles.quote} aria-expanded={isUnfolded} onClick={onActive}>
        {isOrphaned ? <s>{anchorText}</s> : anchor && String(rangeOf(map, anchor) ?? anchor.text)}
      </button>
      {(isOrphaned || !isOpen) && (
        <Inline gap={6} wrap>
          {!isOpen && (
            <Badge tone="success" icon={Check}>
              Resolved
            </Badge>
          )}
          {isOrphaned && <Badge tone="warning">This text is gone</Badge>}
        </Inline>
      )}
      {isUnfolded &&
        [thread, ...replies].map((comment) => (
          <Comment
            key={comment.commentId}
            comment={comment}
            onEdit={(content) =>
              api("PATCH /api/document-comments/:commentId", { commentId: comment.commentId, content })
            }
            onDelete={() => api("DELETE /api/document-comments/:commentId", { commentId: comment.commentId })}
          />
        ))}
      {isReplying && (
        <Composer
          draftKey={`reply ${commentId}`}
          label="Reply"
          action="Reply"
          onSend={(content) => api("POST /api/document-comments/:commentId/replies", { commentId, content })}
          onClose={() => setReplying(false)}
        />
      )}
      {isUnfolded && !isReplying && (
        <Inline className={styles.answers}>
          <Button
            size="sm"
            variant="ghost"
            icon={Reply}
            disabledReason={disabledReason}
            onClick={() => setReplying(true)}
          >
            Reply
          </Button>
          <Spacer />
          <Button
            size="sm"
            variant="ghost"
            icon={isOpen ? Check : RotateCcw}
            disabledReason={disabledReason}
            onClick={() =>
              setStatus.mutate({ commentIds: [commentId], status: isOpen ? "resolved" : "open" })
            }
          >
            {isOpen ? "Resolve" : "Reopen"}
          </Button>
        </Inline>
      )}
    </article>
  );
}
