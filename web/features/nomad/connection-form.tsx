import type { ReactNode } from "react";
import { useState } from "react";
import type { NomadSettingsView } from "#features/nomad/settings.ts";
import { useAction } from "#web/api/hooks.ts";
import { FieldRow } from "#web/features/workflows/target-fields.tsx";
import { Field, Input, Textarea } from "#web/ui/field.tsx";
import { Form, SubmitButton } from "#web/ui/form.tsx";
import { Card } from "#web/ui/layout.tsx";

const kept = "Stored. Leave empty to keep it.";
const pem = { mono: true, rows: 2, style: { maxHeight: 80 } };

export function ConnectionForm({ saved }: { saved: NomadSettingsView }): ReactNode {
  const update = useAction("PATCH /api/nomad", { done: "Saved" });
  const [address, setAddress] = useState(saved.address ?? "");
  const [token, setToken] = useState("");
  const [clientKey, setClientKey] = useState("");
  const isSame = address === saved.address;

  async function submit(form: FormData): Promise<void> {
    const text = (name: string): string | null => String(form.get(name) ?? "").trim() || null;
    const stored = await update.mutateAsync({
      address: address.trim() || null,
      token: token || undefined,
      namespace: text("namespace") ?? "default",
      region: text("region"),
      runsAtOnce: Number(text("runsAtOnce")),
      caCertificate: text("caCertificate"),
      clientCertificate: text("clientCertificate"),
      clientKey: clientKey || undefined,
    });
    setAddress(stored.address ?? "");
    setToken("");
    setClientKey("");
  }

  return (
    <Card padded>
      <Form onSubmit={submit} actions={<SubmitButton>Save</SubmitButton>}>
        <Field label="Address">
          <Input
            mono
            type="url"
            placeholder="https://nomad.example.com:4646"
            value={address}
            onValue={setAddress}
          />
        </Field>
        <Field
          label="Token"
          hint="It needs submit-job, read-job and alloc-exec, and for raw_exec also alloc-node-exec. The list of nodes needs node:read."
        >
          <Input
            type="password"
            placeholder={saved.hasToken && isSame ? kept : ""}
            value={token}
            onValue={setToken}
          />
        </Field>
        <FieldRow>
          <Field label="Namespace">
            <Input name="namespace" defaultValue={saved.namespace} />
          </Field>
          <Field label="Region">
            <Input name="region" placeholder="The server's own" defaultValue={saved.region ?? ""} />
          </Field>
          <Field label="Runs at once">
            <Input
              name="runsAtOnce"
              type="number"
              required
              min={1}
              max={1000}
              defaultValue={saved.runsAtOnce}
            />
          </Field>
        </FieldRow>
        {/^https:/i.test(address) && (
          <>
            <Field label="CA certificate" hint="PEM. Without one, the usual authorities are trusted.">
              <Textarea {...pem} name="caCertificate" defaultValue={saved.caCertificate ?? ""} />
            </Field>
            <Field label="Client certificate" hint="For a cluster that verifies its HTTPS clients.">
              <Textarea {...pem} name="clientCertificate" defaultValue={saved.clientCertificate ?? ""} />
            </Field>
            <Field label="Client key">
              <Textarea
                {...pem}
                placeholder={saved.hasClientKey && isSame ? kept : ""}
                value={clientKey}
                onValue={setClientKey}
              />
            </Field>
          </>
        )}
      </Form>
    </Card>
  );
}
