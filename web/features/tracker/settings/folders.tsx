import { Folder, Plus, X } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "#web/api/hooks.ts";
import { useOutline } from "#web/features/folders/outline.ts";
import { folderHref, folderLabel } from "#web/features/folders/paths.ts";
import { IconButton } from "#web/ui/button.tsx";
import { Card, Spacer } from "#web/ui/layout.tsx";
import { Row, RowLink } from "#web/ui/list.tsx";
import { Section } from "#web/ui/page.tsx";
import { EmptyState } from "#web/ui/states.tsx";
import { useProject } from "../frame/project.ts";
import { PickerButton } from "../properties/picker.tsx";

export function Folders(): ReactNode {
  const { projectId, folders } = useProject();
  const update = useAction("PATCH /api/projects/:projectId");
  const choices = (useOutline().data?.folders ?? [])
    .filter(({ id }) => !folders.includes(id))
    .map(({ id }) => ({ value: id, label: folderLabel(id), glyph: <Folder /> }));
  const onPick = (folder: string): void => update.mutate({ projectId, folders: [...folders, folder] });
  const link = (
    <PickerButton icon={Plus} needs="admin" picking={{ label: "Folder", choices, onPick }}>
      Link a folder
    </PickerButton>
  );
  return (
    <Section
      title="Linked folders"
      description="A token that is narrowed to this project reaches the jobs and runs of these folders. Failure reports copy their output here, for every member to read."
      actions={link}
    >
      <Card>
        {folders.map((folder) => (
          <Row key={folder}>
            <Folder />
            <RowLink href={folderHref(folder)}>{folderLabel(folder)}</RowLink>
            <Spacer />
            <IconButton
              icon={X}
              label={`Unlink ${folderLabel(folder)}`}
              needs="admin"
              onClick={() =>
                update.mutate({ projectId, folders: folders.filter((other) => other !== folder) })
              }
            />
          </Row>
        ))}
        {folders.length === 0 && (
          <EmptyState icon={Folder} title="No folder is linked">
            Link the folders that hold this project's code.
          </EmptyState>
        )}
      </Card>
    </Section>
  );
}
