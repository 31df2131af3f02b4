import { type ReactNode, useState } from "react";
import type { TargetFields } from "#features/schedules/targets.ts";
import { useCan } from "#web/api/me.ts";
import {
  JobFields,
  type JobTarget,
  ScriptFields,
  useFirstFolder,
  WorkflowField,
} from "#web/features/workflows/target-fields.tsx";
import { Field, Select, Textarea } from "#web/ui/field.tsx";

export const runsAsYou = "It will run as you, with your rights at the time.";

/** The part of a form that says what a schedule or a trigger runs, and what it says so far. */
export function useTarget(first: TargetFields) {
  const can = useCan();
  const firstFolder = useFirstFolder();
  const { folder = firstFolder, dir, job = "", args = [] } = first;
  const [kind, setKind] = useState(first.workflow ? "workflow" : job === "@script" ? "script" : "job");
  const [target, setTarget] = useState<JobTarget>({ folder, dir: dir ?? undefined, job, args: [...args] });
  const [workflow, setWorkflow] = useState(first.workflow ?? "");
  const [input, setInput] = useState(first.input ?? "");

  function pickKind(picked: string): void {
    setKind(picked);
    setTarget({ ...target, job: picked === "script" ? "@script" : "", args: [] });
  }

  const retarget = (changes: Partial<JobTarget>): void => setTarget({ ...target, ...changes });
  const kinds = [
    { value: "job", label: "A job" },
    {
      value: "script",
      label: can("shell") ? "A script" : "A script (needs the shell permission)",
      disabled: !can("shell"),
    },
    { value: "workflow", label: "A workflow" },
  ];

  const fields: ReactNode = (
    <>
      <Field label="Runs">
        <Select options={kinds} value={kind} onValue={pickKind} />
      </Field>
      {kind === "job" && <JobFields value={target} onValue={retarget} />}
      {kind === "script" && <ScriptFields value={target} onValue={retarget} />}
      {kind === "workflow" && (
        <>
          <WorkflowField value={workflow} onValue={setWorkflow} />
          <Field label="Input">
            <Textarea
              rows={1}
              placeholder="For its prompt and summary steps"
              value={input}
              onValue={setInput}
            />
          </Field>
        </>
      )}
    </>
  );
  const value: Omit<TargetFields, "args"> & { args?: string[] } =
    kind === "workflow" ? { workflow, input } : { ...target, dir: target.dir ?? null };
  return { value, fields };
}
