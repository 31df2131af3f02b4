import { type Actor, requirePermission } from "#core/actor.ts";
import { invalid } from "#core/errors.ts";
import type { ApprovalServices } from "#features/approvals/index.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { RunStore } from "../run-store.ts";
import type { StepOf } from "../steps.ts";
import type { WorkflowRunRow } from "../tables.ts";
import type { Attempt, StepKind } from "./kind.ts";

const tailLines = 60;

/** The part that is the same for every kind whose steps are runs. */
export function asRun({ runs }: RunServices): Pick<StepKind, "stop" | "keepsTime"> {
  return {
    keepsTime: true,
    stop: (ref) => runs.end(ref, "stopped"),
  };
}

/** A job of a folder, or with `@script` or `@ssh` a command. */
export function jobKind(
  deps: FolderServices & RunServices & ApprovalServices & { runStore: RunStore },
): StepKind<StepOf<"job">> {
  const { folders, runs, runAccess, runOutput, approvals, runStore } = deps;

  /** Started by a schedule or a hook, whose owner has not seen the steps as they are now. */
  function isUnattended({ parentId, origin }: WorkflowRunRow): boolean {
    const parent = parentId ? runStore.byId(parentId) : undefined;
    return parent ? isUnattended(parent) : origin !== null;
  }

  function start(step: StepOf<"job">, { run, actor, editors, origin }: Attempt): string {
    const others = editors.filter(({ userId }) => userId !== actor.userId);
    const asker = isUnattended(run) ? others.find((editor) => approvals.wouldHold(editor, step)) : undefined;
    const { id } = runs.start(actor, step, {
      origin,
      timeout: step.timeout,
      whenBusy: "queue",
      hold: Boolean(asker),
    });
    if (asker) approvals.addAsker(id, asker);
    return id;
  }

  function pathOf(editor: Actor, step: StepOf<"job">): string {
    if (step.job === "@script") {
      requirePermission(editor, "shell");
      if (step.args?.length !== 1 || !step.args[0]?.trim())
        throw invalid("@script takes one argument, the command");
    } else if (step.job === "@ssh") {
      requirePermission(editor, "hosts");
      if (step.enabled) return runs.resolve(editor, step).path;
    } else if (runAccess.builtIns.has(step.job)) {
      throw invalid(`${step.job} cannot be a step`);
    } else if (step.enabled) {
      // A step can be switched off while its job is missing.
      return folders.resolve(editor, step).path;
    }
    return folders.place(editor, step).path;
  }

  return {
    ...asRun(deps),
    accept: (editor, step) => [pathOf(editor, step)],
    authorize: (actor, step) => void runs.resolve(actor, step),
    requireOpen: (actor, step) => void runs.check(actor, step),
    start,
    progress: (ref) => runs.byId(ref),
    output: async (ref) => (await runOutput.tail(ref, tailLines)).output,
    label: ({ folder, dir, job, args = [] }) =>
      job === "@script" ? args.join(" ") : [[folder, dir, job].filter(Boolean).join("/"), ...args].join(" "),
  };
}
