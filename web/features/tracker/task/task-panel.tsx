import { X } from "lucide-react";
import { type ComponentType, type ReactNode, useEffect, useRef } from "react";
import { useApi } from "#web/api/hooks.ts";
import { Checks } from "#web/features/checks/task-checks.tsx";
import { Button, IconButton, TextLink } from "#web/ui/button.tsx";
import { useHotkey } from "#web/ui/hotkey.ts";
import { Spacer, Text } from "#web/ui/layout.tsx";
import { Loaded, Notice } from "#web/ui/states.tsx";
import { revealCard } from "../board/area.ts";
import { useProject, useRoleRefusal } from "../frame/project.ts";
import { taskHref } from "../links.ts";
import { useTaskEdits } from "../properties/edits.ts";
import { Activity } from "./activity.tsx";
import { Attachments, useAttach } from "./attachments.tsx";
import { Dependencies } from "./dependencies.tsx";
import { DependencyGraph } from "./dependency-graph.tsx";
import { Description } from "./description.tsx";
import { Documents } from "./documents.tsx";
import { Links } from "./links.tsx";
import type { PartProps } from "./part.tsx";
import { Properties } from "./properties.tsx";
import { Subtasks } from "./subtasks.tsx";
import styles from "./task.module.css";
import { TaskMenu } from "./task-menu.tsx";
import { Threads } from "./threads.tsx";
import { Title } from "./title.tsx";

/** What the panel shows below a task's properties, in this order. */
const parts: Record<string, ComponentType<PartProps>> = {
  Description,
  DependencyGraph,
  Subtasks,
  Dependencies,
  Checks,
  Documents,
  Links,
  Attachments,
  Threads,
  Activity,
};

interface TaskPanelProps {
  taskRef: string;
  /** The tags to offer. */
  tags: string[];
  onClose(): void;
}

export function TaskPanel({ taskRef, tags, onClose }: TaskPanelProps): ReactNode {
  const { projectId } = useProject();
  const query = useApi(
    "GET /api/projects/:projectId/tasks/:taskId",
    { projectId, taskId: taskRef },
    { live: [`tasks/${projectId}`, "checks"] },
  );
  const task = query.error?.code === "not_found" ? undefined : query.data;
  const panel = useRef<HTMLElement>(null);
  useHotkey("Escape", onClose);
  useEffect(() => {
    panel.current?.focus();
    revealCard(taskRef);
  }, [taskRef]);

  return (
    <aside ref={panel} className={styles.panel} aria-label={`Task ${task?.refId ?? taskRef}`} tabIndex={-1}>
      <div className={styles.header}>
        {task?.parent && (
          <>
            <Text truncate>
              <TextLink href={taskHref(task.parent.refId)}>{task.parent.name}</TextLink>
            </Text>
            <Text muted>›</Text>
          </>
        )}
        <span className={styles.ref}>{task?.refId ?? taskRef}</span>
        <Spacer />
        {task && <TaskMenu task={task} onDeleted={onClose} />}
        <IconButton icon={X} label="Close the task" onClick={onClose} />
      </div>
      <Loaded query={query}>{(loaded) => <Body key={loaded.taskId} task={loaded} tags={tags} />}</Loaded>
    </aside>
  );
}

function Body({ task, tags }: Pick<PartProps, "task"> & { tags: string[] }): ReactNode {
  const refusal = useRoleRefusal("member");
  const edits = useTaskEdits();
  const body = useRef<HTMLDivElement>(null);
  useAttach(body, task.taskId, !refusal);
  const unarchive = (
    <Button size="sm" disabledReason={refusal} onClick={() => edits.archive([task], false)}>
      Take it out
    </Button>
  );
  return (
    <div ref={body} className={styles.body}>
      {task.archivedAt && <Notice action={unarchive}>This task is in the archive.</Notice>}
      <Title task={task} refusal={refusal} />
      <Properties task={task} refusal={refusal} tags={tags} />
      {Object.entries(parts).map(([name, Part]) => (
        <Part key={name} task={task} refusal={refusal} />
      ))}
    </div>
  );
}
