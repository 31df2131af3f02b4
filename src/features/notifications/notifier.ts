import { seesFolder } from "#core/folder-scope.ts";
import type { Outcome } from "#features/failure-reports/outcomes.ts";
import type { Mention } from "#features/inbox/mentions.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { RunRow } from "#features/runs/tables.ts";
import type { Origin } from "#features/runs/types.ts";
import type { ScheduleServices } from "#features/schedules/index.ts";
import type { Edited } from "#features/schedules/targets.ts";
import type { UserServices } from "#features/users/index.ts";
import { fromNow, hour } from "#lib/time.ts";
import type { Courier } from "./courier.ts";
import { approvalMessage, mentionMessage, notStartedMessage, outcomeMessage } from "./messages.ts";
import { newNotification, type Outbox } from "./outbox.ts";
import type { ReceiverStore } from "./store.ts";
import type { Message, NoticedEvent, ReceiverRow } from "./tables.ts";

interface Deps extends UserServices, RunServices, ScheduleServices {
  store: ReceiverStore;
  outbox: Outbox;
  courier: Courier;
}

/** Decides who hears of what. It writes in the transaction of what happened, so no crash loses a message. */
export class Notifier {
  constructor(private readonly deps: Deps) {}

  outcome(outcome: Outcome): void {
    const { result, subject, isStep } = outcome;
    // A step's failure is told as its workflow's.
    if (result === "passed" || (isStep && result !== "recovered")) return;
    const paths = outcome.kind === "job" ? [outcome.run.path] : outcome.run.paths;
    for (const receiver of this.receiversOf(result === "recovered" ? "recovery" : "failure", paths)) {
      const last = this.deps.outbox.last(receiver.id, subject);
      if (isStep && last?.message.event !== "failure") continue;
      if (result === "failed-again" && this.knowsOfFailure(receiver, subject)) continue;
      this.send(receiver, subject, outcomeMessage(this.deps, outcome));
    }
  }

  notStarted(target: Edited, origin: Origin, reason: string): void {
    const { targets } = this.deps;
    const subject = `start ${origin.id} ${reason}`;
    for (const receiver of this.receiversOf("failure", targets.pathsOf(target))) {
      if (this.knowsOfFailure(receiver, subject)) continue;
      this.send(receiver, subject, notStartedMessage(targets.view(target).name, origin, reason));
    }
  }

  approval(run: RunRow): void {
    for (const receiver of this.receiversOf("approval", [run.path]))
      this.send(receiver, null, approvalMessage(this.deps.runs.view(run)));
  }

  mention(mention: Mention): void {
    for (const receiver of this.receiversOf("mention")) {
      const { userIds, quotes } = receiver;
      if (userIds.length === 0 || userIds.includes(mention.user.id))
        this.send(receiver, null, mentionMessage(mention, quotes));
    }
  }

  private receiversOf(event: NoticedEvent, paths?: readonly string[]): ReceiverRow[] {
    const covers = (receiver: ReceiverRow): boolean =>
      !paths || receiver.folders.length === 0 || paths.some((path) => seesFolder(receiver, path));
    return this.deps.store
      .all()
      .filter((each) => !each.paused && each.events.includes(event) && covers(each));
  }

  /** What fails every minute is told once an hour. */
  private knowsOfFailure({ id }: ReceiverRow, subject: string): boolean {
    const last = this.deps.outbox.last(id, subject);
    return last?.message.event === "failure" && last.state !== "failed" && last.createdAt > fromNow(-hour);
  }

  private send({ id }: ReceiverRow, subject: string | null, message: Message): void {
    this.deps.outbox.add(newNotification(id, subject, message));
    this.deps.courier.wake(id);
  }
}
