import { conflict } from "#core/errors.ts";
import { isPlain } from "#features/folders/arguments.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { RunRow } from "#features/runs/tables.ts";
import type { Launch, RunEnding, RunExtension } from "#features/runs/types.ts";
import type { WorkflowServices } from "#features/workflows/index.ts";
import { longestText } from "#features/workflows/steps.ts";
import { shorten } from "#lib/shorten.ts";
import { decodeText } from "#lib/text.ts";
import type { Deliveries } from "./deliveries.ts";
import type { HookEvent } from "./events.ts";
import { pullJob } from "./pull.ts";
import type { DeliveryRow, TriggerRow } from "./tables.ts";

function variablesOf({ id, event }: DeliveryRow): Array<[name: string, value: string]> {
  const { name, action, repository, branch, tag, commit, number, sender } = event;
  const values = { delivery: id, event: name, action, repository, branch, tag, commit, number, sender };
  return Object.entries(values).flatMap(([key, value]) =>
    value ? [[`TASK_UI_TRIGGER_${key.toUpperCase()}`, value]] : [],
  );
}

/** Make and Task paste variables into command lines, and git lets a branch be called `$(reboot)`. */
const isHarmless = (value: string): boolean => isPlain(value) && !value.startsWith("-");

/** One line of JSON. Claude's steps get a workflow's input marked as data. */
export function workflowInput(
  { sender, input }: TriggerRow,
  event: HookEvent,
  payload: () => Buffer,
): string {
  // A forge's payload is mostly links; anyone else's may be all that there is to go on.
  const body = sender === "generic" ? shorten(decodeText(payload()), longestText / 2) : undefined;
  return JSON.stringify({ input: input ?? undefined, event, payload: body });
}

/** Gives a delivery's values to the runs that it caused, as variables and a file. */
export class Handover implements RunExtension {
  constructor(private readonly deps: RunServices & WorkflowServices & { deliveries: Deliveries }) {}

  prepare({ run, env, files }: Launch): void {
    const { deliveries } = this.deps;
    const triggered = this.triggeredRun(run);
    if (!triggered) return;
    const delivery = deliveries.byRun(triggered);
    if (!delivery) throw conflict("the delivery that this run is for is gone, or its trigger is");

    for (const [name, value] of variablesOf(delivery)) if (isHarmless(value)) env[name] = value;
    files.TASK_UI_TRIGGER_PAYLOAD = deliveries.payloadOf(delivery.id).toString();
  }

  finish({ run, notice }: RunEnding): void {
    const triggered = this.triggeredRun(run);
    const delivery = triggered && this.deps.deliveries.byRun(triggered);
    const unset = delivery ? variablesOf(delivery).filter(([, value]) => !isHarmless(value)) : [];
    if (unset.length === 0) return;
    notice(
      `Not set, as a tool could take the value for code: ${unset.map(([name]) => name).join(", ")}. ` +
        "The file $TASK_UI_TRIGGER_PAYLOAD has every value.",
    );
  }

  /** The ID of what a trigger started: this run, its tag's, or the workflow's that it is a step of, or retries. */
  private triggeredRun({ id, job, origin }: RunRow): string | undefined {
    const onTag = origin?.kind === "tag" && this.deps.runs.byId(origin.id);
    if (onTag) return this.triggeredRun(onTag);
    if (origin?.kind === "trigger") return job === pullJob.id ? undefined : id;
    let outer = origin?.kind === "workflow" ? this.deps.workflowRuns.byId(origin.id) : undefined;
    while (outer && outer.origin?.kind !== "trigger")
      outer = this.deps.workflowRuns.byId(outer.parentId ?? outer.retryOf ?? "");
    return outer?.id;
  }
}
