import { type ReactNode, useId, useState } from "react";
import { useApi } from "#web/api/hooks.ts";
import { useCan, useMe } from "#web/api/me.ts";
import { folderLabel, rootFolder } from "#web/features/folders/paths.ts";
import { useDebounced } from "#web/ui/debounce.ts";
import { Field, Input, Select, Textarea } from "#web/ui/field.tsx";
import { useWorkflowNames } from "./queries.ts";
import styles from "./target-fields.module.css";

// What a step or a schedule runs.

interface Place {
  folder: string;
  dir?: string;
}

export interface JobTarget extends Place {
  job: string;
  args?: string[];
}

interface FieldsProps<Value> {
  value: Value;
  onValue(changes: Partial<Value>): void;
}

/** Fields side by side, as many as fit. */
export function FieldRow({ children }: { children: ReactNode }): ReactNode {
  return <div className={styles.row}>{children}</div>;
}

/** The folder that a new step or schedule starts with. */
export function useFirstFolder(): string {
  return useMe().folders[0] ?? rootFolder;
}

export function PlaceFields({
  value: { folder, dir },
  onValue,
  children,
}: FieldsProps<Place> & { children?: ReactNode }): ReactNode {
  const folders = Array.from(new Set([rootFolder, ...useMe().folders, folder]), (id) => ({
    value: id,
    label: folderLabel(id),
  }));
  return (
    <FieldRow>
      <Field label="Folder">
        <Select options={folders} value={folder} onValue={(folder) => onValue({ folder, dir: undefined })} />
      </Field>
      <Field label="Directory">
        <Input mono placeholder="." value={dir ?? ""} onValue={(dir) => onValue({ dir: dir || undefined })} />
      </Field>
      {children}
    </FieldRow>
  );
}

export function JobFields({ value, onValue }: FieldsProps<JobTarget>): ReactNode {
  const listId = useId();
  const can = useCan();
  const jobs =
    useApi("GET /api/folder", { folder: value.folder, dir: useDebounced(value.dir) }).data?.jobs ?? [];
  const known = jobs.find(({ id }) => id === value.job);
  const named = known?.parameters.filter(({ kind }) => kind !== "rest");
  const parameters =
    value.job === "@ssh"
      ? "a host or tag:NAME, and on the next line the command"
      : named?.map(({ name, kind }) => (kind === "variable" ? `${name}=…` : name)).join(", ");
  // Kept as typed, since blank lines are no arguments and would vanish under the cursor.
  const [lines, setLines] = useState(value.args?.join("\n") ?? "");
  function setArguments(text: string): void {
    setLines(text);
    onValue({ args: text.split("\n").filter((line) => line.trim() !== "") });
  }

  return (
    <>
      <PlaceFields value={value} onValue={onValue}>
        <Field label="Job">
          <Input
            required
            list={listId}
            placeholder="Pick or type"
            value={value.job}
            onValue={(job) => onValue({ job })}
          />
          <datalist id={listId}>
            {jobs.map(({ id, description }) => (
              <option key={id} value={id} label={description} />
            ))}
            {can("hosts") && <option value="@ssh" label="A command on hosts" />}
          </datalist>
        </Field>
      </PlaceFields>
      <Field label="Arguments" hint={parameters && `It takes ${parameters}`}>
        <Textarea mono rows={1} placeholder="One on each line" value={lines} onValue={setArguments} />
      </Field>
    </>
  );
}

export function ScriptFields({ value, onValue }: FieldsProps<JobTarget>): ReactNode {
  return (
    <>
      <PlaceFields value={value} onValue={onValue} />
      <Field label="Command">
        <Textarea
          mono
          required
          rows={2}
          value={value.args?.[0] ?? ""}
          onValue={(command) => onValue({ args: [command] })}
        />
      </Field>
    </>
  );
}

/** Takes a workflow's ID or name, and gives its name. */
export function WorkflowField({ value, onValue }: { value: string; onValue(name: string): void }): ReactNode {
  const workflows = useWorkflowNames();
  const chosen = workflows.find(({ id, name }) => id === value || name === value);
  const options = [{ value: "", label: "Pick one" }, ...workflows.map(({ name }) => name)];
  return (
    <Field label="Workflow">
      <Select required options={options} value={chosen?.name ?? ""} onValue={onValue} />
    </Field>
  );
}
