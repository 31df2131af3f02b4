import { Pencil, Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { TaskType } from "#features/tasks/task-types.ts";
import { api } from "#web/api/client.ts";
import { Badge } from "#web/ui/badge.tsx";
import { Button } from "#web/ui/button.tsx";
import { confirm, showDialog } from "#web/ui/confirm.tsx";
import { Field, Input } from "#web/ui/field.tsx";
import { Card, Spacer, Text } from "#web/ui/layout.tsx";
import { Row } from "#web/ui/list.tsx";
import { Menu } from "#web/ui/menu.tsx";
import { Section } from "#web/ui/page.tsx";
import { toast } from "#web/ui/toast.tsx";
import { useProject, useProjects } from "../frame/project.ts";
import { Dot } from "../properties/glyphs.tsx";
import { useOptions } from "../properties/options.tsx";
import { slugOf } from "../slug.ts";
import { blankLook, LookDialog } from "./parts.tsx";

export function Types(): ReactNode {
  const { organization } = useProject();
  const { types } = useOptions();
  const isAdmin = useProjects().data?.projects.some(
    (other) => other.organization === organization && other.role === "admin",
  );
  const disabledReason = !isAdmin && "Needs the admin role in one of the organization's projects";
  const edit = (type?: TaskType): void =>
    showDialog((close) => (
      <TypeDialog organization={organization} types={types} type={type} onClose={close} />
    ));

  async function askToDelete({ key, name }: TaskType): Promise<void> {
    if (
      await confirm({
        title: `Delete ${name}?`,
        description: "Only a type that no task has can go.",
        action: "Delete",
      })
    ) {
      await api("DELETE /api/organizations/:organization/task-types/:key", { organization, key }).catch(
        toast.error,
      );
    }
  }

  const create = (
    <Button icon={Plus} disabledReason={disabledReason} onClick={() => edit()}>
      New type
    </Button>
  );
  return (
    <Section
      title="Types"
      description={`All projects of the organization ${organization} share these.`}
      actions={create}
    >
      <Card>
        {types.map((type) => (
          <Row key={type.key}>
            <Dot color={type.color} square />
            <Text truncate>{type.name}</Text>
            <Text muted mono>
              {type.key}
            </Text>
            <Spacer />
            {type.organizationId ? (
              <Menu
                label={`More for ${type.name}`}
                items={[
                  { label: "Edit", icon: Pencil, disabledReason, onSelect: () => edit(type) },
                  {
                    label: "Delete",
                    icon: Trash2,
                    danger: true,
                    disabledReason,
                    onSelect: () => askToDelete(type),
                  },
                ]}
              />
            ) : (
              <Badge>Built in</Badge>
            )}
          </Row>
        ))}
      </Card>
    </Section>
  );
}

interface TypeDialogProps {
  organization: string;
  types: TaskType[];
  type?: TaskType;
  onClose(): void;
}

function TypeDialog({ organization, types, type, onClose }: TypeDialogProps): ReactNode {
  const [{ name, color }, setLook] = useState(type ?? blankLook(types.length));
  const [typedKey, setKey] = useState(type?.key);
  const key = typedKey ?? slugOf(name);

  function save(): Promise<unknown> {
    // The server would take a known key as a change of that type.
    if (!type && types.some((other) => other.key === key))
      throw new Error(`there is already a type with the key ${key}`);
    return api("PUT /api/organizations/:organization/task-types/:key", { organization, key, name, color });
  }

  return (
    <LookDialog
      noun="type"
      isNew={!type}
      look={{ name, color }}
      onLook={setLook}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label="Key" hint="What agents call it. It cannot change.">
        <Input required mono disabled={Boolean(type)} value={key} onValue={setKey} />
      </Field>
    </LookDialog>
  );
}
