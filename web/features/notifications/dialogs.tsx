import { type ReactNode, useState } from "react";
import type { Endpoint } from "#features/notifications/formats.ts";
import type { Receiver } from "#features/notifications/receivers.ts";
import type { NoticedEvent, ReceiverKind } from "#features/notifications/tables.ts";
import { useAction, useApi } from "#web/api/hooks.ts";
import { useMe } from "#web/api/me.ts";
import { folderLabel, rootFolder } from "#web/features/folders/paths.ts";
import { FieldRow } from "#web/features/workflows/target-fields.tsx";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Checkbox, Field, Input, Select } from "#web/ui/field.tsx";
import { Inline } from "#web/ui/layout.tsx";
import { PickSeveral } from "#web/ui/pick-several.tsx";
import { eventLabels, kindLabels } from "./labels.tsx";

type Settings = Pick<Receiver, "name" | "events" | "folders" | "users" | "quotes">;

const usual: Settings = {
  name: "",
  events: ["failure", "recovery", "approval"],
  folders: [],
  users: [],
  quotes: false,
};

const kinds = Object.entries(kindLabels).map(([value, label]) => ({ value: value as ReceiverKind, label }));

export function ReceiverDialog({ receiver, onClose }: { receiver?: Receiver; onClose(): void }): ReactNode {
  const [{ name, events, folders, users, quotes }, setSettings] = useState<Settings>(receiver ?? usual);
  const settings = { name, events, folders, users, quotes };
  const change = (changes: Partial<Settings>): void => setSettings({ ...settings, ...changes });
  const [kind, setKind] = useState<ReceiverKind>("slack");
  const [endpoint, setEndpoint] = useState<Endpoint>({ address: "" });
  const create = useAction("POST /api/receivers", { done: "Added. Send a test to see that it works." });
  const update = useAction("PATCH /api/receivers/:id");
  const allFolders = [...new Set([rootFolder, ...useMe().folders])];
  const names = useApi("GET /api/user-directory", {}).data?.users.map((user) => user.name) ?? [];

  function save(): Promise<unknown> {
    if (events.length === 0) throw new Error("tick at least one thing to hear of");
    return receiver
      ? update.mutateAsync({ id: receiver.id, ...settings })
      : create.mutateAsync({ kind, ...endpoint, ...settings });
  }

  function pickKind(picked: ReceiverKind): void {
    setKind(picked);
    setEndpoint({ address: endpoint.address });
  }

  return (
    <FormDialog
      title={receiver ? "Edit the receiver" : "Add a receiver"}
      submitLabel={receiver ? "Save" : "Add"}
      onSubmit={save}
      onClose={onClose}
    >
      <FieldRow>
        <Field label="Name">
          <Input required placeholder="#deploys" value={name} onValue={(name) => change({ name })} />
        </Field>
        {!receiver && (
          <Field label="Kind">
            <Select<ReceiverKind> options={kinds} value={kind} onValue={pickKind} />
          </Field>
        )}
      </FieldRow>
      {!receiver && <EndpointFields kind={kind} value={endpoint} onValue={setEndpoint} />}
      <Inline wrap gap={16} role="group" aria-label="Hears of">
        {(Object.keys(eventLabels) as NoticedEvent[]).map((event) => (
          <Checkbox
            key={event}
            label={eventLabels[event]}
            checked={events.includes(event)}
            onValue={(on) =>
              change({ events: on ? [...events, event] : events.filter((other) => other !== event) })
            }
          />
        ))}
      </Inline>
      {events.some((event) => event !== "mention") && (
        <PickSeveral
          label="Runs in"
          prompt={folders.length > 0 ? "Add a folder" : "Every folder"}
          options={allFolders}
          labelOf={folderLabel}
          value={folders}
          onValue={(folders) => change({ folders })}
        />
      )}
      {events.includes("mention") && (
        <>
          <PickSeveral
            label="Mentions of"
            prompt={users.length > 0 ? "Add a user" : "Everyone"}
            options={names}
            value={users}
            onValue={(users) => change({ users })}
          />
          <Checkbox
            label="Quote what was written"
            hint="Whoever reads there then sees lines from projects that are closed to them."
            checked={quotes}
            onValue={(quotes) => change({ quotes })}
          />
        </>
      )}
    </FormDialog>
  );
}

export function AddressDialog({
  receiver: { id, kind },
  onClose,
}: {
  receiver: Receiver;
  onClose(): void;
}): ReactNode {
  const [endpoint, setEndpoint] = useState<Endpoint>({ address: "" });
  const replace = useAction("PUT /api/receivers/:id/address", { done: "Replaced the address" });
  return (
    <FormDialog
      title="Replace the address"
      description={kind !== "slack" && "What you leave empty is removed."}
      submitLabel="Replace"
      onSubmit={() => replace.mutateAsync({ id, ...endpoint })}
      onClose={onClose}
    >
      <EndpointFields kind={kind} value={endpoint} onValue={setEndpoint} />
    </FormDialog>
  );
}

const examples: Record<ReceiverKind, string> = {
  slack: "https://hooks.slack.com/services/…",
  ntfy: "https://ntfy.sh/TOPIC",
  webhook: "https://…",
};

interface EndpointFieldsProps {
  kind: ReceiverKind;
  value: Endpoint;
  onValue(endpoint: Endpoint): void;
}

function EndpointFields({ kind, value, onValue }: EndpointFieldsProps): ReactNode {
  const hidden = (field: "token" | "secret"): ReactNode => (
    <Input
      mono
      type="password"
      autoComplete="new-password"
      value={value[field] ?? ""}
      onValue={(text) => onValue({ ...value, [field]: text || undefined })}
    />
  );
  return (
    <>
      <Field label="Address" hint="It is encrypted, and never shown again.">
        <Input
          mono
          required
          placeholder={examples[kind]}
          value={value.address}
          onValue={(address) => onValue({ ...value, address })}
        />
      </Field>
      {kind !== "slack" && (
        <FieldRow>
          <Field label="Token" hint="If it takes one; sent as a bearer token.">
            {hidden("token")}
          </Field>
          {kind === "webhook" && (
            <Field label="Signing secret" hint="If it checks Standard Webhooks.">
              {hidden("secret")}
            </Field>
          )}
        </FieldRow>
      )}
    </>
  );
}
