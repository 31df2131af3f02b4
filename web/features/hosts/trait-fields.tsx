import { type ReactNode, useState } from "react";
import type { Host } from "#features/hosts/inventory.ts";
import { Field, Input, Select } from "#web/ui/field.tsx";
import { useInventory } from "./inventory.ts";

export const wordsOf = (text: string): string[] => text.split(/[\s,]+/).filter(Boolean);

/** The fields that a host and an import share, and their values. A new host starts with the first key. */
export function useTraitFields(
  host?: Host,
): [fields: ReactNode, traits: { key: string | null; tags: string[] }] {
  const keys = useInventory()?.keys ?? [];
  const [key = keys[0]?.id ?? "", setKey] = useState(host && (host.key?.id ?? ""));
  const [tags, setTags] = useState(host?.tags.join(", ") ?? "");
  const options = [
    ...keys.map(({ id, name }) => ({ value: id, label: name })),
    { value: "", label: "None yet" },
  ];
  const fields = (
    <>
      <Field
        label="SSH key"
        hint="One of Settings, SSH keys. Its public half goes in the user's authorized_keys."
      >
        <Select options={options} value={key} onValue={setKey} />
      </Field>
      <Field label="Tags" hint="A command can run on every host with a tag.">
        <Input placeholder="web, production" value={tags} onValue={setTags} />
      </Field>
    </>
  );
  return [fields, { key: key || null, tags: wordsOf(tags) }];
}
