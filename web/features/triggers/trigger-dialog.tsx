import { type ReactNode, useState } from "react";
import type { Sender } from "#features/triggers/tables.ts";
import type { Trigger } from "#features/triggers/views.ts";
import { useAction } from "#web/api/hooks.ts";
import { useMe } from "#web/api/me.ts";
import { folderLabel, pathOf, rootFolder } from "#web/features/folders/paths.ts";
import { runsAsYou, useTarget } from "#web/features/schedules/use-target.tsx";
import { FieldRow } from "#web/features/workflows/target-fields.tsx";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Checkbox, Field, Input, Select } from "#web/ui/field.tsx";
import { showSecret } from "./secret-dialog.tsx";
import { senders } from "./senders.ts";

interface TriggerDialogProps {
  /** A saved trigger to change, or with no `id` what a new one starts from. */
  trigger: Partial<Trigger>;
  onClose(): void;
}

const senderOptions = Object.entries(senders).map(([value, { label }]) => ({
  value: value as Sender,
  label,
}));

const usualEvent = (sender: Sender): string => (sender === "generic" ? "*" : "push");

const listOf = (text: string): string[] => text.split(",").flatMap((part) => part.trim() || []);

export function TriggerDialog({ trigger, onClose }: TriggerDialogProps): ReactNode {
  const { id } = trigger;
  const target = useTarget(trigger);
  const [sender, setSender] = useState(trigger.sender ?? "github");
  const savedEvents = trigger.events?.join(", ") ?? "";
  // Left empty, they follow the sender.
  const [events, setEvents] = useState(savedEvents === usualEvent(sender) ? "" : savedEvents);
  const [branches, setBranches] = useState(trigger.branches?.join(", ") ?? "");
  const [tags, setTags] = useState(trigger.tags?.join(", ") ?? "");
  const [forks, setForks] = useState(trigger.forks ?? false);
  const [pull, setPull] = useState(trigger.pull ?? "");
  const create = useAction("POST /api/triggers");
  const update = useAction("PATCH /api/triggers/:id");
  const isForge = sender !== "generic";
  const { folder, dir } = target.value;
  const checkouts = new Set([rootFolder, ...useMe().folders, trigger.pull ?? rootFolder]);

  async function save(): Promise<void> {
    const fields = {
      ...target.value,
      sender,
      events: listOf(events.trim() || usualEvent(sender)),
      branches: listOf(branches),
      tags: listOf(tags),
      forks,
      pull: (pull && folder ? pathOf({ folder, dir }) : pull) || null,
    };
    if (id) await update.mutateAsync({ id, ...fields });
    else showSecret(await create.mutateAsync(fields));
  }

  return (
    <FormDialog
      title={id ? "Edit the trigger" : "New trigger"}
      description={runsAsYou}
      submitLabel={id ? "Save" : "Create"}
      onSubmit={save}
      onClose={onClose}
    >
      {target.fields}
      {folder ? (
        <Checkbox
          label="Pull first"
          hint="Fast-forwards the folder's checkout. If it cannot, nothing runs."
          checked={pull !== ""}
          onValue={(on) => setPull(on ? folder : "")}
        />
      ) : (
        <Field label="Pull first" hint="Fast-forwards this folder's checkout. If it cannot, nothing runs.">
          <Select
            options={[
              { value: "", label: "Nothing" },
              ...Array.from(checkouts, (value) => ({ value, label: folderLabel(value) })),
            ]}
            value={pull}
            onValue={setPull}
          />
        </Field>
      )}
      <Field label="Sender">
        <Select<Sender> options={senderOptions} value={sender} onValue={setSender} />
      </Field>
      <Field
        label="Events"
        hint={
          isForge
            ? "With commas: push, tag, pull_request.opened, release.published"
            : "With commas; an event is the payload's type."
        }
      >
        <Input mono placeholder={usualEvent(sender)} value={events} onValue={setEvents} />
      </Field>
      <FieldRow>
        <Field label="Branches">
          <Input
            mono
            placeholder={isForge ? "The default branch" : "All"}
            value={branches}
            onValue={setBranches}
          />
        </Field>
        <Field label="Tags">
          <Input mono placeholder="All, or such as v*" value={tags} onValue={setTags} />
        </Field>
      </FieldRow>
      {isForge && (
        <Checkbox
          label="Take pull requests from forks"
          hint="Whoever can open one can then start it."
          checked={forks}
          onValue={setForks}
        />
      )}
    </FormDialog>
  );
}
