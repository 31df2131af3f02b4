import { type ReactNode, useState } from "react";
import type { SshKey } from "#features/keys/keys.ts";
import { useAction } from "#web/api/hooks.ts";
import { useMe } from "#web/api/me.ts";
import { folderLabel } from "#web/features/folders/paths.ts";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Checkbox, Field, Input, Textarea } from "#web/ui/field.tsx";
import { ReadFileButton } from "#web/ui/file-button.tsx";
import { PickSeveral } from "#web/ui/pick-several.tsx";

type Grants = Pick<SshKey, "allFolders" | "folders">;

export function NewKeyDialog({ imports, onClose }: { imports: boolean; onClose(): void }): ReactNode {
  const create = useAction("POST /api/keys", {
    done: "Key added. Give its public half to the servers that it opens.",
  });
  const [name, setName] = useState("");
  const [privateKey, setPrivateKey] = useState("");
  const [grants, setGrants] = useState<Grants>({ allFolders: false, folders: [] });
  return (
    <FormDialog
      title={imports ? "Import a key" : "Generate a key"}
      description={
        imports
          ? "It is encrypted, and never shown again."
          : "An Ed25519 key whose private half never leaves the server."
      }
      submitLabel={imports ? "Import" : "Generate"}
      onSubmit={() => create.mutateAsync({ name: name.trim(), ...grants, ...(imports && { privateKey }) })}
      onClose={onClose}
    >
      <Field label="Name">
        <Input required value={name} onValue={setName} placeholder="deploy" />
      </Field>
      {imports && (
        <>
          <Field label="Private key" hint="In OpenSSH or PEM format, without a passphrase.">
            <Textarea mono required rows={5} autoComplete="off" value={privateKey} onValue={setPrivateKey} />
          </Field>
          <ReadFileButton onText={setPrivateKey} />
        </>
      )}
      <GrantFields grants={grants} onChange={setGrants} />
    </FormDialog>
  );
}

export function GrantDialog({
  sshKey: { id, name, allFolders, folders },
  onClose,
}: {
  sshKey: SshKey;
  onClose(): void;
}): ReactNode {
  const update = useAction("PATCH /api/keys/:id");
  const [grants, setGrants] = useState<Grants>({ allFolders, folders });
  return (
    <FormDialog
      title={`Folders of ${name}`}
      submitLabel="Save"
      onSubmit={() => update.mutateAsync({ id, ...grants })}
      onClose={onClose}
    >
      <GrantFields grants={grants} onChange={setGrants} />
    </FormDialog>
  );
}

function GrantFields({ grants, onChange }: { grants: Grants; onChange(grants: Grants): void }): ReactNode {
  const { allFolders, folders } = grants;
  return (
    <>
      <PickSeveral
        label="Grant to a folder"
        hint="Whoever can run a job there, or below it, can use the key."
        prompt="Choose a folder"
        options={useMe().folders}
        labelOf={folderLabel}
        disabled={allFolders}
        value={folders}
        onValue={(folders) => onChange({ allFolders, folders })}
      />
      <Checkbox
        label="Grant to all folders"
        checked={allFolders}
        onValue={(allFolders) => onChange({ allFolders, folders })}
      />
    </>
  );
}
