import type { ReactNode } from "react";
import type { Host } from "#features/hosts/inventory.ts";
import { useAction } from "#web/api/hooks.ts";
import { navigate } from "#web/api/location.ts";
import { useCan } from "#web/api/me.ts";
import { FieldRow } from "#web/features/workflows/target-fields.tsx";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Field, Input } from "#web/ui/field.tsx";
import { useTraitFields, wordsOf } from "./trait-fields.tsx";

/** Changes `host`, or without one adds a host. */
export function HostDialog({ host, onClose }: { host?: Host; onClose(): void }): ReactNode {
  const isAdmin = useCan()("admin");
  const [traitFields, traits] = useTraitFields(host);
  const create = useAction("POST /api/hosts");
  const update = useAction("PATCH /api/hosts/:host");

  async function save(data: FormData): Promise<void> {
    const text = (name: string): string => String(data.get(name));
    const fields = {
      name: text("name"),
      address: text("address"),
      port: Number(text("port")),
      user: text("user"),
      ...traits,
      ...(isAdmin && { secrets: wordsOf(text("secrets")) }),
    };
    const saved = await (host
      ? update.mutateAsync({ host: host.id, ...fields })
      : create.mutateAsync(fields));
    if (!host) navigate(`/hosts/${saved.id}`);
  }

  return (
    <FormDialog
      title={host ? `Edit ${host.name}` : "Add a host"}
      description={host?.hostKey && "A new address or port has to have its host key confirmed again."}
      submitLabel={host ? "Save" : "Add"}
      onSubmit={save}
      onClose={onClose}
    >
      <Field label="Name">
        <Input name="name" required placeholder="web-1" defaultValue={host?.name} />
      </Field>
      <FieldRow>
        <Field label="Address">
          <Input name="address" mono required placeholder="10.0.0.5" defaultValue={host?.address} />
        </Field>
        <Field label="Port">
          <Input name="port" type="number" required min={1} max={65_535} defaultValue={host?.port ?? 22} />
        </Field>
        <Field label="User">
          <Input name="user" mono required placeholder="deploy" defaultValue={host?.user} />
        </Field>
      </FieldRow>
      {traitFields}
      {isAdmin && (
        <Field
          label="Secrets"
          hint="The names of those that commands there get from their folder. It gets no others."
        >
          <Input name="secrets" mono defaultValue={host?.secrets?.join(", ")} />
        </Field>
      )}
    </FormDialog>
  );
}
