import { clsx } from "clsx";
import { type ReactNode, useRef } from "react";
import type { Card } from "#features/tasks/board.ts";
import { Spacer } from "#web/ui/layout.tsx";
import { useArea } from "./area.ts";
import styles from "./board.module.css";
import look from "./card.module.css";
import { Blockers, CardFrame, Chips, GlyphButton, GroupHeading, Name, Ref, Selector } from "./card-parts.tsx";
import { useAutoScroll, useGroupDrop } from "./drag.ts";
import type { Group } from "./view.ts";
import { Virtual } from "./virtual.tsx";

const refOf = ({ refId }: Card): string => refId;

export function Columns(): ReactNode {
  const board = useRef<HTMLDivElement>(null);
  useAutoScroll(board);
  return (
    <div ref={board} className={styles.board}>
      {useArea().groups.map((group) => (
        <Column key={group.value} group={group} />
      ))}
    </div>
  );
}

/** An empty column folds to a strip, which still takes a drop. */
function Column({ group }: { group: Group }): ReactNode {
  const { cursor } = useArea();
  const column = useRef<HTMLElement>(null);
  useGroupDrop(column, group, "bottom");
  const { label, cards } = group;
  return (
    <section
      ref={column}
      className={clsx(styles.column, cards.length === 0 && styles.folded)}
      aria-label={label}
    >
      <GroupHeading className={styles.heading} group={group} />
      {cards.length > 0 && (
        <Virtual
          label={label}
          className={styles.cards}
          items={cards}
          itemKey={refOf}
          height={96}
          kept={cursor}
        >
          {(card) => (
            <CardFrame className={look.slot} card={card} group={group}>
              <div className={look.card}>
                <div className={look.line}>
                  <Ref card={card} />
                  <Spacer />
                  <Selector card={card} />
                  <GlyphButton card={card} field="assignee" />
                </div>
                <div className={look.title}>
                  <GlyphButton card={card} field="status" />
                  <Name card={card} group={group} />
                </div>
                <div className={look.chips}>
                  <GlyphButton card={card} field="priority" />
                  <Blockers card={card} />
                  <Chips card={card} />
                </div>
              </div>
            </CardFrame>
          )}
        </Virtual>
      )}
    </section>
  );
}
