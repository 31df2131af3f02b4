import { type Actor, isAdmin } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { conflict, forbidden } from "#core/errors.ts";
import { explain } from "#core/explain.ts";
import type { AuditServices } from "#features/audit/index.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import { isLive, type Origin, type RunEnding, type RunExtension } from "#features/runs/types.ts";
import type { ScheduleServices } from "#features/schedules/index.ts";
import { originOf } from "#features/schedules/targets.ts";
import type { UserServices } from "#features/users/index.ts";
import { log } from "#lib/log.ts";
import { minute, second } from "#lib/time.ts";
import type { Deliveries } from "./deliveries.ts";
import { workflowInput } from "./handover.ts";
import { checkoutOf, type Pushed, pullJob, whyPullFailed } from "./pull.ts";
import type { Readiness } from "./readiness.ts";
import type { TriggerStore } from "./store.ts";
import type { DeliveryRow, TriggerRow } from "./tables.ts";

interface Deps extends Base, UserServices, AuditServices, FolderServices, RunServices, ScheduleServices {
  store: TriggerStore;
  deliveries: Deliveries;
  readiness: Readiness;
}

const pullTimeout = (5 * minute) / second;

const skipped = (reason: string): Partial<DeliveryRow> => ({ state: "skipped", reason, turn: null });

/**
 * Moves deliveries on, one at a time for each trigger and for each checkout that is pulled. It keeps
 * nothing in memory: each step is stored in the transaction that takes it, so a restart carries on.
 */
export class Dispatcher implements RunExtension {
  private timer: Timer | undefined;
  private isOpen = true;

  constructor(private readonly deps: Deps) {}

  close(): void {
    this.isOpen = false;
    clearTimeout(this.timer);
  }

  /** Says that something has ended which a delivery may wait for. */
  wake(delay = 0): void {
    const { db, deliveries } = this.deps;
    if (!this.isOpen) return;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      try {
        if (deliveries.heads().length > 0) db.atomically(() => this.advance());
      } catch (error) {
        log.error("triggers:", error);
        this.wake(5 * second);
      }
    }, delay);
  }

  /** Gives each line's first delivery its next step. Call it in a transaction. */
  advance(): void {
    const { store, targets, deliveries } = this.deps;
    const takenCheckouts = new Set<string>();
    for (const before of deliveries.heads()) {
      const trigger = store.require(null, before.triggerId);
      if (trigger.pull && takenCheckouts.has(trigger.pull) && before.state === "waiting") continue;
      // Even if it ends now: the next in its line may be older than another trigger's first.
      if (trigger.pull) takenCheckouts.add(trigger.pull);

      const changes = this.step(trigger, before);
      if (!changes) continue;
      const after = { ...before, ...changes };
      deliveries.update(trigger, after);
      if (after.state === "skipped" && !trigger.paused)
        targets.failedToStart.emit(trigger, originOf("trigger", trigger), String(after.reason));
      if (after.turn === null) this.wake();
    }
  }

  /** Whether a run has to stay queued, because the files that it would work on are being pulled. */
  delays(runId: string): boolean {
    const { config, runs, runAccess, deliveries } = this.deps;
    return deliveries.pullRunIds().some((pullId) => {
      const [pull, run] = [runs.byId(pullId), runs.byId(runId)];
      if (!pull || !run || !isLive(pull.state) || runAccess.builtIns.get(run.job)?.slotless) return false;
      return checkoutOf(config.workspace, run.path) === pull.path;
    });
  }

  /** Large job files are read in the background, and what follows a pull has to find the new ones. */
  async finish({ run: { job, origin } }: RunEnding): Promise<void> {
    const { store, folders, targets } = this.deps;
    const trigger = job === pullJob.id && origin && store.byId(origin.id);
    if (trigger) for (const folder of targets.pathsOf(trigger)) await folders.settle({ folder });
  }

  /** Undefined while the delivery has to wait. */
  private step(trigger: TriggerRow, delivery: DeliveryRow): Partial<DeliveryRow> | undefined {
    const { db, runs, targets } = this.deps;
    if (delivery.state === "started") {
      const state = targets.stateOf(delivery);
      return state && isLive(state) ? undefined : { turn: null };
    }
    if (delivery.pullRunId) {
      const pull = runs.byId(delivery.pullRunId);
      if (!pull) return skipped("retention has removed the pull's run");
      if (pull.state !== "ok") return isLive(pull.state) ? undefined : skipped(whyPullFailed(pull));
    }
    try {
      return db.atomically(() => this.launch(trigger, delivery));
    } catch (error) {
      const { code, message } = explain(error);
      // The queue of runs is full, and the end of any makes room.
      return code === "rate_limited" ? undefined : skipped(message);
    }
  }

  private launch(trigger: TriggerRow, delivery: DeliveryRow): Partial<DeliveryRow> | undefined {
    const { audit, targets, readiness, deliveries } = this.deps;
    if (trigger.paused) throw conflict("the trigger was paused");
    const origin = originOf("trigger", trigger);
    const actor = this.actorOf(trigger, origin);
    const toPull = delivery.state === "waiting" ? trigger.pull : null;
    if (!readiness.isFree(actor, trigger, toPull)) return undefined;
    if (toPull) return { state: "pulling", pullRunId: this.startPull(actor, toPull, delivery, origin) };

    const input = trigger.job
      ? null
      : workflowInput(trigger, delivery.event, () => deliveries.payloadOf(delivery.id));
    const started = targets.start(actor, { ...trigger, input }, origin);
    audit.record(actor, "deliver_webhook", { deliveryId: delivery.id, runId: started.runId });
    return { state: "started", ...started };
  }

  /** The editor, bounded by whoever knows the secret: an admin's edit must not lend them an admin's rights. */
  private actorOf(trigger: TriggerRow, origin: Origin): Actor {
    const { users, targets } = this.deps;
    const { editor, secretUserId } = trigger;
    if (secretUserId === editor.userId) return targets.editorOf(trigger, origin);
    const knower = users.actorFor(secretUserId, origin.kind);
    if (!knower)
      throw forbidden(`${users.nameOf(secretUserId)}, who set its secret, ${users.whyAbsent(secretUserId)}`);
    const errand = isAdmin(knower) ? null : { limitUserId: secretUserId };
    return targets.editorOf({ ...trigger, editor: { ...editor, errand } }, origin);
  }

  private startPull(actor: Actor, folder: string, { event }: DeliveryRow, origin: Origin): string {
    const data: Pushed = event.name === "push" ? { branch: event.branch, commit: event.commit } : {};
    return this.deps.runs.start(actor, { folder, job: pullJob.id }, { origin, data, timeout: pullTimeout })
      .id;
  }
}
