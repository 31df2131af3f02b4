import type { ReactNode } from "react";
import type { PagedList } from "#web/api/hooks.ts";
import { Select } from "#web/ui/field.tsx";
import { capitalize } from "#web/ui/format.ts";
import { Card, Text } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { Section } from "#web/ui/page.tsx";
import { Loaded } from "#web/ui/states.tsx";
import { Time } from "#web/ui/time.tsx";
import { VirtualList } from "#web/ui/virtual-list.tsx";
import styles from "./schedules.module.css";

interface HistoryProps<Entry, State> {
  title: string;
  list: PagedList<Entry, unknown>;
  states: readonly State[];
  /** The one state that is shown; undefined for all. */
  shown: NoInfer<State> | undefined;
  onShow(state: NoInfer<State> | undefined): void;
  empty: ReactNode;
  children(entry: Entry): ReactNode;
}

/** A log with a filter by state. */
export function HistorySection<Entry extends { id: string }, State extends string>({
  title,
  list,
  states,
  shown,
  onShow,
  empty,
  children,
}: HistoryProps<Entry, State>): ReactNode {
  const options = ["" as const, ...states].map((value) => ({
    value,
    label: capitalize(value || "everything"),
  }));
  const filter = (
    <Select<State | "">
      aria-label="Show"
      options={options}
      value={shown ?? ""}
      onValue={(state) => onShow(state || undefined)}
    />
  );
  return (
    <Section title={title} actions={filter}>
      <Card className={styles.history}>
        <Loaded query={list}>
          {(entries) =>
            entries.length === 0 ? (
              empty
            ) : (
              <VirtualList label={title} items={entries} itemKey={({ id }) => id} onEnd={list.loadMore}>
                {children}
              </VirtualList>
            )
          }
        </Loaded>
      </Card>
    </Section>
  );
}

interface HistoryRowProps {
  state: ReactNode;
  title: string;
  href?: string | null;
  /** Sentences; those that are empty are left out. */
  remarks: unknown[];
  time: string;
  action?: ReactNode;
}

export function HistoryRow({ state, title, href, remarks, time, action }: HistoryRowProps): ReactNode {
  const remark = remarks.filter(Boolean).join(" ");
  return (
    <Row className={styles.entry}>
      <span className={styles.last}>{state}</span>
      <div className={styles.story}>
        {href ? <RowLink href={href}>{title}</RowLink> : <Text truncate>{title}</Text>}
        {remark && <Text muted>{remark}</Text>}
      </div>
      {action}
      <Text muted className={styles.next}>
        <Time value={time} />
      </Text>
    </Row>
  );
}
