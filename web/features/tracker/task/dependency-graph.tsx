import { Lock, Maximize2 } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { GraphNode } from "#features/tasks/graph.ts";
import { useApi } from "#web/api/hooks.ts";
import { IconButton, TextLink } from "#web/ui/button.tsx";
import { Dialog } from "#web/ui/dialog.tsx";
import { Graph, type GraphStep } from "#web/ui/graph.tsx";
import { Card, Text } from "#web/ui/layout.tsx";
import { Section } from "#web/ui/page.tsx";
import { taskHref } from "../links.ts";
import { StatusGlyph } from "../properties/glyphs.tsx";
import { stateOf } from "./dependencies.tsx";
import type { PartProps } from "./part.tsx";
import styles from "./task.module.css";

/** For an epic, or any task with subtasks: in what order they can be done. */
export function DependencyGraph({ task }: PartProps): ReactNode {
  const { projectId, taskId } = task;
  const isShown = task.subtaskCount > 0 || task.taskTypeKey === "epic";
  const { data } = useApi(
    "GET /api/projects/:projectId/tasks/:taskId/graph",
    { projectId, taskId },
    { live: [`tasks/${projectId}`], enabled: isShown },
  );
  const [picked, setPicked] = useState<string>();
  const [isEnlarged, setEnlarged] = useState(false);
  if (!isShown || !data?.nodes.length) return null;

  const drawing = { nodes: data.nodes, picked, onPick: setPicked };
  const description = data.truncated && "There are more dependencies than fit. A subtask shows its own.";
  const enlarge = (
    <IconButton size="sm" icon={Maximize2} label="Enlarge the graph" onClick={() => setEnlarged(true)} />
  );
  return (
    <Section title="Order of work" description={description} actions={enlarge}>
      <Drawing {...drawing} />
      {isEnlarged && (
        <Dialog title={task.name} description={description} size="full" onClose={() => setEnlarged(false)}>
          <Drawing {...drawing} className={styles.enlarged} />
        </Dialog>
      )}
    </Section>
  );
}

interface DrawingProps {
  nodes: GraphNode[];
  /** A ref, as positions shift when the graph changes. */
  picked: string | undefined;
  className?: string;
  onPick(refId: string): void;
}

function Drawing({ nodes, picked, className, onPick }: DrawingProps): ReactNode {
  const refs = nodes.map(({ refId }) => refId);
  const node = nodes.find(({ refId }) => refId === picked);
  const facts = useRef<HTMLDivElement>(null);

  function onSelect(position: number): void {
    flushSync(() => onPick(refs[position] as string));
    facts.current?.scrollIntoView({ block: "nearest" });
  }

  return (
    <Card className={className}>
      <Graph
        label="Dependencies"
        className={styles.graph}
        steps={nodes.map((one) => stepOf(one, refs))}
        selected={node && nodes.indexOf(node)}
        onSelect={onSelect}
      />
      <div ref={facts} className={styles.picked} role="status">
        {node ? (
          <Picked node={node} nodes={nodes} />
        ) : (
          <Text muted small>
            Each task waits for those that lead to it from the left. Dashed ones are outside this task. Pick
            one to follow its lines.
          </Text>
        )}
      </div>
    </Card>
  );
}

function stepOf(node: GraphNode, refs: string[]): GraphStep {
  return {
    after: node.blockedBy.map((refId) => refs.indexOf(refId)),
    icon: node.isBlocked ? <Lock className={styles.lock} /> : <StatusGlyph status={node.status} />,
    title: node.name,
    detail: `${node.refId} · ${node.isBlocked ? "Waiting" : stateOf(node)}`,
    idle: node.isOutside,
    passed: !node.isOpen,
  };
}

/** Says in words what the lines show, as their other ends may be out of view. */
function Picked({ node, nodes }: { node: GraphNode; nodes: GraphNode[] }): ReactNode {
  const blocks = nodes.filter(({ blockedBy }) => blockedBy.includes(node.refId)).map(({ refId }) => refId);
  const facts = [
    node.refId,
    stateOf(node),
    node.blockedBy.length > 0 && `blocked by ${node.blockedBy.join(", ")}`,
    blocks.length > 0 && `blocks ${blocks.join(", ")}`,
  ];
  return (
    <>
      <TextLink href={taskHref(node.refId)}>{node.name}</TextLink>
      <Text muted small>
        {facts.filter(Boolean).join(" · ")}
      </Text>
    </>
  );
}
