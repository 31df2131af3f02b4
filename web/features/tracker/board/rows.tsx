import { type ReactNode, useMemo, useRef } from "react";
import type { Card } from "#features/tasks/board.ts";
import { useArea } from "./area.ts";
import styles from "./board.module.css";
import look from "./card.module.css";
import { Blockers, CardFrame, Chips, GlyphButton, GroupHeading, Name, Ref, Selector } from "./card-parts.tsx";
import { useGroupDrop } from "./drag.ts";
import type { Group } from "./view.ts";
import { Virtual } from "./virtual.tsx";

/** Without a card, it is the group's heading. */
interface Line {
  group: Group;
  card?: Card;
}

const keyOf = ({ group, card }: Line): string => card?.refId ?? `group ${group.value}`;

export function Rows(): ReactNode {
  const { groups, cursor } = useArea();
  const lines = useMemo(
    () =>
      groups
        .filter(({ cards }) => cards.length > 0)
        .flatMap((group): Line[] => [{ group }, ...group.cards.map((card) => ({ group, card }))]),
    [groups],
  );
  return (
    <Virtual label="Tasks" className={styles.rows} items={lines} itemKey={keyOf} height={38} kept={cursor}>
      {({ group, card }) =>
        card ? (
          <CardFrame className={look.row} card={card} group={group}>
            <Selector card={card} />
            <GlyphButton card={card} field="priority" />
            <Ref card={{ ...card, parent: undefined }} />
            <GlyphButton card={card} field="status" />
            <Name card={card} group={group} />
            {card.parent && <span className={look.ref}>‹ {card.parent}</span>}
            <Blockers card={card} />
            <div className={look.chips}>
              <Chips card={card} />
            </div>
            <GlyphButton card={card} field="assignee" />
          </CardFrame>
        ) : (
          <Band group={group} />
        )
      }
    </Virtual>
  );
}

function Band({ group }: { group: Group }): ReactNode {
  const band = useRef<HTMLDivElement>(null);
  useGroupDrop(band, group, "top");
  return <GroupHeading ref={band} className={styles.band} group={group} />;
}
