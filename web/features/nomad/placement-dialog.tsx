import { type ReactNode, useState } from "react";
import type { Placement } from "#features/nomad/placements.ts";
import { useAction, useApi } from "#web/api/hooks.ts";
import { useMe } from "#web/api/me.ts";
import { folderLabel, rootFolder } from "#web/features/folders/paths.ts";
import { FieldRow, useFirstFolder } from "#web/features/workflows/target-fields.tsx";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Field, Input, Select, Textarea } from "#web/ui/field.tsx";
import { subjectLabel } from "./describe.ts";

const drivers = [
  { value: "docker", label: "Nomad, in a container (docker)" },
  { value: "exec", label: "Nomad, isolated (exec)" },
  { value: "raw_exec", label: "Nomad, with no isolation (raw_exec)" },
  { value: "local", label: "This machine" },
] as const;

/** Adds a placement, or changes `placement`. */
export function PlacementDialog({
  placement,
  onClose,
}: {
  placement?: Placement;
  onClose(): void;
}): ReactNode {
  const save = useAction("PUT /api/placements", { done: "Saved. It applies to the next run." });
  const first = useFirstFolder();
  const [folder, setFolder] = useState(placement?.folder ?? first);
  const [job, setJob] = useState(placement?.job ?? "");
  const [driver, setDriver] = useState<Placement["driver"]>(placement?.driver ?? "docker");
  const folders = Array.from(new Set([rootFolder, ...useMe().folders]), (value) => ({
    value,
    label: folderLabel(value),
  }));
  const jobs = useApi("GET /api/folder", { folder }, { enabled: !placement }).data?.jobs ?? [];
  const needs = placement?.driver === "local" ? undefined : placement;

  function submit(form: FormData): Promise<unknown> {
    const text = (name: string): string | undefined => String(form.get(name) ?? "").trim() || undefined;
    return save.mutateAsync({
      folder,
      job: job || undefined,
      driver,
      image: text("image"),
      cpu: Number(text("cpu")) || undefined,
      memory: Number(text("memory")) || undefined,
      nodePool: text("nodePool"),
      constraints: text("constraints")?.split("\n"),
    });
  }

  return (
    <FormDialog
      title={placement ? subjectLabel(placement) : "New placement"}
      submitLabel="Save"
      onSubmit={submit}
      onClose={onClose}
    >
      {!placement && (
        <FieldRow>
          <Field label="Folder">
            <Select
              options={folders}
              value={folder}
              onValue={(chosen) => {
                setFolder(chosen);
                setJob("");
              }}
            />
          </Field>
          <Field label="Job">
            <Select
              options={[{ value: "", label: "All, here and below" }, ...jobs.map(({ id }) => id)]}
              value={job}
              onValue={setJob}
            />
          </Field>
        </FieldRow>
      )}
      <Field
        label="Runs on"
        hint={driver === "raw_exec" && "The job has the powers of Nomad's agent on the node, often root's."}
      >
        <Select options={drivers} value={driver} onValue={(chosen) => setDriver(chosen)} />
      </Field>
      {driver === "docker" && (
        <Field label="Image" hint="It needs sh, git and tar, and the job's own tools.">
          <Input mono required name="image" placeholder="node:26" defaultValue={needs?.image} />
        </Field>
      )}
      {driver !== "local" && (
        <>
          <FieldRow>
            <Field label="CPU (MHz)">
              <Input type="number" name="cpu" required min={1} defaultValue={needs?.cpu ?? 500} />
            </Field>
            <Field label="Memory (MiB)">
              <Input type="number" name="memory" required min={10} defaultValue={needs?.memory ?? 512} />
            </Field>
            <Field label="Node pool">
              <Input name="nodePool" placeholder="default" defaultValue={needs?.nodePool} />
            </Field>
          </FieldRow>
          <Field label="Constraints" hint="One a line.">
            <Textarea
              mono
              name="constraints"
              rows={2}
              placeholder="node.class = ci"
              defaultValue={needs?.constraints.join("\n")}
            />
          </Field>
        </>
      )}
    </FormDialog>
  );
}
