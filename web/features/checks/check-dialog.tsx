import { type ReactNode, useState } from "react";
import type { Check } from "#features/tasks/fields.ts";
import { useOutline } from "#web/features/folders/outline.ts";
import { folderLabel } from "#web/features/folders/paths.ts";
import { useProject } from "#web/features/tracker/frame/project.ts";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Field, Select } from "#web/ui/field.tsx";

export const nameOf = ({ folder, job }: Check): string => `${folderLabel(folder)}/${job}`;

/** The checks as an operation takes them, less one. */
export function without(checks: Check[], gone?: Check): Check[] {
  return checks.filter((check) => check !== gone).map(({ folder, job }) => ({ folder, job }));
}

interface CheckDialogProps {
  description: string;
  checks: Check[];
  /** Gets the old checks and the new one. */
  onAdd(checks: Check[]): Promise<unknown>;
  onClose(): void;
}

export function CheckDialog({ description, checks, onAdd, onClose }: CheckDialogProps): ReactNode {
  const linked = useProject().folders;
  const folders = (useOutline().data?.folders ?? []).filter(({ jobs }) => jobs.length > 0);
  const [picked, setPicked] = useState<string>();
  const folder = picked ?? (folders.find(({ id }) => linked.includes(id)) ?? folders[0])?.id ?? "";
  const jobs = (folders.find(({ id }) => id === folder)?.jobs ?? []).filter(
    (job) => !checks.some((check) => check.folder === folder && check.job === job),
  );
  return (
    <FormDialog
      title="Add a check"
      description={description}
      submitLabel="Add check"
      onSubmit={(data) => onAdd([...without(checks), { folder, job: String(data.get("job")) }])}
      onClose={onClose}
    >
      <Field label="Folder">
        <Select
          required
          options={folders.map(({ id }) => ({ value: id, label: folderLabel(id) }))}
          value={folder}
          onValue={setPicked}
        />
      </Field>
      <Field label="Job">
        <Select key={folder} required name="job" options={[{ value: "", label: "Choose…" }, ...jobs]} />
      </Field>
    </FormDialog>
  );
}
