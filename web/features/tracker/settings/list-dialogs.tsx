import { type ReactNode, useState } from "react";
import type { ListView } from "#features/tasks/operations/lists.ts";
import { api } from "#web/api/client.ts";
import { Field, Input, Select } from "#web/ui/field.tsx";
import { type Grouping, groupingLabel, groupingNames } from "../board/view.ts";
import { blankLook, FateDialog, LookDialog } from "./parts.tsx";

interface DialogProps {
  projectId: string;
  /** The lists that are not archived. */
  active: ListView[];
  onClose(): void;
}

const layouts = [
  { value: "board", label: "Board" },
  { value: "list", label: "List" },
] as const;

export function ListDialog({
  projectId,
  active,
  list,
  onClose,
}: DialogProps & { list?: ListView }): ReactNode {
  const blank = blankLook(active.length);
  const [look, setLook] = useState({ name: list?.name ?? blank.name, color: list?.color ?? blank.color });
  const [ref, setRef] = useState(list?.ref ?? "");
  const [defaultViewMode, setLayout] = useState(list?.defaultViewMode ?? "board");
  const [defaultBoardGroupBy, setGrouping] = useState(list?.defaultBoardGroupBy ?? "status");
  const fields = { projectId, ...look, ref: ref || undefined, defaultViewMode, defaultBoardGroupBy };
  const save = (): Promise<unknown> =>
    list
      ? api("PATCH /api/projects/:projectId/lists/:listId", { ...fields, listId: list.listId })
      : api("POST /api/projects/:projectId/lists", fields);
  return (
    <LookDialog noun="list" isNew={!list} look={look} onLook={setLook} onSubmit={save} onClose={onClose}>
      <Field label="Ref" hint="What agents and links call it. Left empty, it is made from the name.">
        <Input mono maxLength={20} value={ref} onValue={(typed) => setRef(typed.toUpperCase())} />
      </Field>
      <Field label="Opens as">
        <Select<typeof defaultViewMode> options={layouts} value={defaultViewMode} onValue={setLayout} />
      </Field>
      <Field label="Grouped by">
        <Select<Grouping>
          options={groupingNames.map((value) => ({ value, label: groupingLabel(value) }))}
          value={defaultBoardGroupBy}
          onValue={setGrouping}
        />
      </Field>
    </LookDialog>
  );
}

export function DeleteListDialog({
  projectId,
  active,
  list,
  onClose,
}: DialogProps & { list: ListView }): ReactNode {
  const fates = active
    .toSorted((a, b) => Number(b.isDefault) - Number(a.isDefault))
    .filter((other) => other !== list)
    .map(({ listId, name }) => ({ value: listId, label: name }));
  const remove = (moveTo: string): Promise<unknown> =>
    api("DELETE /api/projects/:projectId/lists/:listId", { projectId, listId: list.listId, moveTo });
  return (
    <FateDialog
      name={list.name}
      question="Its tasks move to"
      fates={fates}
      onDelete={remove}
      onClose={onClose}
    />
  );
}
