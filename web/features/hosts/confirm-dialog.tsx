import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { Host, HostKey } from "#features/hosts/inventory.ts";
import { type ApiError, api } from "#web/api/client.ts";
import { useAction } from "#web/api/hooks.ts";
import { Button } from "#web/ui/button.tsx";
import { CopyField } from "#web/ui/code.tsx";
import { Dialog } from "#web/ui/dialog.tsx";
import { Field, Select } from "#web/ui/field.tsx";
import { Form, SubmitButton } from "#web/ui/form.tsx";
import { Loaded, Notice } from "#web/ui/states.tsx";
import { loginLine } from "./inventory.ts";

interface Props {
  host: Host;
  onClose(): void;
}

export function ConfirmDialog({ host, onClose }: Props): ReactNode {
  const scan = useQuery<{ hostKeys: HostKey[] }, ApiError>({
    queryKey: ["host keys", host.id],
    queryFn: () => api("POST /api/hosts/:host/scan", { host: host.id }),
    // Asked once for each opening, so the fingerprint cannot change while it is being compared.
    staleTime: "static",
    gcTime: 0,
  });
  return (
    <Dialog
      title={`Confirm the host key of ${host.name}`}
      description={`From then on, ${loginLine(host)} is trusted only while it shows this key.`}
      sticky
      onClose={onClose}
    >
      <Loaded query={scan}>
        {({ hostKeys }) => <Choice host={host} keys={hostKeys} onClose={onClose} />}
      </Loaded>
    </Dialog>
  );
}

function Choice({ host, keys, onClose }: Props & { keys: HostKey[] }): ReactNode {
  const pin = useAction("PUT /api/hosts/:host/host-key", { done: "Confirmed the host key" });
  const check = useAction("POST /api/hosts/:host/check");
  const pinned = keys.find(({ fingerprint }) => fingerprint === host.hostKey?.fingerprint);
  const [{ type, fingerprint }, setKey] = useState(pinned ?? (keys[0] as HostKey));
  const file = `/etc/ssh/ssh_host_${/ed25519|ecdsa|rsa/.exec(type)?.[0]}_key.pub`;

  async function confirm(): Promise<void> {
    await pin.mutateAsync({ host: host.id, fingerprint });
    if (host.key) check.mutate({ host: host.id });
    onClose();
  }

  const isChanged = host.hostKey !== null && !pinned;
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <SubmitButton variant={isChanged ? "danger" : "primary"}>They match</SubmitButton>
    </>
  );
  return (
    <Form onSubmit={confirm} actions={actions}>
      {isChanged && (
        <Notice tone="warning" title="This is not the key that was confirmed">
          The machine has been reinstalled, or another one answers in its place.
        </Notice>
      )}
      {keys.length > 1 && (
        <Field label="Kind of key">
          <Select
            options={keys.map((key) => key.type)}
            value={type}
            onValue={(picked) => setKey(keys.find((key) => key.type === picked) as HostKey)}
          />
        </Field>
      )}
      <CopyField label="The fingerprint that it shows" value={fingerprint} />
      <CopyField
        label="Compare it with what this prints on the host"
        value={`ssh-keygen -lf ${file}`}
        hint="Use its console, or a connection that you trust already."
      />
    </Form>
  );
}
