import { Lock } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { api } from "#web/api/client.ts";
import { Input } from "#web/ui/field.tsx";
import { Form } from "#web/ui/form.tsx";
import { Spacer, Text } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { taskHref } from "../links.ts";
import { useTaskEdits, useWithPending } from "../properties/edits.ts";
import { cardOf, useOptions } from "../properties/options.tsx";
import { type Changes, isClosed } from "../properties/properties.ts";
import { PropertyButton } from "../properties/property-button.tsx";
import { AddButton, ListPart, type PartProps } from "./part.tsx";
import styles from "./task.module.css";

export function Subtasks({ task, refusal }: PartProps): ReactNode {
  const options = useOptions();
  const edits = useTaskEdits();
  const cards = useWithPending(
    useMemo(() => task.subtasks.map((one) => cardOf(one, options)), [task, options]),
  );
  const blocked = new Set(task.subtasks.filter(({ isBlocked }) => isBlocked).map(({ refId }) => refId));
  const [name, setName] = useState<string>();

  /** The box stays, for the next one. What was typed meanwhile stays in it. */
  async function add(typed: string): Promise<void> {
    await api("POST /api/projects/:projectId/tasks", {
      projectId: task.projectId,
      parentId: task.taskId,
      name: typed,
    });
    setName((now) => (now?.startsWith(typed) ? now.slice(typed.length) : now));
  }

  const actions = (
    <>
      {cards.length > 0 && (
        <Text muted small>
          {cards.filter(isClosed).length} of {cards.length} closed
        </Text>
      )}
      <AddButton label="Add a subtask" refusal={refusal} onClick={() => setName(name ?? "")} />
    </>
  );
  const rows = cards.map((card) => {
    const onChange = (changes: Changes): void => edits.change([card], changes);
    const button = {
      task: card,
      compact: true,
      variant: "ghost",
      className: styles.glyph,
      disabledReason: refusal,
      onChange,
    } as const;
    return (
      <Row key={card.refId}>
        <PropertyButton field="status" {...button} />
        <span className={styles.ref}>{card.refId}</span>
        <RowLink href={taskHref(card.refId)}>{card.name}</RowLink>
        <Spacer />
        {blocked.has(card.refId) && <Lock className={styles.lock} role="img" aria-label="Blocked" />}
        {card.agentId && <PropertyButton field="agentId" {...button} />}
        <PropertyButton field="assignee" {...button} />
      </Row>
    );
  });
  return (
    <ListPart title="Subtasks" actions={actions} rows={rows}>
      {name !== undefined && (
        <Form onSubmit={() => add(name)}>
          <Input
            autoFocus
            required
            maxLength={500}
            aria-label="Title of the subtask"
            placeholder="Title of the subtask. Enter adds it."
            value={name}
            onValue={setName}
            onKeyDown={({ key }) => key === "Escape" && setName(undefined)}
          />
        </Form>
      )}
    </ListPart>
  );
}
