import { type Actor, isAdmin } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { conflict, fail, forbidden, invalid, notFound } from "#core/errors.ts";
import { delegationOf } from "#features/auth/authenticator.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import { isLive } from "#features/runs/types.ts";
import type { ScheduleServices } from "#features/schedules/index.ts";
import type { Target, TargetFields } from "#features/schedules/targets.ts";
import { newId } from "#lib/ids.ts";
import { now } from "#lib/time.ts";
import { type Deliveries, inLine } from "./deliveries.ts";
import type { Dispatcher } from "./dispatcher.ts";
import { checkoutOf, pullJob } from "./pull.ts";
import type { TriggerStore } from "./store.ts";
import type { DeliveryRow, Sender, TriggerRow } from "./tables.ts";

type Settings = Pick<TriggerRow, "sender" | "events" | "branches" | "tags" | "forks" | "pull" | "paused">;

export interface TriggerFields extends TargetFields, Partial<Settings> {
  secret?: string;
}

interface Deps extends Base, FolderServices, RunServices, ScheduleServices {
  store: TriggerStore;
  deliveries: Deliveries;
  dispatcher: Dispatcher;
}

/** What a trigger takes unless it is told otherwise. At a forge, strangers can cause other events. */
const usualEvent = (sender: Sender): string => (sender === "generic" ? "*" : "push");

/** The forges' own names for what `HookEvent` calls otherwise. */
const synonyms: Record<string, string> = { merge_request: "pull_request", tag_push: "tag" };

function tidyEvent(sender: Sender, typed: string): string {
  if (sender === "generic") return typed.toLowerCase();
  const name = typed
    .toLowerCase()
    .replace(/ hook$/, "")
    .replaceAll(" ", "_");
  return name.replace(/^(merge_request|tag_push)\b/, (own) => synonyms[own] ?? own);
}

const tidyRef = (typed: string): string => typed.replace(/^refs\/(heads|tags)\//, "");

/** Makes, changes and deletes triggers. Each takes the right to run what the trigger runs. */
export class TriggerEditor {
  constructor(private readonly deps: Deps) {}

  create(actor: Actor, fields: TriggerFields & { sender: Sender; secret: string }): TriggerRow {
    const { sender, secret } = fields;
    const id = newId();
    const blank = {
      id,
      sender,
      ...this.sealed(actor, id, secret),
      events: [usualEvent(sender)],
      branches: [],
      tags: [],
      forks: false,
      pull: null,
      paused: false,
      createdAt: now(),
    };
    return this.save(actor, { ...blank, ...this.deps.targets.accept(actor, fields) }, fields);
  }

  update(actor: Actor, id: string, changes: TriggerFields): TriggerRow {
    const { store, targets, dispatcher } = this.deps;
    const before = this.controlled(actor, id);
    // What waits in line may be able to go now, or no longer have to.
    dispatcher.wake();
    // Pausing runs nothing, so it works while the job is missing, and makes nobody the editor.
    if (changes.paused && Object.keys(changes).length === 1) return store.save({ ...before, paused: true });

    const secret = changes.secret && this.sealed(actor, id, changes.secret);
    const isUsual = before.events.join() === usualEvent(before.sender);
    const events = isUsual ? [usualEvent(changes.sender ?? before.sender)] : before.events;
    const target = targets.accept(actor, changes, before);
    return this.save(actor, { ...before, ...target, ...secret, events }, changes);
  }

  remove(actor: Actor, id: string): void {
    const { store, targets, deliveries, dispatcher } = this.deps;
    const trigger = this.controlled(actor, id);
    // The steps to come need their delivery, and would fail with the workflow half done.
    const head = deliveries.heads().find(({ triggerId }) => triggerId === id);
    const state = head?.runKind === "workflow" && targets.stateOf(head);
    if (state && isLive(state))
      throw conflict("a workflow that it started is running; pause the trigger, and delete it afterwards");
    store.remove(trigger);
    dispatcher.wake();
  }

  /** Puts a delivery that started nothing back in line. It still runs as the trigger's editor. */
  retry(actor: Actor, id: string, deliveryId: string): DeliveryRow {
    const { db, store, deliveries, dispatcher } = this.deps;
    const trigger = store.require(actor, id);
    const delivery = deliveries.byId(deliveryId);
    if (delivery?.triggerId !== id) throw notFound(`the trigger has no delivery ${deliveryId}`);
    if (!isAdmin(actor) && actor.userId !== trigger.editor.userId)
      throw forbidden("only an admin, or the user whom the trigger runs as, tries a delivery again");
    if (delivery.state !== "skipped")
      throw conflict(`only a skipped delivery can be tried again; this one is ${delivery.state}`);
    if (trigger.paused) throw conflict("the trigger is paused; resume it first");

    const waiting = { ...delivery, ...inLine() };
    return db.atomically(() => {
      deliveries.update(trigger, waiting);
      dispatcher.advance();
      return deliveries.byId(deliveryId) ?? waiting;
    });
  }

  private sealed(
    actor: Actor,
    id: string,
    secret: string,
  ): Pick<TriggerRow, "sealedSecret" | "secretUserId"> {
    return { sealedSecret: this.deps.store.seal(id, secret), secretUserId: actor.userId };
  }

  private controlled(actor: Actor, id: string): TriggerRow {
    const row = this.deps.store.require(actor, id);
    this.deps.targets.requireControl(actor, row);
    return row;
  }

  private save(actor: Actor, row: Omit<TriggerRow, "editor">, changes: TriggerFields): TriggerRow {
    const { sender, events, branches, tags, forks, pull, paused } = { ...row, ...changes };
    return this.deps.store.save({
      ...row,
      sender,
      events: events.map((event) => tidyEvent(sender, event)),
      branches: branches.map(tidyRef),
      tags: tags.map(tidyRef),
      forks,
      pull: pull ? this.checkout(actor, row, pull) : null,
      paused,
      editor: delegationOf(actor),
    });
  }

  /** The checkout around a folder, if the target works in it and the actor may change all of it. */
  private checkout(actor: Actor, target: Target, folder: string): string {
    const { config, folders, runs, targets } = this.deps;
    const top =
      checkoutOf(config.workspace, folders.place(actor, { folder }).path) ??
      fail(invalid(`pull: ${folder} is not in a git checkout within the workspace`));
    if (!targets.pathsOf(target).some((path) => checkoutOf(config.workspace, path) === top))
      throw invalid(`pull: nothing that the trigger runs works in the checkout of ${folder}`);
    return runs.resolve(actor, { folder: top, job: pullJob.id }, {}).path;
  }
}
