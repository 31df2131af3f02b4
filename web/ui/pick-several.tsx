import { X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "./button.tsx";
import { Field, Select } from "./field.tsx";
import { Inline } from "./layout.tsx";

interface PickSeveralProps {
  label: string;
  hint?: string;
  /** What the closed list says. */
  prompt: string;
  options: readonly string[];
  labelOf?(option: string): string;
  disabled?: boolean;
  value: string[];
  onValue(picked: string[]): void;
}

/** A list to pick from, and below it what was picked. */
export function PickSeveral({
  label,
  hint,
  prompt,
  options,
  labelOf = String,
  disabled,
  value,
  onValue,
}: PickSeveralProps): ReactNode {
  const left = options.filter((option) => !value.includes(option));
  return (
    <>
      <Field label={label} hint={hint}>
        <Select
          options={[
            { value: "", label: prompt },
            ...left.map((option) => ({ value: option, label: labelOf(option) })),
          ]}
          value=""
          disabled={disabled}
          onValue={(option) => onValue([...value, option])}
        />
      </Field>
      {!disabled && value.length > 0 && (
        <Inline wrap gap={6}>
          {value.map((option) => (
            <Button
              key={option}
              size="sm"
              aria-label={`Remove ${labelOf(option)}`}
              onClick={() => onValue(value.filter((other) => other !== option))}
            >
              {labelOf(option)}
              <X />
            </Button>
          ))}
        </Inline>
      )}
    </>
  );
}
