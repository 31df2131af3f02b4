import { Pencil, Plus, Tag, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { LabelView } from "#features/tasks/summaries.ts";
import { api } from "#web/api/client.ts";
import { useAction } from "#web/api/hooks.ts";
import { Button } from "#web/ui/button.tsx";
import { showDialog } from "#web/ui/confirm.tsx";
import { Card, Spacer, Text } from "#web/ui/layout.tsx";
import { Row } from "#web/ui/list.tsx";
import { Menu } from "#web/ui/menu.tsx";
import { Section } from "#web/ui/page.tsx";
import { EmptyState } from "#web/ui/states.tsx";
import { useProject, useRoleRefusal } from "../frame/project.ts";
import { Dot } from "../properties/glyphs.tsx";
import { useOptions } from "../properties/options.tsx";
import { blankLook, FateDialog, LookDialog, OrderButtons } from "./parts.tsx";

interface DialogProps {
  projectId: string;
  labels: LabelView[];
  onClose(): void;
}

export function Labels(): ReactNode {
  const { projectId } = useProject();
  const { labels } = useOptions();
  const disabledReason = useRoleRefusal("admin");
  const move = useAction("POST /api/projects/:projectId/labels/:labelId/move");
  const shared = { projectId, labels };
  const edit = (label?: LabelView): void =>
    showDialog((close) => <LabelDialog {...shared} label={label} onClose={close} />);
  const remove = (label: LabelView): void =>
    showDialog((close) => <DeleteDialog {...shared} label={label} onClose={close} />);
  const create = (
    <Button icon={Plus} disabledReason={disabledReason} onClick={() => edit()}>
      New label
    </Button>
  );
  return (
    <Section
      title="Labels"
      description="A task has at most one label, so they can be a board's columns, in this order."
      actions={create}
    >
      <Card>
        {labels.map((label, position) => (
          <Row key={label._id}>
            <Dot color={label.color} />
            <Text truncate>{label.name}</Text>
            <Spacer />
            <OrderButtons
              name={label.name}
              position={position}
              count={labels.length}
              onMove={(to) => move.mutate({ projectId, labelId: label._id, position: to })}
            />
            <Menu
              label={`More for ${label.name}`}
              items={[
                { label: "Edit", icon: Pencil, disabledReason, onSelect: () => edit(label) },
                {
                  label: "Delete",
                  icon: Trash2,
                  danger: true,
                  disabledReason,
                  onSelect: () => remove(label),
                },
              ]}
            />
          </Row>
        ))}
        {labels.length === 0 && (
          <EmptyState icon={Tag} title="No labels yet">
            Create one for each area of the work, such as Frontend or Billing.
          </EmptyState>
        )}
      </Card>
    </Section>
  );
}

function LabelDialog({ projectId, labels, label, onClose }: DialogProps & { label?: LabelView }): ReactNode {
  const [{ name, color }, setLook] = useState(label ?? blankLook(labels.length));
  const save = (): Promise<unknown> =>
    label
      ? api("PATCH /api/projects/:projectId/labels/:labelId", { projectId, labelId: label._id, name, color })
      : api("POST /api/projects/:projectId/labels", { projectId, name, color });
  return (
    <LookDialog
      noun="label"
      isNew={!label}
      look={{ name, color }}
      onLook={setLook}
      onSubmit={save}
      onClose={onClose}
    />
  );
}

function DeleteDialog({ projectId, labels, label, onClose }: DialogProps & { label: LabelView }): ReactNode {
  const fates = [
    { value: "clear", label: "Lose the label" },
    { value: "archiveTasks", label: "Go to the archive" },
    ...labels
      .filter((other) => other !== label)
      .map(({ _id, name }) => ({ value: _id, label: `Get the label ${name}` })),
  ];
  const remove = (fate: string): Promise<unknown> =>
    api("DELETE /api/projects/:projectId/labels/:labelId", {
      projectId,
      labelId: label._id,
      ...(fate === "clear" || fate === "archiveTasks"
        ? { resolution: fate }
        : { resolution: "reassign", reassignTo: fate }),
    });
  return (
    <FateDialog name={label.name} question="Its tasks" fates={fates} onDelete={remove} onClose={onClose} />
  );
}
