import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { TaskDetail } from "#features/tasks/details.ts";
import { Button, IconButton } from "#web/ui/button.tsx";
import { Card } from "#web/ui/layout.tsx";
import { Section } from "#web/ui/page.tsx";
import styles from "./task.module.css";

/** What each part of the task panel gets. */
export interface PartProps {
  task: TaskDetail;
  /** Why the user may not change the task. */
  refusal: string | undefined;
}

interface ListPartProps {
  title: string;
  actions: ReactNode;
  /** `Row`s. Without any, the part is only its heading. */
  rows: ReactNode[];
  children?: ReactNode;
}

const step = 50;

export function ListPart({ title, actions, rows, children }: ListPartProps): ReactNode {
  const [shown, setShown] = useState(step);
  return (
    <Section title={title} actions={actions}>
      {rows.length > 0 && <Card className={styles.rows}>{rows.slice(0, shown)}</Card>}
      {rows.length > shown && <Button onClick={() => setShown(shown + step)}>Show more</Button>}
      {children}
    </Section>
  );
}

interface AddButtonProps {
  label: string;
  refusal: string | undefined;
  onClick(): void;
}

export function AddButton({ refusal, ...props }: AddButtonProps): ReactNode {
  return <IconButton size="sm" icon={Plus} disabledReason={refusal} {...props} />;
}
