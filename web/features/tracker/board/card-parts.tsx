import { ListChecks, Lock, Plus } from "lucide-react";
import { type ComponentProps, type MouseEvent, type ReactNode, useEffect, useRef } from "react";
import type { Card } from "#features/tasks/board.ts";
import { basePath } from "#web/api/client.ts";
import { navigate } from "#web/api/location.ts";
import { IconButton } from "#web/ui/button.tsx";
import { taskHref } from "../links.ts";
import { dayFromNow } from "../properties/days.ts";
import { choiceOf, useOptions } from "../properties/options.tsx";
import { type Field, isClosed, properties } from "../properties/properties.ts";
import { useArea } from "./area.ts";
import styles from "./card.module.css";
import { useCardDrag } from "./drag.ts";
import type { Group } from "./view.ts";

// The parts of a board's card and of a list's row. Tab stops once in a group; the arrows do the rest.

interface CardProps {
  card: Card;
}

const mostTags = 3;

export function GroupHeading({ group, ...props }: ComponentProps<"div"> & { group: Group }): ReactNode {
  const { canEdit, create } = useArea();
  return (
    <div {...props}>
      {group.glyph}
      <h2>{group.label}</h2>
      <span className={styles.count}>
        {(group.total ?? group.cards.length).toLocaleString("en")}
        {group.isCut && !group.total && "+"}
      </span>
      {canEdit && !group.isRetired && (
        <IconButton
          size="sm"
          icon={Plus}
          label={`New task in ${group.label}`}
          onClick={() => create(group)}
        />
      )}
    </div>
  );
}

export function CardFrame({
  card,
  group,
  ...props
}: ComponentProps<"div"> & CardProps & { group: Group }): ReactNode {
  const { canEdit, selected, opened, reach } = useArea();
  const frame = useRef<HTMLDivElement>(null);
  useCardDrag(frame, card.refId, group, canEdit);
  useEffect(() => reach(card, group));
  return (
    <div
      ref={frame}
      data-selected={selected.has(card.refId) || undefined}
      data-opened={opened === card.refId || undefined}
      {...props}
    />
  );
}

/** The link that the whole card answers to. With Shift, a click selects. */
export function Name({ card, group }: CardProps & { group: Group }): ReactNode {
  const { cursor, canEdit, setCursor, select } = useArea();
  const { refId, name } = card;

  function onClick(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    if (event.shiftKey && canEdit) select(card, true);
    else {
      setCursor(refId);
      navigate(taskHref(refId));
    }
  }

  return (
    <a
      className={styles.name}
      href={basePath + taskHref(refId)}
      data-task={refId}
      draggable={false}
      tabIndex={cursor === refId || group.cards[0] === card ? 0 : -1}
      // A press must leave the cursor where it is until the click, which may select from there.
      onFocus={({ target }) =>
        target.matches(":focus-visible") && !target.matches(":active") && setCursor(refId)
      }
      onClick={onClick}
    >
      {name}
    </a>
  );
}

export function Ref({ card: { refId, parent } }: CardProps): ReactNode {
  return (
    <span className={styles.ref}>
      {refId}
      {parent && ` ‹ ${parent}`}
    </span>
  );
}

export function Selector({ card }: CardProps): ReactNode {
  const { canEdit, selected, select } = useArea();
  if (!canEdit) return null;
  return (
    <input
      type="checkbox"
      className={styles.selector}
      tabIndex={-1}
      aria-label={`Select ${card.refId}`}
      checked={selected.has(card.refId)}
      onChange={({ nativeEvent }) => select(card, (nativeEvent as PointerEvent).shiftKey)}
    />
  );
}

export function GlyphButton({ card, field }: CardProps & { field: Field }): ReactNode {
  const { canEdit, pick } = useArea();
  const { label, glyph } = choiceOf(useOptions(), field, card[field]);
  const name = `${properties[field].label}: ${label}`;
  return (
    <button
      type="button"
      className={styles.glyph}
      tabIndex={-1}
      title={name}
      aria-label={name}
      disabled={!canEdit}
      onClick={({ currentTarget }) => pick(field, [card], currentTarget)}
    >
      {glyph}
    </button>
  );
}

/** Names what holds the task up. A narrow list keeps only its lock. */
export function Blockers({ card: { blockedBy } }: CardProps): ReactNode {
  if (!blockedBy) return null;
  const [first, ...others] = blockedBy;
  const title = first ? `Blocked by ${blockedBy.join(", ")}` : "Blocked through its parent";
  return (
    <span className={styles.blockers} data-tone="warning" role="img" aria-label={title} title={title}>
      <Lock />
      <span>
        {first ? `Blocked by ${first}` : "Parent blocked"}
        {others.length > 0 && ` +${others.length}`}
      </span>
    </span>
  );
}

export function Chips({ card }: CardProps): ReactNode {
  const options = useOptions();
  const { field: grouped } = useArea();
  const { tags = [], subtasks, dueDate } = card;
  const isOverdue = dueDate && dueDate < dayFromNow(0) && !isClosed(card);
  const shown = (["taskTypeKey", "label", "agentId", "dueDate"] as const).filter(
    (field) => card[field] && field !== grouped && !(field === "taskTypeKey" && card[field] === "task"),
  );
  return (
    <>
      {shown.map((field) => {
        const { label, glyph } = choiceOf(options, field, card[field]);
        const isLate = field === "dueDate" && isOverdue;
        return (
          <span key={field} className={styles.chip} data-tone={isLate ? "danger" : undefined}>
            {glyph}
            <span>{isLate ? `${label}, overdue` : label}</span>
          </span>
        );
      })}
      {subtasks && (
        <span className={styles.chip}>
          <ListChecks aria-label="Subtasks closed" role="img" />
          {subtasks.join("/")}
        </span>
      )}
      {tags.slice(0, mostTags).map((tag) => (
        <span key={tag} className={styles.chip}>
          <span>#{tag}</span>
        </span>
      ))}
      {tags.length > mostTags && <span className={styles.chip}>+{tags.length - mostTags}</span>}
    </>
  );
}
