import { Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import type { Dependency } from "#features/tasks/dependencies.ts";
import { useAction } from "#web/api/hooks.ts";
import { IconButton, TextLink } from "#web/ui/button.tsx";
import { Spacer, Text } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { taskHref } from "../links.ts";
import { StatusGlyph } from "../properties/glyphs.tsx";
import { PickerButton } from "../properties/picker.tsx";
import { isClosed } from "../properties/properties.ts";
import { searchTasks } from "../properties/property-button.tsx";
import { ListPart, type PartProps } from "./part.tsx";
import styles from "./task.module.css";

const sides = {
  blockedBy: { title: "Blocked by", add: "Add a blocker" },
  blocks: { title: "Blocks", add: "Add a task that this one blocks" },
};

export function Dependencies(props: PartProps): ReactNode {
  const above = props.task.blockedThrough;
  return (
    <>
      <Side side="blockedBy" {...props}>
        {above && (
          <Text muted>
            It waits for the blockers of <TextLink href={taskHref(above.refId)}>{above.name}</TextLink>, which
            it is part of.
          </Text>
        )}
      </Side>
      <Side side="blocks" {...props} />
    </>
  );
}

interface SideProps extends PartProps {
  side: keyof typeof sides;
  children?: ReactNode;
}

function Side({ side, task, refusal, children }: SideProps): ReactNode {
  const { projectId, refId } = task;
  const { title, add } = sides[side];
  const action = useAction("PUT /api/projects/:projectId/tasks/:taskId/blockers/:blockerId");
  const refs = task[side].map((other) => other.refId);

  function link(other: string, blocks: boolean): void {
    const [taskId, blockerId] = side === "blockedBy" ? [refId, other] : [other, refId];
    action.mutate({ projectId, taskId, blockerId, blocks });
  }

  const picker = (
    <PickerButton
      size="sm"
      variant="ghost"
      icon={Plus}
      className={styles.add}
      aria-label={add}
      disabledReason={refusal}
      picking={{
        label: title,
        choices: [],
        chosen: refs,
        search: searchTasks(projectId, refId),
        onPick: (other) => link(other, !refs.includes(other)),
      }}
    />
  );
  const rows = task[side].map((other) => (
    <Row key={other.refId}>
      <StatusGlyph status={other.status} />
      <span className={styles.ref}>{other.refId}</span>
      <RowLink href={taskHref(other.refId)}>{other.name}</RowLink>
      <Spacer />
      <span className={styles.state}>{stateOf(other)}</span>
      <IconButton
        size="sm"
        icon={X}
        label={`Remove ${other.refId}`}
        disabledReason={refusal}
        onClick={() => link(other.refId, false)}
      />
    </Row>
  ));
  return (
    <ListPart title={title} actions={picker} rows={rows}>
      {children}
    </ListPart>
  );
}

/** An archived task holds up nothing, whatever its status. */
export function stateOf(task: Dependency): string {
  return task.isOpen || isClosed(task) ? task.status : "Archived";
}
