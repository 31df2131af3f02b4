import { type Actor, requirePermission } from "#core/actor.ts";
import { AppError, fail, forbidden } from "#core/errors.ts";
import { type Delegation, delegationOf } from "#features/auth/authenticator.ts";
import type { AuthServices } from "#features/auth/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { once } from "#lib/once.ts";
import { kindOf, type StepKinds } from "./kinds/kind.ts";
import { inStep } from "./order.ts";
import type { PlannedStep } from "./steps.ts";
import type { WorkflowRunRow } from "./tables.ts";

/** Throws a refusal that names its step. A plan may have thousands, so its caller paces them. */
export type Check = () => void;

function checksOf(steps: readonly PlannedStep[], own: (step: PlannedStep) => Check[]): Check[] {
  return steps.flatMap((step, position) =>
    step.enabled ? own(step).map((check) => () => inStep(step, position, check)) : [],
  );
}

/** A step needs the rights of the run's starter and of whoever last edited each workflow around it. */
export class StepRights {
  constructor(private readonly deps: AuthServices & UserServices & { kinds: StepKinds }) {}

  /** That every step, nested ones included, could run for this starter. Hours are not looked at. */
  rightsChecks(starter: Actor, steps: readonly PlannedStep[], editors: readonly Delegation[]): Check[] {
    requirePermission(starter, "run");
    // Mostly one person has done it all, and one check of them is enough.
    const asked = [delegationOf(starter), ...editors];
    const editing = once(() =>
      editors
        .filter(
          (editor, index) => !asked.slice(0, index + 1).some((earlier) => Bun.deepEquals(earlier, editor)),
        )
        .map((editor) => this.actorOf(editor, starter.via, "last editor")),
    );
    return [
      editing,
      ...checksOf(steps, (step) => [
        () => this.require(step, starter, editing()),
        ...(step.plan ? this.rightsChecks(starter, step.plan.steps, [step.plan.editor, ...editors]) : []),
      ]),
    ];
  }

  /** That no step is outside its hours, which would leave a workflow half done. */
  hoursChecks(starter: Actor, steps: readonly PlannedStep[]): Check[] {
    return checksOf(steps, (step) => [
      () => kindOf(this.deps.kinds, step).requireOpen?.(starter, step),
      ...this.hoursChecks(starter, step.plan?.steps ?? []),
    ]);
  }

  /** The starter and the step's own editor as of now, if the step may start. */
  actorsFor(run: WorkflowRunRow, step: PlannedStep): { actor: Actor; editor: Actor; editors: Actor[] } {
    const via = `workflow run ${run.id}`;
    const actor = this.actorOf(run.starter, via, "starter");
    const editors = run.editors.map((editor) => this.actorOf(editor, via, "last editor"));
    requirePermission(actor, "run");
    this.require(step, actor, editors);
    return { actor, editor: editors[0] ?? actor, editors };
  }

  private require(step: PlannedStep, starter: Actor, editors: readonly Actor[]): void {
    const kind = kindOf(this.deps.kinds, step);
    kind.authorize(starter, step);
    for (const editor of editors) {
      try {
        kind.authorize(editor, step);
      } catch (error) {
        if (!(error instanceof AppError)) throw error;
        const who = `${editor.name}, who last edited the workflow,`;
        throw forbidden(`${who} may not run it and would be told: ${error.message}`);
      }
    }
  }

  private actorOf(delegation: Delegation, via: string, part: string): Actor {
    const { auth, users } = this.deps;
    const gone = (): AppError =>
      forbidden(`the workflow's ${part}, ${users.nameOf(delegation.userId)}, no longer exists`);
    return auth.actorFor(delegation, via) ?? fail(gone());
  }
}
