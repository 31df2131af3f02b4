import { type ReactNode, useState } from "react";
import type { Endpoint } from "#features/hosts/editor.ts";
import type { Imported } from "#features/hosts/importer.ts";
import { useAction } from "#web/api/hooks.ts";
import { Button } from "#web/ui/button.tsx";
import { Code } from "#web/ui/code.tsx";
import { Dialog } from "#web/ui/dialog.tsx";
import { Checkbox, Field, Input, Textarea } from "#web/ui/field.tsx";
import { ReadFileButton } from "#web/ui/file-button.tsx";
import { Form, SubmitButton } from "#web/ui/form.tsx";
import { count } from "#web/ui/format.ts";
import { Text } from "#web/ui/layout.tsx";
import { EmptyState, Notice } from "#web/ui/states.tsx";
import { type Column, Table } from "#web/ui/table.tsx";
import { toast } from "#web/ui/toast.tsx";
import { loginLine } from "./inventory.ts";
import { useTraitFields } from "./trait-fields.tsx";

/** Two steps: the file and what its hosts have in common, then which of them to add. */
export function ImportDialog({ onClose }: { onClose(): void }): ReactNode {
  const send = useAction("POST /api/inventory/import");
  const [text, setText] = useState("");
  const [user, setUser] = useState("");
  const [traitFields, traits] = useTraitFields();
  const [found, setFound] = useState<Imported>();
  const [except, setExcept] = useState<string[]>([]);
  const request = { text, user: user || undefined, ...traits };

  async function preview(): Promise<void> {
    setFound(await send.mutateAsync({ ...request, preview: true }));
    setExcept([]);
  }

  async function store(): Promise<void> {
    const { hosts } = await send.mutateAsync({ ...request, except });
    toast(`Added ${count(hosts.length, "host")}. An admin now confirms the host key of each.`);
    onClose();
  }

  const columns: Array<Column<Endpoint>> = [
    {
      header: "Host",
      cell: ({ name }) => (
        <Checkbox
          label={name}
          checked={!except.includes(name)}
          onValue={(wanted) =>
            setExcept(wanted ? except.filter((other) => other !== name) : [...except, name])
          }
        />
      ),
    },
    { header: "Reached as", cell: (host) => <Text mono>{loginLine(host)}</Text> },
  ];
  const chosen = (found?.hosts.length ?? 0) - except.length;

  return (
    <Dialog title="Import an ssh config" sticky onClose={onClose}>
      {found ? (
        <Form
          key="choose"
          onSubmit={store}
          actions={
            <>
              <Button onClick={() => setFound(undefined)}>Back</Button>
              <SubmitButton disabledReason={chosen === 0 && "No host is chosen"}>
                Add {count(chosen, "host")}
              </SubmitButton>
            </>
          }
        >
          <Table
            label="Hosts in the file"
            columns={columns}
            rows={found.hosts}
            rowKey={({ name }) => name}
            empty={
              <EmptyState title="No new hosts">
                Each needs a Host line with a name that is no pattern.
              </EmptyState>
            }
          />
          {found.skipped.length > 0 && (
            <Notice title="Left out">
              <ul>
                {found.skipped.map(({ line, what, why }) => (
                  <li key={`${line} ${what}`}>
                    Line {line}, <Code>{what}</Code>: {why}.
                  </li>
                ))}
              </ul>
            </Notice>
          )}
        </Form>
      ) : (
        <Form onSubmit={preview} actions={<SubmitButton>Continue</SubmitButton>}>
          <Field label="Contents" hint="As in ~/.ssh/config. It is only read: nothing in it is run.">
            <Textarea mono required rows={6} value={text} onValue={setText} />
          </Field>
          <ReadFileButton onText={setText} />
          <Field label="User" hint="For the hosts that name none.">
            <Input mono value={user} onValue={setUser} />
          </Field>
          {traitFields}
        </Form>
      )}
    </Dialog>
  );
}
