import { Check, Hand } from "lucide-react";
import { type ReactNode, useRef } from "react";
import type { InboxItem, SectionName } from "#features/inbox/items.ts";
import type { Status } from "#features/tasks/values.ts";
import { StatusGlyph } from "#web/features/tracker/properties/glyphs.tsx";
import { Avatar } from "#web/ui/avatar.tsx";
import { StateIcon } from "#web/ui/badge.tsx";
import { IconButton } from "#web/ui/button.tsx";
import { Text } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { Time } from "#web/ui/time.tsx";
import styles from "./inbox.module.css";

interface ItemProps {
  section: SectionName;
  item: InboxItem;
}

export function ItemRow({ section, item, onDismiss }: ItemProps & { onDismiss?(): void }): ReactNode {
  const row = useRef<HTMLDivElement>(null);

  /** The focus moves on first, or it would be lost with the row. */
  function dismiss(): void {
    const links = [...document.querySelectorAll<HTMLElement>("[data-row-link]")];
    const own = links.findIndex((link) => row.current?.contains(link));
    (links[own + 1] ?? links[own - 1])?.focus();
    onDismiss?.();
  }

  return (
    <Row
      ref={row}
      className={styles.row}
      onKeyDown={({ key, ctrlKey, metaKey, altKey }) => {
        if (key === "e" && onDismiss && !(ctrlKey || metaKey || altKey)) dismiss();
      }}
    >
      <Emblem section={section} item={item} />
      <div className={styles.texts}>
        <RowLink href={item.page}>
          {item.from && (
            <>
              {item.from}{" "}
              <Text muted className={styles.verb}>
                {section === "mentions" ? "in" : "asks to run"}
              </Text>{" "}
            </>
          )}
          {item.title}
        </RowLink>
        <Text muted truncate className={styles.detail}>
          {section === "threads" && (item.state === "failed" ? "Failed · " : "Has a question · ")}
          {section === "tasks" && `${item.state} · `}
          {item.detail}
        </Text>
      </div>
      <Text muted className={styles.time}>
        <Time value={item.at} />
      </Text>
      {onDismiss && (
        <IconButton icon={Check} size="sm" label="Dismiss" tooltip="Dismiss (E)" onClick={dismiss} />
      )}
    </Row>
  );
}

function Emblem({ section, item: { state, from } }: ItemProps): ReactNode {
  if (!state) return <Avatar name={from ?? ""} size={16} />;
  if (section === "tasks") return <StatusGlyph status={state as Status} />;
  return <StateIcon state={state} {...(state === "needs_attention" && { tone: "warning", icon: Hand })} />;
}
