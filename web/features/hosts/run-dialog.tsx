import { type ReactNode, useState } from "react";
import { useApiAll } from "#web/api/hooks.ts";
import { useMe } from "#web/api/me.ts";
import { folderLabel, rootFolder } from "#web/features/folders/paths.ts";
import { startRun } from "#web/features/runs/start.tsx";
import { FieldRow, useFirstFolder } from "#web/features/workflows/target-fields.tsx";
import { Button } from "#web/ui/button.tsx";
import { Dialog } from "#web/ui/dialog.tsx";
import { Field, Select, Textarea } from "#web/ui/field.tsx";
import { Form, SubmitButton } from "#web/ui/form.tsx";
import { count } from "#web/ui/format.ts";
import { Text } from "#web/ui/layout.tsx";
import { Notice } from "#web/ui/states.tsx";

const namesShown = 12;

/** `target` is a host's name, or `tag:NAME`. */
export function RunDialog({ target: first = "", onClose }: { target?: string; onClose(): void }): ReactNode {
  const inventory = useApiAll("GET /api/hosts", { limit: 200 }, "hosts").data;
  const hosts = inventory?.hosts ?? [];
  const [target, setTarget] = useState(first);
  const [command, setCommand] = useState("");
  const reached = hosts.filter(
    ({ name, tags }) => name === target || tags.some((tag) => `tag:${tag}` === target),
  );
  const firstFolder = useFirstFolder();
  const [folder = reached.find(({ key }) => key?.folder)?.key?.folder ?? firstFolder, setFolder] =
    useState<string>();

  const tags = [...new Set(hosts.flatMap((host) => host.tags))].sort();
  const targets = [
    { value: "", label: "Pick a host or a tag" },
    ...tags.map((tag) => ({ value: `tag:${tag}`, label: `All with the tag ${tag}` })),
    ...hosts.map(({ name }) => name),
  ];
  const folders = Array.from(new Set([rootFolder, ...useMe().folders, folder]), (value) => ({
    value,
    label: folderLabel(value),
  }));
  const unready = reached.filter(({ hostKey, key }) => !hostKey || !key);
  const actions = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <SubmitButton disabledReason={!inventory && "The hosts have not loaded yet"}>
        {reached.length > 1 ? `Run on ${count(reached.length, "host")}` : "Run"}
      </SubmitButton>
    </>
  );

  return (
    <Dialog title="Run a command" sticky onClose={onClose}>
      <Form
        onSubmit={() => startRun({ folder, job: "@ssh", args: [target, command] }, onClose)}
        actions={actions}
      >
        <Field label="Command" hint="A line for sh, which starts in the user's home directory.">
          <Textarea mono required rows={3} placeholder="df -h /" value={command} onValue={setCommand} />
        </Field>
        <FieldRow>
          <Field label="On">
            <Select required options={targets} value={target} onValue={setTarget} />
          </Field>
          <Field label="From the folder">
            <Select options={folders} value={folder} onValue={setFolder} />
          </Field>
        </FieldRow>
        <Text muted>
          {reached.length > 1 && `It runs on ${namesOf(reached)}. `}
          The folder's SSH keys and rules apply, and whoever sees the folder sees the output.
        </Text>
        {unready.length > 0 && (
          <Notice tone="warning">
            It cannot run on {namesOf(unready)}: a host needs an SSH key and a confirmed host key.
          </Notice>
        )}
      </Form>
    </Dialog>
  );
}

function namesOf(hosts: Array<{ name: string }>): string {
  const names = hosts.slice(0, namesShown).map(({ name }) => name);
  return names.join(", ") + (hosts.length > namesShown ? ` and ${hosts.length - namesShown} more` : "");
}
