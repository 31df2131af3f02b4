import { ArrowDown, ArrowUp } from "lucide-react";
import { type ReactNode, useState } from "react";
import { IconButton } from "#web/ui/button.tsx";
import { ColorPicker, palette } from "#web/ui/color-picker.tsx";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Field, Input, Select } from "#web/ui/field.tsx";
import { Inline } from "#web/ui/layout.tsx";
import { useRoleRefusal } from "../frame/project.ts";

/** What the settings of lists, labels and types share. */

export interface Look {
  name: string;
  color: string;
}

const colors = Object.values(palette).toReversed();

/** For the nth of its kind, so that neighbours differ. */
export const blankLook = (nth: number): Look => ({ name: "", color: colors[nth % colors.length] as string });

interface LookDialogProps {
  noun: string;
  isNew: boolean;
  look: Look;
  /** Further fields. */
  children?: ReactNode;
  onLook(look: Look): void;
  onSubmit(): Promise<unknown>;
  onClose(): void;
}

export function LookDialog({
  noun,
  isNew,
  look: { name, color },
  children,
  onLook,
  ...props
}: LookDialogProps): ReactNode {
  return (
    <FormDialog title={isNew ? `New ${noun}` : `Edit the ${noun}`} size="sm" submitLabel="Save" {...props}>
      <Field label="Name">
        <Input required value={name} onValue={(typed) => onLook({ name: typed, color })} />
      </Field>
      <ColorPicker value={color} onValue={(picked) => onLook({ name, color: picked })} />
      {children}
    </FormDialog>
  );
}

interface FateDialogProps {
  name: string;
  question: string;
  /** What may become of its tasks; the first is preset. */
  fates: Array<{ value: string; label: string }>;
  onDelete(fate: string): Promise<unknown>;
  onClose(): void;
}

/** Deletes something that tasks have. */
export function FateDialog({ name, question, fates, onDelete, onClose }: FateDialogProps): ReactNode {
  const [fate, setFate] = useState(fates[0]?.value ?? "");
  return (
    <FormDialog
      title={`Delete ${name}?`}
      size="sm"
      danger
      submitLabel="Delete"
      onSubmit={() => onDelete(fate)}
      onClose={onClose}
    >
      <Field label={question}>
        <Select options={fates} value={fate} onValue={setFate} />
      </Field>
    </FormDialog>
  );
}

interface OrderButtonsProps {
  name: string;
  position: number;
  count: number;
  onMove(position: number): void;
}

export function OrderButtons({ name, position, count, onMove }: OrderButtonsProps): ReactNode {
  const refusal = useRoleRefusal("admin");
  return (
    <Inline gap={0}>
      <IconButton
        size="sm"
        icon={ArrowUp}
        label={`Move ${name} up`}
        disabledReason={refusal ?? (position === 0 && "It is first")}
        onClick={() => onMove(position - 1)}
      />
      <IconButton
        size="sm"
        icon={ArrowDown}
        label={`Move ${name} down`}
        disabledReason={refusal ?? (position === count - 1 && "It is last")}
        onClick={() => onMove(position + 1)}
      />
    </Inline>
  );
}
